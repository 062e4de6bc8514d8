// POSIX first, and then Windows.

// glibc and musl hide POSIX under -std=c11. macOS and the BSDs show everything, unless a standard is asked for.
#define _DEFAULT_SOURCE

#include "compiler/tools/system.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>

#ifndef _WIN32

#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

const Toolchain system_toolchain = {"cc", "-std=c99 -O2", ""};

static void do_nothing(int cause) { (void)cause; }

int system_main(int (*body)(int, char **), int argc, char **argv) {
  // A limit on the size of files then fails the write, as a full disk does, and does not end the process. Unlike
  // SIG_IGN, a handler is not passed on to other programs.
  struct sigaction action = {.sa_handler = do_nothing};
  sigaction(SIGXFSZ, &action, NULL);

  return body(argc, argv);
}

long system_process_id(void) { return (long)getpid(); }

const char *system_variable(IrcArena *arena, const char *name) {
  (void)arena;
  return getenv(name);
}

void system_ask_for_large_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
  size_t into_page = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
  madvise((char *)memory - into_page, size + into_page, MADV_HUGEPAGE);
#else
  (void)memory, (void)size;
#endif
}

static FileStatus status_from(const struct stat *file) {
  return (FileStatus){.is_regular = S_ISREG(file->st_mode),
                      .device = (uint64_t)file->st_dev,
                      .number = (uint64_t)file->st_ino,
                      .permissions = file->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO)};
}

bool system_file_status(IrcArena *arena, const char *path, FileStatus *status) {
  (void)arena;
  struct stat file;
  if (stat(path, &file) != 0) return false;

  *status = status_from(&file);
  status->is_writable = access(path, W_OK) == 0;
  return true;
}

bool system_is_standard_output(const FileStatus *file) {
  struct stat output;
  if (fstat(STDOUT_FILENO, &output) != 0) return false;

  FileStatus status = status_from(&output);
  return is_same_file(file, &status);
}

const char *system_resolve_links(IrcArena *arena, const char *path) {
  char *resolved = realpath(path, NULL);
  if (resolved) path = irc_format(arena, "%s", resolved);
  free(resolved);
  return path;
}

const char *system_with_slashes(IrcArena *arena, const char *path) {
  (void)arena;
  return path;
}

FILE *system_open(IrcArena *arena, const char *path, const char *mode) {
  (void)arena;
  return fopen(path, mode);
}

bool system_set_permissions(const char *path, unsigned permissions) { return chmod(path, (mode_t)permissions) == 0; }

bool system_rename(IrcArena *arena, const char *from, const char *to) {
  (void)arena;
  return rename(from, to) == 0;
}

void system_remove(IrcArena *arena, const char *path) {
  (void)arena;
  remove(path);
}

bool system_make_folder(IrcArena *arena, const char *path) {
  (void)arena;
  return mkdir(path, S_IRWXU | S_IRWXG | S_IRWXO) == 0;
}

bool system_make_temporary_folder(IrcArena *arena, const char **path) {
  const char *parent = getenv("TMPDIR");
  char *pattern = (char *)irc_format(arena, "%s/irc-XXXXXX", parent && *parent ? parent : "/tmp");
  *path = pattern;
  return mkdtemp(pattern) != NULL;
}

bool system_run(IrcArena *arena, const char *const *arguments, int *status) {
  enum { KILLED_BY_SIGNAL = 128 };
  (void)arena;
  pid_t child;
  errno = posix_spawnp(&child, arguments[0], NULL, NULL, (char *const *)arguments, environ);
  if (errno) return false;

  int ending;
  void (*handler)(int) = signal(SIGINT, SIG_IGN);
  pid_t waited = waitpid(child, &ending, 0);
  signal(SIGINT, handler);
  if (waited != child) return false;

  if (WIFEXITED(ending)) {
    *status = WEXITSTATUS(ending);
    return true;
  }

  // The user knows of these, and the runtime explains its own aborts.
  int cause = WTERMSIG(ending);
  if (cause != SIGINT && cause != SIGPIPE && cause != SIGABRT) fprintf(stderr, "irc: %s\n", strsignal(cause));
  *status = KILLED_BY_SIGNAL + cause;
  return true;
}

#else

#include <direct.h>
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <windows.h>

// What other systems give a program. Windows gives 1 or 2 MiB.
#define STACK_BYTES 8388608
#define TEXT_OF(number) #number
#define STACK_FLAG(bytes) "-Wl,--stack=" TEXT_OF(bytes)

const Toolchain system_toolchain = {"gcc", "-std=c99 -O2 " STACK_FLAG(STACK_BYTES), ".exe"};

// The C library's narrow functions know only the letters of the local code page, so every name goes as UTF-16.
static wchar_t *widen(IrcArena *arena, const char *text) {
  int length = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
  wchar_t *wide = IRC_NEW_ARRAY(arena, wchar_t, (size_t)length);
  MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
  return wide;
}

static char *narrow(IrcArena *arena, const wchar_t *wide) {
  int length = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
  char *text = IRC_NEW_ARRAY(arena, char, (size_t)length);
  WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, length, NULL, NULL);
  return text;
}

static DWORD WINAPI call_with_arguments(void *body) {
  static IrcHeap heap;
  if (setjmp(heap.on_exhaustion)) exit(EXIT_FAILURE);
  IrcArena arena = irc_arena(&heap);

  int argc = 0;
  wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &argc);
  char **argv = IRC_NEW_ARRAY(&arena, char *, (size_t)argc + 1);
  for (int i = 0; i < argc; i++) argv[i] = narrow(&arena, wide[i]);

  exit((*(int (**)(int, char **))body)(argc, argv));
}

int system_main(int (*body)(int, char **), int argc, char **argv) {
  (void)argc, (void)argv;
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stderr), _O_BINARY);

  // The thread ends the process.
  HANDLE thread =
      CreateThread(NULL, STACK_BYTES, call_with_arguments, (void *)&body, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  if (thread) WaitForSingleObject(thread, INFINITE);
  fputs("irc: error: out of memory\n", stderr);
  return EXIT_FAILURE;
}

long system_process_id(void) { return _getpid(); }

const char *system_variable(IrcArena *arena, const char *name) {
  const wchar_t *value = _wgetenv(widen(arena, name));
  return value ? narrow(arena, value) : NULL;
}

void system_ask_for_large_pages(void *memory, size_t size) { (void)memory, (void)size; }

// With no access to its contents. The flag admits folders.
static HANDLE open_to_query(IrcArena *arena, const char *path) {
  DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  return CreateFileW(widen(arena, path), 0, sharing, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static FileStatus status_from(HANDLE handle) {
  BY_HANDLE_FILE_INFORMATION file;
  if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &file)) return (FileStatus){0};

  return (FileStatus){.is_regular = !(file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY),
                      .is_writable = !(file.dwFileAttributes & FILE_ATTRIBUTE_READONLY),
                      .device = file.dwVolumeSerialNumber,
                      .number = (uint64_t)file.nFileIndexHigh << 32 | file.nFileIndexLow};
}

// Sets errno from Windows's own error. Nearly all the others mean that the file is protected or in use.
static bool failure(void) {
  DWORD error = GetLastError();
  errno = error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
  return false;
}

bool system_file_status(IrcArena *arena, const char *path, FileStatus *status) {
  HANDLE handle = open_to_query(arena, path);
  if (handle == INVALID_HANDLE_VALUE) return failure();

  *status = status_from(handle);
  CloseHandle(handle);
  return true;
}

bool system_is_standard_output(const FileStatus *file) {
  FileStatus output = status_from(GetStdHandle(STD_OUTPUT_HANDLE));
  return output.is_regular && is_same_file(file, &output);
}

enum { LONGEST_PATH = 32768 };

const char *system_resolve_links(IrcArena *arena, const char *path) {
  HANDLE handle = open_to_query(arena, path);
  if (handle == INVALID_HANDLE_VALUE) return path;

  wchar_t resolved[LONGEST_PATH];
  DWORD length = GetFinalPathNameByHandleW(handle, resolved, LONGEST_PATH, FILE_NAME_NORMALIZED);
  CloseHandle(handle);
  return length && length < LONGEST_PATH ? narrow(arena, resolved) : path;
}

const char *system_with_slashes(IrcArena *arena, const char *path) {
  char *copy = (char *)irc_format(arena, "%s", path);
  for (char *at = copy; (at = strchr(at, '\\'));) *at = '/';
  return copy;
}

FILE *system_open(IrcArena *arena, const char *path, const char *mode) {
  return _wfopen(widen(arena, path), widen(arena, mode));
}

// A file has its folder's.
bool system_set_permissions(const char *path, unsigned permissions) {
  (void)path, (void)permissions;
  return true;
}

bool system_rename(IrcArena *arena, const char *from, const char *to) {
  return MoveFileExW(widen(arena, from), widen(arena, to), MOVEFILE_REPLACE_EXISTING) || failure();
}

void system_remove(IrcArena *arena, const char *path) {
  if (_wremove(widen(arena, path)) != 0) _wrmdir(widen(arena, path));
}

bool system_make_folder(IrcArena *arena, const char *path) { return _wmkdir(widen(arena, path)) == 0; }

bool system_make_temporary_folder(IrcArena *arena, const char **path) {
  wchar_t parent[LONGEST_PATH] = L"";
  GetTempPathW(LONGEST_PATH, parent);

  // A process that had this one's number may have left a folder behind.
  for (unsigned attempt = 0;; attempt++) {
    *path = irc_format(arena, "%sirc-%ld-%u", narrow(arena, parent), system_process_id(), attempt);
    if (system_make_folder(arena, *path)) return true;
    if (errno != EEXIST) return false;
  }
}

// A program gets one line, and splits it itself. Backslashes there are literal unless a quote follows them.
static const wchar_t *quote(IrcArena *arena, const char *argument) {
  IrcText text = irc_text(arena->heap);
  irc_put_char(&text, '"');

  size_t backslashes = 0;
  for (const char *at = argument; *at; at++) {
    if (*at == '"') irc_put_repeated(&text, '\\', backslashes + 1);
    backslashes = *at == '\\' ? backslashes + 1 : 0;
    irc_put_char(&text, *at);
  }

  irc_put_repeated(&text, '\\', backslashes);
  irc_put_char(&text, '"');
  return widen(arena, irc_text_finish(&text, arena).data);
}

bool system_run(IrcArena *arena, const char *const *arguments, int *status) {
  IRC_LIST(const wchar_t *) quoted = {0};
  for (const char *const *argument = arguments; *argument; argument++)
    IRC_PUSH(arena, &quoted, quote(arena, *argument));
  IRC_PUSH(arena, &quoted, NULL);

  intptr_t child = _wspawnvp(_P_NOWAIT, widen(arena, arguments[0]), quoted.items);
  if (child == -1) return false;

  void (*handler)(int) = signal(SIGINT, SIG_IGN);
  intptr_t waited = _cwait(status, child, _WAIT_CHILD);
  signal(SIGINT, handler);
  if (waited == -1) return false;

  // The top bits of an exception's code are 1100.
  DWORD code = (DWORD)*status;
  if (code >> 28 == 0xC && code != STATUS_CONTROL_C_EXIT) fprintf(stderr, "irc: exception 0x%lX\n", code);
  return true;
}

#endif
