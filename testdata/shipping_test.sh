#!/bin/sh
# shipping_test.sh IRC
# Builds programs from the files of --prefix, --split, --weights and --line-directives, with the host's own allocation,
# printing and failure handler, and with no C library.
set -eu
irc=$(realpath "$1")
cd "$(mktemp -d)"
fail() { echo "FAILED: $*"; exit 1; }
compile() { "${CC:-cc}" -std=c99 -pedantic -Wall -Wextra -Werror "$@"; }
prints() { [ "$(./a.out)" = "$1" ] || fail "$2 gave '$(./a.out)', not '$1'"; }
"$irc" --runtime .

cat >table.mlir <<END
memref.global "private" constant @squares : memref<5000xi32> = dense<[$(seq 0 4999 | awk '{ print $1 * $1 }' | paste -sd,)]>
memref.global "private" constant @evens : memref<100xi32> = dense<[$(seq -s, 0 2 198)]>
memref.global "private" @total : memref<i32> = dense<0>
func.func private @look_up(%i: index) -> i32 attributes {no_inline} {
  %squares = memref.get_global @squares : memref<5000xi32>
  %evens = memref.get_global @evens : memref<100xi32>
  %a = memref.load %squares[%i] : memref<5000xi32> loc("model.py":77:1)
  %b = memref.load %evens[%i] : memref<100xi32>
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}
func.func @add(%i: index) -> i32 {
  %total = memref.get_global @total : memref<i32>
  %old = memref.load %total[] : memref<i32>
  %more = func.call @look_up(%i) : (index) -> i32
  %new = arith.addi %old, %more : i32
  memref.store %new, %total[] : memref<i32>
  return %new : i32
}
END
cat >two.c <<'END'
#include <stdio.h>
#include "a.h"
#include "b.h"
int main(void) {
  a_add(3);
  printf("%d %d\n", (int)a_add(10), (int)b__mlir_ciface_add(99));
  return 0;
}
END
for name in a b; do
  "$irc" table.mlir --prefix=${name}_ --split=3 --weights=$name.weights.c --header $name.h -o $name.c
done
compile two.c a.c a.1.c a.2.c a.weights.c b.c b.1.c b.2.c b.weights.c
prints '135 9999' 'two modules from one source'
compile -DIRC_PORTABLE -DIRC_LITTLE_ENDIAN=0 two.c a*.c b*.c
prints '135 9999' 'a target of unknown byte order'
c++ -Wall -Werror -x c++ two.c a*.c b*.c
prints '135 9999' 'the same files as C++'
[ "$(cat a.c a.1.c a.2.c | wc -c)" -lt 10000 ] || fail 'the weights are with the code'
[ "$(grep -l '^[a-zA-Z].*) {$' a.c a.?.c | wc -l)" -ge 2 ] || fail 'one part has all the functions'
compile -c -DIRC_WEIGHTS_SECTION='".flash"' a.c a.1.c a.2.c a.weights.c
[ "$(objdump -t a.weights.o | grep -c ' O \.flash')" -eq 2 ] || fail 'the weights are not in their section'
! nm -g --defined-only a*.o | grep ' [A-Z] ' | grep -v ' a_' || fail 'a symbol lacks the prefix'

"$irc" table.mlir --line-directives --single-file -o lines.c
compile -g -c lines.c
objdump -d -l lines.o >listing
for place in model.py:77 table.mlir:8 table.mlir:15; do
  grep -q "/$place\\b" listing || fail "no code is attributed to $place"
done

cat >hooked.mlir <<'END'
func.func @make(%n: index) -> memref<?x4xf64> {
  %0 = memref.alloc(%n) : memref<?x4xf64>
  vector.print %n : index
  return %0 : memref<?x4xf64>
}
END
cat >hooks.h <<'END'
void *take_from(int pool, size_t bytes);
#define IRC_MALLOC(bytes) take_from(0, bytes)
#define IRC_FREE(memory) ((void)(memory))
#define IRC_WRITE write_text
#define IRC_FAIL stop
END
cat >hooks.c <<'END'
#include <setjmp.h>
#include <stdio.h>
#include "hooked.h"
static double pools[1][8];
static jmp_buf recovery;
void *take_from(int pool, size_t bytes) { return bytes <= sizeof *pools ? pools[pool] : NULL; }
void write_text(const char *text, size_t length) { if (*text != '\n') printf("<%.*s>", (int)length, text); }
void stop(const char *message) { printf("[%s]", message); longjmp(recovery, 1); }
int main(void) {
  if (make(2).allocated != pools[0]) return 1;
  if (!setjmp(recovery)) make(3);
  if (!setjmp(recovery)) make(PTRDIFF_MAX / 2);
  return 0;
}
END
for option in -O2 --single-file; do
  "$irc" hooked.mlir "$option" --header hooked.h -o hooked.c
  compile -DIRC_CONFIG='"hooks.h"' hooks.c hooked.c irc_rt.c -lm
  prints '<2>[irc: out of memory][irc: allocation size is negative or too large]' "the host's hooks"
done

cat >bare.mlir <<'END'
func.func @slide(%x: memref<?xi8>, %y: memref<?xi8>, %is_fine: i1) {
  cf.assert %is_fine, "not fine"
  memref.copy %x, %y : memref<?xi8> to memref<?xi8>
  return
}
END
cat >slide.c <<'END'
#include <stdio.h>
#include "bare.h"
int main(void) {
  static int8_t text[] = "abcdefg";
  slide(text, text, 0, 4, 1, text + 1, text + 1, 0, 4, 1, true);
  slide(text + 4, text + 4, 0, 3, 1, text + 3, text + 3, 0, 3, 1, true);
  return puts((const char *)text) < 0;
}
END
"$irc" bare.mlir --header bare.h -o bare.c
compile -O2 -ffreestanding -fno-stack-protector -nostdinc -isystem "$("${CC:-cc}" -print-file-name=include)" -c bare.c
! nm -u bare.o | grep -v 'memcpy\|memset\|_GLOBAL_OFFSET_TABLE_' || fail 'a freestanding module needs more'
compile slide.c bare.o
prints aabdfgg 'overlapping copies without memmove'
