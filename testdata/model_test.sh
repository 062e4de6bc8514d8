#!/bin/sh
# model_test.sh IRC
# Ships a small model as JAX writes it: the names in its header, --name, --in-place, and --weights=FILE.bin.
set -eu
irc=$(realpath "$1")
cd "$(mktemp -d)"
fail() { echo "FAILED: $*"; exit 1; }
compile() { "${CC:-cc}" -std=c99 -pedantic -Wall -Wextra -Werror "$@" -lm; }
has() { tr -s '\n ' ' ' <"$1" | grep -qF -- "$2" || fail "$1 lacks '$2': $(tail "$1")"; }
prints() { [ "$(./a.out)" = "$1" ] || fail "$2 gave '$(./a.out)', not '$1'"; }
refused() {
  message=$1 && shift
  ! "$@" >log 2>&1 || fail "$* succeeded"
  has log "$message"
}
"$irc" --runtime .

# The token before the results moves their positions. The optimiser packs the matrix, whose element (i, j) is 32 i + j.
cat >model.mlir <<END
#state = loc("state['cache'][0]")
func.func @main(%arg0: !stablehlo.token, %arg1: tensor<2x32xf32> {tf.aliasing_output = 2 : i32} loc(#state),
                %arg2: tensor<8x32xf32> loc(fused[unknown, callsite("x" at "caller")]), %arg3: tensor<i32> loc(#late))
    -> (!stablehlo.token, tensor<8x32xf32> {jax.result_info = "result.y"},
        tensor<2x32xf32> {jax.result_info = "result['cache']"}) {
  %w = stablehlo.constant dense<[$(seq -s, -f %.1f 0 1023)]> : tensor<1024xf32>
  %matrix = stablehlo.reshape %w : (tensor<1024xf32>) -> tensor<32x32xf32>
  %y = stablehlo.dot_general %arg2, %matrix, contracting_dims = [1] x [0]
      : (tensor<8x32xf32>, tensor<32x32xf32>) -> tensor<8x32xf32>
  %row = stablehlo.slice %y [0:1, 0:32] : (tensor<8x32xf32>) -> tensor<1x32xf32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %cache = stablehlo.dynamic_update_slice %arg1, %row, %arg3, %zero
      : (tensor<2x32xf32>, tensor<1x32xf32>, tensor<i32>, tensor<i32>) -> tensor<2x32xf32>
  return %arg0, %y, %cache : !stablehlo.token, tensor<8x32xf32>, tensor<2x32xf32>
}
#late = loc("position")
END
cat >host.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include "model.h"
int main(void) {
  static float rows[2][32] = {{7}}, inputs[8][32] = {{0, 1}};
  int32_t one = 1;
  irc_memref2_f32 cache = {NULL, *rows, 0, {2, 32}, {32, 1}}, x = {NULL, *inputs, 0, {8, 32}, {32, 1}};
  irc_memref0_i32 position = {NULL, &one, 0};
  step_results out;
  if (step_map_weights("model.bin")) return 1;
  _mlir_ciface_step(&out.all, &cache, &x, &position);
  printf("%g %g %g %g\n", out.named.y.aligned[3], out.named.cache.aligned[0], out.named.cache.aligned[37], rows[1][5]);
  free(out.named.y.allocated);
  free(out.named.cache.allocated);
  return 0;
}
END
translate() { "$irc" model.mlir --name=step --weights=model.bin --header model.h -o model.c "$@"; }

translate --single-file
has model.h '*state_cache_0, irc_memref2_f32 *x'
has model.h '*position'
compile host.c model.c
prints '35 7 37 0' 'a donated argument without --in-place'
! grep -q 'mlir_packed\|mlir_constant' model.c || fail 'the weights are with the code'

translate --in-place --split=2
compile host.c model.c model.1.c irc_rt.c
prints '35 7 37 37' '--in-place'
c++ -Wall -Werror -DIRC_PORTABLE -x c++ host.c model.c model.1.c irc_rt.c
prints '35 7 37 37' 'C++, with no mmap'

sed 's/1023\.0/-1023.0/' model.mlir | "$irc" - --weights=other.bin -o other.c
head -c 4000 model.bin >short.bin
: >empty.bin
cat >arena.c <<'END'
#include <setjmp.h>
#include <stdio.h>
#include "model.h"
static jmp_buf recovery;
static float rows[2][32], x[8][32] = {{0, 1}}, y[STEP_OUTPUT0_ELEMENTS];
static unsigned char workspace[STEP_WORKSPACE_BYTES + STEP_WORKSPACE_ALIGNMENT];
static unsigned char memory[STEP_WEIGHTS_BYTES + 2 * STEP_WEIGHTS_ALIGNMENT];
void stop(const char *message) { puts(message); longjmp(recovery, 1); }
static void call(const float *input) {
  const int32_t one = 1;
  if (!setjmp(recovery)) step(*rows, input, &one, y, irc_align(workspace, STEP_WORKSPACE_ALIGNMENT));
}
int main(void) {
  unsigned char *bytes = irc_align(memory, STEP_WEIGHTS_ALIGNMENT);
  const char *const paths[] = {"other.bin", "short.bin", "empty.bin", "model.mlir", "missing.bin"};
  for (int i = 0; i < 5; i++) puts(step_map_weights(paths[i]));
  if (fread(bytes + 4, 1, STEP_WEIGHTS_BYTES, fopen("model.bin", "rb")) != STEP_WEIGHTS_BYTES) return 1;
  puts(step_set_weights(bytes + 4, STEP_WEIGHTS_BYTES));
  memmove(bytes, bytes + 4, STEP_WEIGHTS_BYTES);
  puts(step_set_weights(bytes, STEP_WEIGHTS_BYTES - 1));
  puts(step_set_weights(NULL, STEP_WEIGHTS_BYTES));
  call(*x);
  if (step_set_weights(bytes, STEP_WEIGHTS_BYTES) || !step_map_weights("other.bin")) return 1;
  call(rows[1]);
  call(*x);
  printf("%g %g\n", y[3], rows[1][5]);
  return 0;
}
END
translate --in-place --arena
has model.h 'step(float *state_cache_0, const float *x, const int32_t *position, float *result_y, void *workspace)'
compile -DIRC_FAIL=stop arena.c model.c
prints 'the weights are from another translation
the weights are cut short
the weights are cut short
these are not weights that irc wrote
the file of weights cannot be opened
the weights are not aligned to 64 bytes
the weights are cut short
the address of the weights is null
irc: the module has no weights yet; call step_set_weights first
irc: argument 0 is updated in place, but overlaps argument 1
35 37' 'the arena'
compile -ffreestanding -nostdinc -isystem "$("${CC:-cc}" -print-file-name=include)" -fno-stack-protector -c model.c
! nm -u model.o | grep -v 'memcpy\|memset\|_GLOBAL_OFFSET_TABLE_' || fail 'a freestanding module needs more'

# A program finds its own weights. Neither a public constant nor one of indices can move to the file.
cat >program.mlir <<END
memref.global "private" constant @odd : memref<300xi4> = dense<-3>
memref.global "private" constant @indices : memref<100xindex> = dense<[$(seq -s, 100 199)]>
memref.global constant @shown : memref<100xi32> = dense<[$(seq -s, 200 299)]>
memref.global @at : memref<index> = dense<99>
func.func @main() {
  %at = memref.get_global @at : memref<index>
  %i = memref.load %at[] : memref<index>
  %odd = memref.get_global @odd : memref<300xi4>
  %a = memref.load %odd[%i] : memref<300xi4>
  %indices = memref.get_global @indices : memref<100xindex>
  %b = memref.load %indices[%i] : memref<100xindex>
  vector.print %a : i4
  vector.print %b : index
  return
}
END
mkdir build
"$irc" program.mlir -O0 '--weights=build/"odd??-.bin' --single-file -o program.c
[ "$(cat build/*.bin | wc -c)" -eq 384 ] || fail 'the file has more than its header and @odd'
compile program.c
prints "$(printf -- '-3\n199')" 'a program'
mv build/*.bin .
prints "$(printf -- '-3\n199')" 'a program whose weights have moved'
refused "'other.bin': the weights are from another translation" env IRC_WEIGHTS_FILE=other.bin ./a.out
CFLAGS=-O0 "$irc" run program.mlir -O0 --weights=run.bin >log
has log 199
cmp run.bin ./*odd*.bin

# Names that C would take for something else.
cat >names.mlir <<'END'
func.func @f(%0: i32 loc("int"), %1: i32 loc("a.b"), %2: i32 loc("a[b]"), %3: i32 loc("*/ #error \0A\00??/"),
             %4: i32 loc("\E5\90\8D"), %5: i32 loc("0"), %6: i32 loc("NULL"), %7: i32 loc("irc_index"), %8: i32 loc("f"),
             %9: i32 loc("model.transformer.decoder.layers.11.self_attention.query.kernel"))
    -> (i32 {jax.result_info = "['class']"}, i32 {jax.result_info = "class"}, i32 {jax.result_info = ""}, i32) {
  %sum = arith.addi %3, %9 : i32 loc("the sum")
  return %0, %1, %2, %sum : i32, i32, i32, i32
}
END
cat >names.c <<'END'
#include <stdio.h>
#include "f.h"
int main(void) {
  f_results out;
  _mlir_ciface_f(&out.all, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
  return printf("%d %d %d %d\n", out.named.class_, out.named.class_2, out.named.r2, out.named.the_sum) < 0;
}
END
"$irc" names.mlir --single-file --header f.h -o f.c
has f.h 'int32_t int_, int32_t a_b, int32_t a_b_2, int32_t error,'
has f.h 'int32_t decoder_layers_11_self_attention_query_kernel)'
compile names.c f.c
prints '1 2 3 14' 'hostile names'

refused 'there is no such function' "$irc" names.mlir --name=g
refused 'takes a name in C' "$irc" model.mlir '--name=f()'
cat names.mlir model.mlir >both.mlir
refused 'is the name of this symbol already' "$irc" both.mlir --name=f
sed 's/output = 2/output = 3/' model.mlir >wrong.mlir
refused 'is not the position of a result' "$irc" wrong.mlir --in-place
