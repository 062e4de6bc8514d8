#!/bin/sh
# compiler_flags_test.sh IRC
# Under flags that would change float results, the C either stays exact or stops with an #error that says why.
set -eu
irc=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The real part of (0.1 + 0.7i)(0.7 + 0.1i) is 0 only if both of its products are rounded.
cat >"$work/floats.mlir" <<'END'
memref.global @x : memref<64xcomplex<f32>> = dense<(0.1, 0.7)>
memref.global @y : memref<64xcomplex<f32>> = dense<(0.7, 0.1)>
func.func @main() {
  %c0 = arith.constant 0 : index
  %x = memref.get_global @x : memref<64xcomplex<f32>>
  %y = memref.get_global @y : memref<64xcomplex<f32>>
  %z = memref.alloc() : memref<64xcomplex<f32>>
  linalg.mul ins(%x, %y : memref<64xcomplex<f32>>, memref<64xcomplex<f32>>) outs(%z : memref<64xcomplex<f32>>)
  %first = memref.load %z[%c0] : memref<64xcomplex<f32>>
  %re = complex.re %first : complex<f32>
  vector.print %re : f32
  return
}
END
echo 'func.func @main() { vector.print str "x" return }' >"$work/integers.mlir"

"$irc" "$work/floats.mlir" --single-file -o "$work/exact.c"
"$irc" "$work/floats.mlir" --single-file --fp=fast -o "$work/fast.c"
"$irc" "$work/integers.mlir" --single-file -o "$work/integers.c"

compile() {
  file=$1
  shift
  "${CC:-cc}" -w "$@" "$work/$file" -o "$work/program" -lm
}

# refuses WORD FILE FLAG...
refuses() {
  word=$1
  shift
  if compile "$@" 2>"$work/errors"; then echo "$*: compiled" && exit 1; fi
  grep -q -e "$word" "$work/errors" || { cat "$work/errors" && exit 1; }
}

for standard in -std=c99 -std=gnu99; do
  compile exact.c "$standard" -O3 -march=native
  [ "$("$work/program")" = 0 ] || { echo "$standard: a product was fused" && exit 1; }
done

refuses -fno-fast-math exact.c -ffast-math
refuses -fno-fast-math exact.c -ffinite-math-only
compile exact.c -ffast-math -DIRC_INEXACT_FLOATS
compile fast.c -ffast-math
compile integers.c -ffast-math

# A target with excess precision and no SSE2, imitated.
x87='-U__FLT_EVAL_METHOD__ -D__FLT_EVAL_METHOD__=2 -U__SSE2__'
# shellcheck disable=SC2086 # Flags are split on purpose.
refuses FLT_EVAL_METHOD exact.c $x87
# shellcheck disable=SC2086
compile integers.c $x87

# A square root that may set errno calls libm, and then its loop is not vectorised.
cat >"$work/roots.mlir" <<'END'
func.func @roots(%x: tensor<64xf32>, %y: tensor<64xf64>) -> (tensor<64xf32>, tensor<64xf64>) {
  %a = math.rsqrt %x : tensor<64xf32>
  %b = math.sqrt %y : tensor<64xf64>
  return %a, %b : tensor<64xf32>, tensor<64xf64>
}
END
"$irc" "$work/roots.mlir" --single-file -o "$work/roots.c"
compile roots.c -O3 -c
if nm -u "$work/program" | grep sqrt; then exit 1; fi
