#include "runtime/runner/timing.h"

#if !IRC_FREESTANDING
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/fail.h"

/* Equal times keep the order of the program. */
static int irc_timing_compare(const void *left, const void *right) {
  const irc_timing_row *a = *(const irc_timing_row *const *)left, *b = *(const irc_timing_row *const *)right;
  if (a->nanoseconds != b->nanoseconds) return a->nanoseconds > b->nanoseconds ? -1 : 1;
  return (a > b) - (a < b);
}

static int irc_timing_widen(int width, const char *text) {
  return (int)strlen(text) > width ? (int)strlen(text) : width;
}

static void irc_timing_print_row(const irc_timing_row *row, uint64_t total, int name_width, int source_width) {
  const double time = (double)row->nanoseconds;
  fprintf(stderr, "%10.3f %5.1f%% ", time / 1e6, total ? 100 * time / (double)total : 0);
  if (row->operations && row->nanoseconds) fprintf(stderr, "%8.1f ", (double)row->operations / time);
  else fprintf(stderr, "%8s ", "-");

  if (!row->calls) fprintf(stderr, "%7s  %s\n", "-", row->name);
  else
    fprintf(stderr, "%7.0f  %-*s  %-*s  %s\n", (double)row->calls, name_width, row->name, source_width, row->source,
            row->computes);
}

IRC_API void irc_timing_print(const irc_timing_table *table) {
  irc_timing_row total = {"total", "", "", 0, 0, 0}, rest = {"between layers", "", "", 0, 0, 0};
  const uint64_t elapsed = table->elapsed + (table->running ? irc_timing_now() : 0);
  const irc_timing_row **sorted = (const irc_timing_row **)calloc(table->count + 1, sizeof(const irc_timing_row *));
  if (!sorted) irc_fail("out of memory");

  size_t count = 0;
  int name_width = (int)strlen("layer"), source_width = (int)strlen("source");
  for (const irc_timing_row *row = table->rows; row < table->rows + table->count; row++) {
    if (!row->calls) continue;
    sorted[count++] = row;
    name_width = irc_timing_widen(name_width, row->name);
    source_width = irc_timing_widen(source_width, row->source);
    total.nanoseconds += row->nanoseconds;
    total.operations += row->operations;
  }
  qsort((void *)sorted, count, sizeof(const irc_timing_row *), irc_timing_compare);

  /* Layers that ran side by side may add up to more than has elapsed. */
  rest.nanoseconds = elapsed > total.nanoseconds ? elapsed - total.nanoseconds : 0;
  total.nanoseconds += rest.nanoseconds;

  fflush(stdout);
  fprintf(stderr, "%10s %6s %8s %7s  %-*s  %-*s  %s\n", "ms", "share", "GFLOP/s", "calls", name_width, "layer",
          source_width, "source", "computes");
  for (size_t i = 0; i < count; i++) irc_timing_print_row(sorted[i], total.nanoseconds, name_width, source_width);
  irc_timing_print_row(&rest, total.nanoseconds, name_width, source_width);
  irc_timing_print_row(&total, total.nanoseconds, name_width, source_width);
  free((void *)sorted);
}

#ifdef __PCC__
/* Its start-up files lack what atexit needs, so a mention of that would keep every program from linking. */
static void (*irc_timing_farewell)(void);

static __attribute((destructor)) void irc_timing_exit(void) {
  if (irc_timing_farewell) irc_timing_farewell();
}

IRC_API void irc_timing_at_exit(void (*function)(void)) { irc_timing_farewell = function; }
#else
IRC_API void irc_timing_at_exit(void (*function)(void)) { atexit(function); }
#endif
#endif
