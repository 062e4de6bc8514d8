#!/bin/sh
# observe_test.sh IRC
# Kernels' names and comments, --report, --profile and --dispatch, on one small network.
set -eu
export LC_ALL=C
irc=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "FAILED: $*"
  exit 1
}

# has FILE PATTERN
has() { grep -Eq -- "$2" "$1" || { tail -n 40 "$1" && fail "no '$2' in $1"; }; }
strict_cc() { "${CC:-cc}" -std=c99 -pedantic -Wall -Wextra -Werror "$@"; }

# Three equal layers of floats, and a product of bytes.
bytes=$(awk 'BEGIN { for (i = 0; i < 64 * 48; i++) printf "%02X", (i * 37 + int(i / 48)) % 256 }')
cat >net.mlir <<MLIR
!X = tensor<48x64xf32>
!W = tensor<64x64xf32>
func.func @net(%x: !X, %w: !W) -> !X {
  %zero = arith.constant dense<0.0> : !X
  %a = linalg.matmul ins(%x, %w : !X, !W) outs(%zero : !X) -> !X loc("jit(f)/encoder/first"("src/model.py":41:1))
  %b = linalg.matmul ins(%a, %w : !X, !W) outs(%zero : !X) -> !X loc("jit(f)/encoder/second"("src/model.py":42:1))
  %c = linalg.matmul ins(%b, %w : !X, !W) outs(%zero : !X) -> !X loc("jit(f)/encoder/third"("src/model.py":43:1))
  return %c : !X
}
func.func @quantized(%x: tensor<40x64xi8>) -> tensor<40x48xi32> {
  %w = arith.constant dense<"0x$bytes"> : tensor<64x48xi8>
  %zero = arith.constant dense<0> : tensor<40x48xi32>
  %y = linalg.matmul ins(%x, %w : tensor<40x64xi8>, tensor<64x48xi8>) outs(%zero : tensor<40x48xi32>)
      -> tensor<40x48xi32>
  return %y : tensor<40x48xi32>
}
MLIR

# A layer of dynamic size, whose name is hard on C and on printf.
cat >odd.mlir <<'MLIR'
func.func @twice(%x: tensor<?xf32>) -> tensor<?xf32> attributes {no_inline} {
  %y = arith.addf %x, %x : tensor<?xf32> loc("*/ %s%n ??/\0A\"irc_dot_x\\"("a*/b\"??).py":7:1))
  return %y : tensor<?xf32>
}
func.func @main() -> i32 {
  %one = arith.constant 1.0 : f32
  %n = arith.constant 1000 : index
  %x = tensor.splat %one[%n] : tensor<?xf32>
  %y = func.call @twice(%x) : (tensor<?xf32>) -> tensor<?xf32>
  %last = arith.constant 999 : index
  %e = tensor.extract %y[%last] : tensor<?xf32>
  %status = arith.fptosi %e : f32 to i32
  return %status : i32
}
MLIR

echo "kernels are named after their first layer, and described"
"$irc" net.mlir --arena -o plain.c
has plain.c '^/\* encoder/first, model.py:41\. Matrix product: f32\[48,64\], f32\[64,64\] -> f32\[48,64\]\. \*/$'
has plain.c '^static .*void mlir_encoder_first\(.*const float \*restrict'
has plain.c '^  /\* encoder/second, model.py:42 \*/$'
[ "$(grep -c '^  mlir_encoder_first(' plain.c)" -eq 3 ] || fail "equal layers do not share a kernel"

echo "the report has each layer's work, and the memory that the C uses"
"$irc" net.mlir --arena --report -o reported.c >report
cmp plain.c reported.c || fail "--report changes the C"
has report '^encoder/second +model.py:42 +393216 +24576 +matrix product: f32\[48,64\]'
has report '^Operations: 1425408 in 4 layers$'
has report '^Peak of @net: 24576 bytes are live in encoder/second, model.py:42$'
has report "^Workspace of @net: $(sed -n 's/^#define NET_WORKSPACE_BYTES //p' plain.c) bytes$"
has report '^Constants: 3[0-9]{3} bytes$'
"$irc" net.mlir --report 2>report >heap.c
has report '^Workspace of @net: 24576 bytes from the heap, beside 12288 for the results$'
"$irc" odd.mlir --report -o odd.c >report
has report '^\*/ %s%n \?\?/\?"irc_dot_x\\ +b"\?\?\).py:7 +\? '
"$irc" net.mlir --report --emit=mlir 2>/dev/null && fail "--report is taken with --emit=mlir"

# check_stack BOUND CC_FLAGS...: the largest frame has those arrays, and beside them only saved registers.
check_stack() {
  bound=$1
  shift
  strict_cc -O1 -fstack-usage "$@" -c plain.c
  largest=$(cut -f 2 plain.su | sort -n | tail -n 1)
  [ "$largest" -le $((bound + 512)) ] || fail "a frame has $largest bytes with '$*', but the bound is $bound"
}

echo "the bound on the stack holds"
"$irc" net.mlir --arena --report -o plain.c --runtime . >report
bounds=$(sed -n 's/^Stack of .*at most \([0-9]*\) bytes.* and \([0-9]*\) with them$/\1 \2/p' report)
widest=$(echo "$bounds" | cut -d ' ' -f 2 | sort -n | tail -n 1)
if [ "$(uname -m)" = x86_64 ]; then
  check_stack "$(echo "$bounds" | cut -d ' ' -f 1 | sort -n | tail -n 1)" -U__SSE2__
  check_stack "$widest" -mavx512f -mavx512bw -mavx512vnni
else
  check_stack "$widest"
fi

echo "irc run prints the profile, with names as they are"
status=0
CFLAGS='-std=c99 -pedantic -Wall -Wextra -Werror' "$irc" run odd.mlir --profile --dispatch 2>profile || status=$?
[ "$status" -eq 2 ] || fail "the program exits with $status"
has profile '^ +ms +share +GFLOP/s +calls +layer +source +computes$'
has profile '% +[0-9.]+ +1  \*/ %s%n \?\?/\?"irc_dot_x\\ +b"\?\?\).py:7 +add: f32\[\?\] -> f32\[\?\]$'
has profile ' 100.0% .* total$'

# It prints a hash of the results. Its argument is the set of instructions to do without.
cat >host.c <<'C'
#include <stdio.h>
#include <stdlib.h>

#include "net.h"

unsigned excluded;
static uint64_t ticks;
uint64_t next_tick(void) { return ticks += 1000; }

static uint32_t hash(const void *data, size_t size) {
  uint32_t sum = 0;
  for (size_t i = 0; i < size; i++) sum = sum * 31 + ((const unsigned char *)data)[i];
  return sum;
}

int main(int argc, char **argv) {
  static float x[48 * 64], w[64 * 64], y[48 * 64];
  static int8_t bytes[40 * 64];
  static int32_t sums[40 * 48];
  static char space[NET_WORKSPACE_BYTES + QUANTIZED_WORKSPACE_BYTES + 64];
  excluded = argc > 1 ? (unsigned)atoi(argv[1]) : 0;
  for (int i = 0; i < 48 * 64; i++) x[i] = (float)(i % 23) / 7;
  for (int i = 0; i < 64 * 64; i++) w[i] = (float)(i % 19 - 9) / 11;
  for (int i = 0; i < 40 * 64; i++) bytes[i] = (int8_t)(i * 7 % 256 - 128);

  quantized(bytes, sums, irc_align(space, 64));
#ifdef PROFILES
  irc_profile_reset();
#endif
  for (int i = 0; i < 2; i++) net(x, w, y, irc_align(space, 64));
  printf("%lu %lu\n", (unsigned long)hash(y, sizeof y), (unsigned long)hash(sums, sizeof sums));

#ifdef PROFILES
  size_t count;
  const irc_timing_row *rows = irc_profile_rows(&count);
  for (size_t i = 0; i < count; i++) printf("%s %d %d\n", rows[i].name, (int)rows[i].calls, (int)rows[i].operations);
  irc_profile_print();
#endif
  return 0;
}
C
echo 'extern unsigned excluded;' >config.h

echo "a host reads the profile, with its own clock, from a module in several files"
"$irc" net.mlir --arena --profile --split=2 --header net.h -o net.c
strict_cc -DPROFILES -DIRC_CLOCK=next_tick host.c net.c net.1.c irc_rt.c -o profiled -lm
./profiled >rows 2>profile
has rows '^encoder/third 2 786432$'
has rows '^byte_product[0-9]* 0 0$'
has profile '^ +0.002 +14.3% +393.2 +2  encoder/second +model.py:42  matrix product'
has profile '^ +0.008 +57.1% +- +-  between layers$'

# Where the C compiler may fuse, it must not.
echo "each version of --dispatch gives the bits of the plain kernels"
"$irc" net.mlir --arena --dispatch --header net.h -o net.c
strict_cc -std=gnu99 -O2 -DIRC_CONFIG='"config.h"' -DIRC_CPU_EXCLUDED=excluded host.c net.c -o dispatched -lm
for excluded in 0 16 24 28 30 63; do
  [ "$(./dispatched $excluded)" = "$(head -n 1 rows)" ] || fail "the results differ without the instructions $excluded"
done
strict_cc -DIRC_PORTABLE -E net.c | grep -q irc_avx2_ && fail "plain C has other versions"

echo "the processor's own version runs: under --fp=fast it fuses, and so rounds otherwise"
"$irc" net.mlir --arena --dispatch --fp=fast --single-file --split=2 --header net.h -o net.c
strict_cc -O2 -DIRC_CONFIG='"config.h"' -DIRC_CPU_EXCLUDED=excluded host.c net.c net.1.c -o fast -lm
if grep -qsw avx2 /proc/cpuinfo && grep -qsw fma /proc/cpuinfo; then
  [ "$(./fast 0)" != "$(./fast 63)" ] || fail "only the plain kernels run"
fi

echo "under OpenMP, threads share the loops of the version that was picked"
cat >threads.mlir <<'MLIR'
func.func @squares(%x: tensor<?x512xi32>) -> tensor<?x512xi32> attributes {no_inline} {
  %y = arith.muli %x, %x : tensor<?x512xi32>
  return %y : tensor<?x512xi32>
}
func.func @main() {
  %zero = arith.constant dense<0> : tensor<i32>
  %rows = arith.constant 1001 : index
  %x = tensor.generate %rows {
  ^bb0(%i: index, %j: index):
    %number = arith.index_cast %i : index to i32
    tensor.yield %number : i32
  } : tensor<?x512xi32>
  %y = func.call @squares(%x) : (tensor<?x512xi32>) -> tensor<?x512xi32>
  %sum = linalg.reduce { arith.addi } ins(%y : tensor<?x512xi32>) outs(%zero : tensor<i32>) dimensions = [0, 1]
  %last = arith.constant 1000 : index
  %column = arith.constant 511 : index
  %corner = tensor.extract %y[%last, %column] : tensor<?x512xi32>
  %total = tensor.extract %sum[] : tensor<i32>
  vector.print %corner : i32
  vector.print %total : i32
  return
}
MLIR
"$irc" threads.mlir --dispatch --single-file -o threads.c
has threads.c '^#pragma omp parallel if '
has threads.c '^#pragma omp for nowait$'
strict_cc -O1 -fopenmp threads.c -o threads -lm
[ "$(OMP_NUM_THREADS=3 ./threads | xargs)" = '1000000 -875939840' ] || fail "the threads' results are wrong"
