/* binary_trees DEPTH SCALE
 * Builds and drops complete binary trees of four sizes, beside SCALE lasting ones of that depth. Both the live data and
 * the work are in proportion to SCALE.
 * With -DBOEHM it uses Boehm's collector instead, for comparison. docs/gc.md has the commands. */
#include <stdio.h>
#include <stdlib.h>

#include "runtime/gc.h"

#ifdef BOEHM
#include <gc.h>

enum { LEFT, RIGHT, NODE_WORDS };

static void start(void) { GC_INIT(); }
static irc_word *new_node(void) { return GC_MALLOC(NODE_WORDS * sizeof(irc_word)); }
static void keep(irc_word *frame, irc_word *node) { frame[0].reference = node; }
static void drop(const irc_word *frame) { (void)frame; }
#else
enum { LEFT = 1, RIGHT, NODE_WORDS };

static irc_gc_heap heap;

static void trace(irc_gc_heap *traced, irc_word *node) { irc_gc_visit(traced, node + LEFT, 2); }
static void start(void) { irc_gc_init(&heap, &(irc_gc_options){.trace = trace}); }
static irc_word *new_node(void) { return irc_gc_allocate(&heap, NODE_WORDS, 0); }
static void keep(irc_word *frame, irc_word *node) {
  irc_gc_enter(&heap, frame, 1);
  irc_gc_root(frame, 0, node);
}
static void drop(const irc_word *frame) { irc_gc_leave(&heap, frame); }
#endif

static irc_word *grow(int depth) {
  irc_word frame[IRC_GC_FRAME_WORDS + 1], *node = new_node();
  if (!depth) return node;
  keep(frame, node);
  node[LEFT].reference = grow(depth - 1);
  node[RIGHT].reference = grow(depth - 1);
  drop(frame);
  return node;
}

static long count(const irc_word *node) {
  return node[LEFT].reference ? 1 + count(node[LEFT].reference) + count(node[RIGHT].reference) : 1;
}

int main(int argc, char **argv) {
  int depth = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 18;
  long lasting_trees = argc > 2 ? strtol(argv[2], NULL, 10) : 1, rounds = 8 * lasting_trees;
  irc_word frame[IRC_GC_FRAME_WORDS + 1];
  start();
  irc_word *lasting = new_node();
  keep(frame, lasting);
  for (irc_word *link = lasting; link; link = link[RIGHT].reference) {
    link[LEFT].reference = grow(depth);
    if (--lasting_trees > 0) link[RIGHT].reference = new_node();
  }
  for (int size = depth; size > 0 && size > depth - 16; size -= 4) {
    long nodes = 0;
    for (long i = 0; i < rounds << (depth - size); i++) nodes += count(grow(size));
    printf("%ld nodes in trees of depth %d\n", nodes, size);
  }
  long nodes = 0;
  for (const irc_word *link = lasting; link; link = link[RIGHT].reference) nodes += count(link[LEFT].reference);
  printf("%ld nodes lasted\n", nodes);
  drop(frame);
  return 0;
}
