#!/bin/sh
# run_on_data_test.sh IRC
# `irc run` with .npy files.
set -eu
irc=$PWD/$1
cd "$(mktemp -d)"
export CFLAGS='-std=c99 -pedantic -Wall -Wextra -Werror'

fail() { echo "FAILED: $*"; cat printed errors; exit 1; }
# expect STATUS ARGUMENT...
expect() {
  wanted=$1 status=0
  shift
  "$irc" run "$@" >printed 2>errors || status=$?
  [ "$status" -eq "$wanted" ] || fail "irc run $* gave $status, not $wanted"
}
has() { grep -qF -- "$2" "$1" || fail "$1 lacks '$2'"; }
# npy FILE DESCR IS_FORTRAN SHAPE BYTES, with a header of 118 bytes, as NumPy pads it.
npy() { printf '\223NUMPY\1\0v\0%-117s\n%b' "{'descr': '$2', 'fortran_order': $3, 'shape': ($4), }" "$5" >"$1"; }

cat >model.mlir <<'END'
func.func @double(%x: tensor<?x3xi16>) -> tensor<?x3xi16> {
  %0 = arith.addi %x, %x : tensor<?x3xi16>
  return %0 : tensor<?x3xi16>
}
func.func @scalars(%a: bf16, %b: tensor<i1>, %c: complex<f32>, %d: memref<1xi4>) -> (bf16, tensor<i1>, complex<f32>, i4) {
  %0 = arith.constant 0 : index
  %1 = memref.load %d[%0] : memref<1xi4>
  return %a, %b, %c, %1 : bf16, tensor<i1>, complex<f32>, i4
}
func.func @column(%x: memref<2x3xi16>) -> memref<2xi16, strided<[3], offset: 1>> {
  %0 = memref.subview %x[0, 1] [2, 1] [1, 1] : memref<2x3xi16> to memref<2xi16, strided<[3], offset: 1>>
  return %0 : memref<2xi16, strided<[3], offset: 1>>
}
func.func @any_rank(%x: tensor<*xi16>) -> tensor<*xi16> { return %x : tensor<*xi16> }
END

awkward="a \$b;\".npy"
npy "$awkward" '<i2' False '2, 3' '\01\0\02\0\03\0\04\0\05\0\06\0'
npy big.npy '>i2' False '2, 3' '\0\01\0\02\0\03\0\04\0\05\0\06'
npy fortran.npy '<i2' True '2, 3' '\01\0\04\0\02\0\05\0\03\0\06\0'
printf '\223NUMPY\3\0\64\0\0\0%s\1\0\2\0\3\0\4\0\5\0\6\0' '{"shape":(2,3),"fortran_order":False,"descr":"<i2"} ' >three.npy
for input in "$awkward" big.npy fortran.npy three.npy; do
  expect 0 model.mlir --entry=double --input="$input"; has printed 'result 0: 2x3xi16 = [2, 4, 6, 8, 10, 12]'
done

expect 0 model.mlir --entry=double --input=big.npy --output="$awkward"
expect 0 model.mlir --entry=any_rank --input="$awkward"; has printed '2x3xi16 = [2, 4, 6, 8, 10, 12]'
expect 0 model.mlir --entry=column --input=big.npy; has printed '2xi16 = [2, 5]'

npy empty.npy '<i2' False '0, 3' ''
expect 0 model.mlir --entry=double --input=empty.npy; has printed '0x3xi16 = []'
npy long.npy '<i2' False '3, 3' '\01\0\02\0\03\0\04\0\0377\0377\06\0\07\0\010\0\011\0'
expect 0 model.mlir --entry=double --input=long.npy; has printed '[2, 4, 6, 8, ..., 12, 14, 16, 18], min -2, max 18, mean 8.66667'

npy bf16.npy '<V2' False '' '\0300\077'
npy true.npy '|b1' False '' '\01'
npy complex.npy '>c8' False '' '\077\0200\0\0\0300\0\0\0'
npy i4.npy '<V1' False '1,' '\0376'
expect 0 model.mlir --entry=scalars --input=bf16.npy --input=true.npy --input=complex.npy --input=i4.npy
has printed 'bf16 = 1.5'; has printed 'i1 = true'; has printed 'complex<f32> = 1-2j'; has printed 'i4 = -2'

expect 1 model.mlir --input=big.npy; has errors '--entry=NAME: double, scalars, column'
expect 1 model.mlir --entry=double; has errors 'none is for argument 0, a tensor<?x3xi16>'
expect 1 model.mlir --entry=double --input=big.npy --output=a --output=b; has errors "'b' is left over"
expect 1 model.mlir --entry=column --input=long.npy; has errors "needs int16[2, 3], but 'long.npy' holds int16[3, 3]"
npy half.npy '<f2' False '0, 3' ''
expect 1 model.mlir --entry=double --input=half.npy; has errors 'argument 0 of @double'; has errors 'float16[0, 3]'
npy short.npy '<i2' False '2, 3' '\01\0'
expect 1 model.mlir --entry=double --input=short.npy; has errors '2 bytes of data'
expect 1 model.mlir --entry=double --input=model.mlir; has errors 'not a .npy file'
expect 2 model.mlir --entry=double --input=big.npy --output=model.mlir; has errors 'would replace the input'

cat >words.mlir <<'END'
llvm.func @puts(!llvm.ptr) -> i32
llvm.func @main(%argc: i32, %argv: !llvm.ptr) -> i32 {
  %at = llvm.getelementptr %argv[2] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
  %word = llvm.load %at : !llvm.ptr -> !llvm.ptr
  %0 = llvm.call @puts(%word) : (!llvm.ptr) -> i32
  llvm.return %argc : i32
}
END
expect 4 words.mlir -- --help 'two words' -O0; has printed 'two words'
expect 2 words.mlir word; has errors 'only one input'
expect 2 words.mlir --entry=main -- word; has errors "after '--'"
