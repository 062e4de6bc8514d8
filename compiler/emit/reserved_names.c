// Names that generated code must not define.
#include <stdio.h>

#include "compiler/emit/emitter.h"

const IrcLibcHeader irc_libc_headers[] = {
    {"math.h",
     "n(n) acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor ilogb lgamma llrint "
     "llround log log10 log1p log2 logb lrint lround nearbyint rint round sin sinh sqrt tan tanh tgamma trunc n(nn) "
     "atan2 copysign fdim fmax fmin fmod hypot ldexp nextafter nexttoward pow remainder scalbln scalbn n(nnn) fma "
     "n(ni) frexp n(np) modf n(nni) remquo n(s) nan"},
    {"stdlib.h",
     "v() abort v(n) exit srand _Exit v(p) free v(pnnc) qsort n() rand n(n) abs labs llabs n(h) atexit n(s) atof atoi "
     "atol atoll system n(sn) mblen wctomb n(se) strtod strtof strtold n(wsn) mbstowcs mbtowc n(swn) wcstombs n(sen) "
     "strtol strtoll strtoul strtoull p(n) malloc p(nn) calloc p(s) getenv p(pn) realloc p(ppnnc) bsearch v(nn) div "
     "ldiv lldiv"},
    {"stdio.h",
     "v(f) clearerr rewind v(s) perror v(fs) setbuf n() getchar n(n) putchar n(nf) fputc putc ungetc n(f) fclose feof "
     "ferror fflush fgetc ftell getc n(s) puts remove n(fo) fgetpos fsetpos n(sf) fputs n(ss) rename n(sp) vprintf "
     "vscanf n(fsp) vfprintf vfscanf n(ssp) vsprintf vsscanf n(snsp) vsnprintf n(fnn) fseek n(pnnf) fread fwrite "
     "n(fsnn) setvbuf n(s.) printf scanf n(fs.) fprintf fscanf n(ss.) sprintf sscanf n(sns.) snprintf p() tmpfile p(s) "
     "gets tmpnam p(ss) fopen p(snf) fgets p(ssf) freopen"},
    {"string.h",
     "n(s) strlen n(ss) strcmp strcoll strcspn strspn n(ppn) memcmp n(ssn) strncmp strxfrm p(n) strerror p(sn) strchr "
     "strrchr p(ss) strcat strcpy strpbrk strstr strtok p(pnn) memchr memset p(ppn) memcpy memmove p(ssn) strncat "
     "strncpy"},
    {"ctype.h",
     "n(n) isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit tolower "
     "toupper p() __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc"},
    {"time.h",
     "n() clock n(nn) difftime n(m) mktime n(t) time n(snsm) strftime p(m) asctime p(t) ctime gmtime localtime"},
    {"errno.h", "p() __errno_location"},
    {NULL, NULL},
};

// Of C, C++ and common dialects, with the lower-case macros and the objects of the standard headers.
static const char KEYWORDS[] =
    "alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char class co_await co_return "
    "co_yield compl complex concept const const_cast consteval constexpr constinit continue decltype default defined "
    "delete do double dynamic_cast else enum errno explicit export extern false float for fpclassify friend goto i386 "
    "if imaginary inline int isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal "
    "isunordered linux long main math_errhandling mips mutable namespace new noexcept not not_eq nullptr offsetof "
    "operator or or_eq private protected public register reinterpret_cast requires restrict return short signbit "
    "signed sizeof sparc static static_assert static_cast std stderr stdin stdout struct sun switch template this "
    "thread_local throw true try typedef typeid typename typeof typeof_unqual union unix unsigned using va_arg va_copy "
    "va_end va_list va_start virtual void volatile while xor xor_eq BUFSIZ EOF FILE HUGE_VAL HUGE_VALF INFINITY "
    "L_ctermid L_cuserid L_tmpnam NAN NULL P_tmpdir _Alignas _Alignof _Atomic _Bool _Complex _Generic _Imaginary "
    "_Noreturn _Pragma _Static_assert _Thread_local";

// Functions outside C99 that compilers have built in, or that the C library itself may call. A module may declare
// them, but its own definition gets an underscore. Any other name is kept from the headers by includes.c.
static const char EXTENSIONS[] =
    "a64l aligned_alloc alloca arc4random at_quick_exit bcmp bcopy bzero cabs cabsf cacos carg casin catan ccos cexp "
    "cimag clearenv clog conj cpow cproj creal csin csqrt ctan ctermid daylight dprintf drand48 drem dysize ecvt "
    "erand48 execl execv exp10 exp10f fcvt fd_set fdopen ffs ffsl ffsll fileno finite finitef flockfile fmemopen fork "
    "fseeko ftello gamma gammaf gcvt getdelim getline getloadavg getsubopt gettext gettimeofday getw imaxabs imaxdiv "
    "index initstate isascii j0 j0f j1 j1f jn jnf l64a lrand48 memccpy mempcpy mkdtemp mkstemp mktemp mrand48 "
    "nanosleep on_exit pclose popen posix_memalign pow10 pselect putenv putw quick_exit rand_r random reallocarray "
    "realpath rindex roundeven roundevenf rpmatch scalb select setbuffer setenv setstate signgam significand sincos "
    "sincosf srand48 srandom stpcpy strcasecmp strdup strndup strnlen strsep tempnam timegm timezone toascii tzname "
    "tzset u_char u_int u_long u_short uint ulong unsetenv ushort valloc y0 y0f y1 y1f yn ynf";

// Words that headers use and do not declare.
static const char NOT_HIDDEN[] =
    // In attributes and pragmas.
    " aligned availability driverkit gnu_inline ios macos macosx pack tvos visionos warning watchos "
    // Members and macros that the headers themselves, the runtime or a host may read.
    "tv_nsec tv_sec tv_usec CLOCKS_PER_SEC EXIT_FAILURE FD_SETSIZE ";

bool irc_can_hide(IrcStr name) {
  char word[32];
  bool fits = snprintf(word, sizeof word, " %.*s ", IRC_STR_ARGS(name)) < (int)sizeof word;
  return !fits || !strstr(NOT_HIDDEN, word);
}

static void reserve(IrcTable *names, IrcStr name, size_t header_bit, const char *kind) {
  IrcNameEntry *entry = irc_names_entry(names, name);
  entry->value = (void *)kind;
  entry->number = header_bit;
}

const char irc_reserved_keyword[] = "keyword", irc_reserved_function[] = "function";

void irc_reserve_names(IrcTable *names) {
  for (IrcStr rest = irc_str(KEYWORDS); rest.length;)
    reserve(names, irc_str_split(&rest, ' '), 0, irc_reserved_keyword);
  for (IrcStr rest = irc_str(EXTENSIONS); rest.length;)
    reserve(names, irc_str_split(&rest, ' '), 0, irc_reserved_function);
  for (size_t header = 0; irc_libc_headers[header].header; header++) {
    const char *shape = NULL;
    for (IrcStr rest = irc_str(irc_libc_headers[header].functions); rest.length;) {
      IrcStr name = irc_str_split(&rest, ' ');
      if (irc_str_ends_with(name, ")")) {
        shape = name.data;
        continue;
      }
      reserve(names, name, (size_t)1 << header, shape);
      // Each mathematical function has a float and a long double twin.
      for (const char *suffix = header ? "" : "fl"; *suffix; suffix++) {
        char *twin = (char *)irc_str_copy(names->arena, (IrcStr){name.data, name.length + 1}).data;
        twin[name.length] = *suffix;
        reserve(names, (IrcStr){twin, name.length + 1}, IRC_MATH_HEADER, shape);
      }
    }
  }
}
