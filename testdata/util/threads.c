#include <pthread.h>
#include <stdlib.h>

#include "module.h"

enum { THREADS = 4 };

typedef void Pipeline(irc_index from, irc_index to, irc_ref context);

typedef struct {
  Pipeline *pipeline;
  irc_index from, to;
  irc_ref context;
} Share;

static void *run_share(void *data) {
  const Share *share = data;
  share->pipeline(share->from, share->to, share->context);
  return NULL;
}

void run_on_threads(irc_function pipeline, irc_ref context, irc_index rows) {
  pthread_t threads[THREADS];
  Share shares[THREADS];
  for (int i = 0; i < THREADS; i++) {
    shares[i] = (Share){(Pipeline *)pipeline, rows * i / THREADS, rows * (i + 1) / THREADS, context};
    if (pthread_create(&threads[i], NULL, run_share, &shares[i])) abort();
  }
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

int main(void) {
  query();
  return 0;
}
