// Names that generated code must not define.
#include "compiler/emit/emitter.h"

const IrcLibcHeader irc_libc_headers[] = {
    {"math.h",
     "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 fabs fdim floor fma "
     "fmax fmin fmod frexp hypot ilogb ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf nan "
     "nearbyint nextafter nexttoward pow remainder remquo rint round scalbln scalbn sin sinh sqrt tan tanh tgamma "
     "trunc"},
    {"stdlib.h",
     "abort abs atexit atof atoi atol atoll bsearch calloc div exit free getenv labs ldiv llabs lldiv malloc mblen "
     "mbstowcs mbtowc qsort rand realloc srand strtod strtof strtol strtold strtoll strtoul strtoull system wcstombs "
     "wctomb _Exit"},
    {"stdio.h",
     "clearerr fclose feof ferror fflush fgetc fgetpos fgets fopen fprintf fputc fputs fread freopen fscanf fseek "
     "fsetpos ftell fwrite getc getchar gets perror printf putc putchar puts remove rename rewind scanf setbuf setvbuf "
     "snprintf sprintf sscanf tmpfile tmpnam ungetc vfprintf vfscanf vprintf vscanf vsnprintf vsprintf vsscanf"},
    {"string.h",
     "memchr memcmp memcpy memmove memset strcat strchr strcmp strcoll strcpy strcspn strerror strlen strncat strncmp "
     "strncpy strpbrk strrchr strspn strstr strtok strxfrm"},
    {"ctype.h",
     "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit tolower "
     "toupper"},
    {"time.h", "asctime clock ctime difftime gmtime localtime mktime strftime time"},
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

// Functions that those headers, or compilers, also declare outside strict C99. A module may declare them.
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
    for (IrcStr rest = irc_str(irc_libc_headers[header].functions); rest.length;) {
      IrcStr name = irc_str_split(&rest, ' ');
      reserve(names, name, (size_t)1 << header, irc_reserved_function);
      // Each mathematical function has a float and a long double twin.
      for (const char *suffix = header ? "" : "fl"; *suffix; suffix++) {
        char *twin = (char *)irc_str_copy(names->arena, (IrcStr){name.data, name.length + 1}).data;
        twin[name.length] = *suffix;
        reserve(names, (IrcStr){twin, name.length + 1}, IRC_MATH_HEADER, irc_reserved_function);
      }
    }
  }
}
