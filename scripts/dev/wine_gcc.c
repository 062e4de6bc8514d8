// Stands for gcc.exe under Wine, where there is only a cross compiler, for which a Windows program cannot wait. It
// writes its arguments to the file `request`, a line each, and exits with the status that test-systems puts in `reply`.
#include <stdio.h>
#include <windows.h>

enum { POLL_MILLISECONDS = 100, MOST_POLLS = 3000, LONGEST_ARGUMENT = 4096 };

int wmain(int argc, wchar_t **argv) {
  FILE *request = fopen("request.new", "wb");
  if (!request) return 1;
  for (int i = 1; i < argc; i++) {
    char argument[LONGEST_ARGUMENT] = "";
    WideCharToMultiByte(CP_UTF8, 0, argv[i], -1, argument, sizeof argument, NULL, NULL);
    fprintf(request, "%s\n", argument);
  }
  fclose(request);
  rename("request.new", "request");

  for (int poll = 0; poll < MOST_POLLS; poll++) {
    FILE *reply = fopen("reply", "r");
    if (reply) {
      int first_digit = fgetc(reply);
      fclose(reply);
      remove("reply");
      return first_digit != '0';
    }
    Sleep(POLL_MILLISECONDS);
  }
  return 1;
}
