#!/bin/sh
# memory_test.sh IRC
# What a call takes from the heap: with the host's allocator, with malloc, and from several threads.
set -eu
irc=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

compile() { "${CC:-cc}" -std=c99 -pedantic -Wall -Wextra -Werror -O1 "$@" -o program -lm; }

# The temporaries of @steps are in a callee, a loop and a branch, and come to more than glibc ever keeps by itself.
cat >module.mlir <<'END'
!Large = tensor<5000000xf32>
!Small = tensor<50000xf32>
#id = affine_map<(i) -> (i)>
func.func private @flip(%x: !Large) -> !Large attributes {no_inline} {
  %e = tensor.empty() : !Large
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (4999999 - i)>, #id], iterator_types = ["parallel"]}
      ins(%x : !Large) outs(%e : !Large) {
  ^bb0(%a: f32, %unused: f32):
    %sum = arith.addf %a, %a : f32
    linalg.yield %sum : f32
  } -> !Large
  return %r : !Large
}
func.func @steps(%seed: f32, %n: index, %again: i1) -> (!Small, !Small, !Small) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = tensor.splat %seed : !Large
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%x = %first) -> !Large {
    %y = func.call @flip(%x) : (!Large) -> !Large
    scf.yield %y : !Large
  }
  %r = scf.if %again -> !Large {
    %y = func.call @flip(%last) : (!Large) -> !Large
    scf.yield %y : !Large
  } else {
    scf.yield %last : !Large
  }
  %a = tensor.extract_slice %r[0][50000][1] : !Large to !Small
  %b = tensor.extract_slice %r[7][50000][2] : !Large to !Small
  %c = tensor.extract_slice %r[9][50000][3] : !Large to !Small
  return %a, %b, %c : !Small, !Small, !Small
}

// Its temporary has a dynamic size, and is alive while the host runs.
func.func private @look(tensor<?xf32>, index)
func.func @sized(%seed: f32, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %e = tensor.empty(%n) : tensor<?xf32>
  %t = linalg.fill ins(%seed : f32) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  func.call @look(%t, %n) : (tensor<?xf32>, index) -> ()
  %first = tensor.extract %t[%c0] : tensor<?xf32>
  return %first : f32
}
END

cat >host.c <<'END'
#define _XOPEN_SOURCE 700
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include "module.h"

enum { RESULTS = 3, NESTS = 9001 };
static int taken, given;
void *take(size_t bytes) { return taken++, malloc(bytes); }
void give(void *memory) { given++, free(memory); }

void look(float *allocated, float *data, irc_index offset, irc_index size, irc_index stride, irc_index n) {
  (void)allocated, (void)offset, (void)stride;
  assert(size == n && (uintptr_t)data % 64 == 0);
  if (n == NESTS) assert(sized(-1, NESTS - 1) == -1);
}

static void step(void) {
  irc_results_memref1_f32_memref1_f32_memref1_f32 r;
  _mlir_ciface_steps(&r, 3, 2, true);
  assert(r.r0.aligned[0] == 24 && r.r1.aligned[1] == 24 && r.r2.aligned[49999] == 24);
  free(r.r0.allocated), free(r.r1.allocated), free(r.r2.allocated);
}

static void *call_often(void *seed) {
  for (int i = 0; i < 500; i++) assert(sized(*(float *)seed, NESTS - i % 3 * 2000) == *(float *)seed);
  return NULL;
}

static long page_faults(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

int main(int argc, char **argv) {
  assert(argc == 2);
  if (argv[1][0] == 'c') {
    for (int call = 1; call <= 2; call++) step(), assert(taken == call * (1 + RESULTS) && given == call);
  } else if (argv[1][0] == 'w') {
    step(), sized(1, 10000000), step();
    const long cold = page_faults();
    for (int call = 0; call < 3; call++) step(), sized(1, 10000000 - call);
#ifdef __GLIBC__
    assert(page_faults() - cold < 20);
#endif
    (void)cold;
  } else {
    float seeds[] = {1, 2, 3, 4};
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, call_often, &seeds[i]);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
  }
  return 0;
}
END

"$irc" module.mlir --single-file --header module.h -o module.c
compile -pthread -DIRC_MALLOC=take -DIRC_FREE=give host.c module.c
./program counted
compile -pthread host.c module.c
./program warm
./program threads

# exits COUNT: a function that leaves early in three ways, from among COUNT live tensors. It gives its limit.
exits() {
  echo 'func.func @exits(%x: tensor<?xi32>, %limit: i32) -> i32 { %c0 = arith.constant 0 : index'
  for i in $(seq "$1"); do
    echo "%k$i = arith.constant $i : i32  %t$i = tensor.insert %k$i into %x[%c0] : tensor<?xi32>"
  done
  for i in $(seq "$1"); do
    echo "%e$i = tensor.extract %t${i}[%c0] : tensor<?xi32>  %stop$i = arith.cmpi eq, %e$i, %limit : i32"
    case $((i % 3)) in
      0) echo "cf.cond_br %stop$i, ^scalar(%e$i : i32), ^b$i" ;;
      1) echo "cf.cond_br %stop$i, ^tensor(%t$i : tensor<?xi32>), ^b$i" ;;
      2) echo "cf.cond_br %stop$i, ^own$i, ^b$i  ^own$i: return %e$i : i32" ;;
    esac
    echo "^b$i:"
  done
  echo 'return %limit : i32  ^scalar(%s: i32): return %s : i32'
  echo '^tensor(%t: tensor<?xi32>): %e = tensor.extract %t[%c0] : tensor<?xi32>  return %e : i32 }'
}

cat >host.c <<'END'
#include <assert.h>
#include <stdlib.h>
#include "module.h"

static int live;
void *take(size_t bytes) { return live++, malloc(bytes); }
void give(void *memory) { live--, free(memory); }

int main(void) {
  int32_t data[2] = {0};
  for (int limit = 0; limit <= 61; limit++) assert(exits(data, data, 0, 2, 1, limit) == limit && !live);
  return 0;
}
END

# The exits share the code that frees.
exits 60 >module.mlir
for level in -O0 -O2; do
  "$irc" module.mlir "$level" --verify-each --single-file --header module.h -o module.c
  compile -DIRC_MALLOC=take -DIRC_FREE=give host.c module.c
  ./program
  [ "$(grep -c 'irc_free(' module.c)" -lt $((60 * 6)) ]
done

# A long run of layers is cut into parts, which find their buffers in the workspace instead of being handed each one.
{
  echo 'func.func @main() { %c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index'
  echo '%t0 = arith.constant dense<[1, 0]> : tensor<2xi32>  %v0 = func.call @id(%t0) : (tensor<2xi32>) -> tensor<2xi32>'
  for i in $(seq 300); do echo "%v$i = func.call @next(%v$((i - 1))) : (tensor<2xi32>) -> tensor<2xi32>"; done
  echo '%s0 = arith.constant 0 : i32'
  for i in $(seq 300); do
    echo "%e$i = tensor.extract %v${i}[%c1] : tensor<2xi32>  %s$i = arith.addi %s$((i - 1)), %e$i : i32"
  done
  cat <<'END'
  vector.print %s300 : i32
  return
}
func.func private @id(%x: tensor<2xi32>) -> tensor<2xi32> attributes {no_inline} { return %x : tensor<2xi32> }
func.func private @next(%x: tensor<2xi32>) -> tensor<2xi32> attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %step = tensor.extract %x[%c0] : tensor<2xi32>
  %sum = tensor.extract %x[%c1] : tensor<2xi32>
  %more = arith.addi %sum, %step : i32
  %y = tensor.from_elements %step, %more : tensor<2xi32>
  return %y : tensor<2xi32>
}
END
} >module.mlir
"$irc" module.mlir --verify-each --single-file -o module.c
compile module.c
[ "$(./program)" = 45150 ]
grep -q 'mlir_part' module.c
[ "$(grep -c '\.r[2-9]' module.c)" = 0 ]
