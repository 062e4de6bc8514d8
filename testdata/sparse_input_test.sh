#!/bin/sh
# sparse_input_test.sh IRC
# Sparse tensors from outside the program: files as people save them, and files and arrays that are malformed.
set -eu
irc=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cat >module.mlir <<'END'
#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 32}>
#Narrow = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed), posWidth = 8, crdWidth = 8}>
func.func @copy_complex(%from: !llvm.ptr, %to: !llvm.ptr) {
  %a = sparse_tensor.new %from : !llvm.ptr to tensor<?x?xcomplex<f64>, #CSR>
  sparse_tensor.out %a, %to : tensor<?x?xcomplex<f64>, #CSR>, !llvm.ptr
  return
}
func.func @copy_bytes(%from: !llvm.ptr, %to: !llvm.ptr) {
  %a = sparse_tensor.new %from : !llvm.ptr to tensor<2x?xi8, #Narrow>
  sparse_tensor.out %a, %to : tensor<2x?xi8, #Narrow>, !llvm.ptr
  return
}
func.func @entries(%a: tensor<2x3xi32, #CSR>) -> index {
  %count = sparse_tensor.number_of_entries %a : tensor<2x3xi32, #CSR>
  return %count : index
}
func.func @insert_two(%i: index, %j: index, %k: index, %l: index) -> index {
  %one = arith.constant 1 : i32
  %empty = tensor.empty() : tensor<2x3xi32, #CSR>
  %first = tensor.insert %one into %empty[%i, %j] : tensor<2x3xi32, #CSR>
  %second = tensor.insert %one into %first[%k, %l] : tensor<2x3xi32, #CSR>
  %a = sparse_tensor.load %second hasInserts : tensor<2x3xi32, #CSR>
  %count = sparse_tensor.number_of_entries %a : tensor<2x3xi32, #CSR>
  return %count : index
}
END

cat >host.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "module.h"

void stop(const char *message) {
  puts(message);
  fflush(stdout);
  _Exit(0);
}

/* Each array has just its own room, so that the sanitizer sees a read past it. */
static irc_memref1_i32 array(const char *digits) {
  const irc_index length = (irc_index)strlen(digits);
  int32_t *items = malloc((size_t)length * sizeof *items);
  for (irc_index i = 0; i < length; i++) items[i] = digits[i] == '-' ? -1 : digits[i] - '0';
  return (irc_memref1_i32){items, items, 0, {length}, {1}};
}

int main(int count, char **words) {
  char standard_output[] = "";
  if (count == 3) (*words[1] == 'c' ? copy_complex : copy_bytes)(words[2], standard_output);
  if (count == 5) printf("%d\n", (int)insert_two(atoi(words[1]), atoi(words[2]), atoi(words[3]), atoi(words[4])));
  if (count == 4) {
    irc_memref1_i32 arrays[] = {array(words[1]), array(words[2]), array(words[3])};
    printf("%d\n", (int)_mlir_ciface_entries(&arrays[0], &arrays[1], &arrays[2]));
    for (int i = 0; i < 3; i++) free(arrays[i].allocated);
  }
  return 0;
}
END

"$irc" module.mlir --single-file --header module.h -o module.c
"${CC:-cc}" -std=c99 -pedantic -Wall -Wextra -Werror -fsanitize=address,undefined -fno-sanitize-recover=all \
  -DIRC_FAIL=stop module.c host.c -o program -lm

# expect TEXT ARGUMENT...: the program prints TEXT, with `|` for each line's end.
expect() {
  wanted=$1
  shift
  ./program "$@" >printed
  got=$(sed '/^# extended FROSTT format$/d' printed | tr '\n' '|')
  [ "$got" = "$wanted|" ] || {
    echo "$*: expected '$wanted', but got '$got'"
    exit 1
  }
}

# reads complex|bytes CONTENTS TEXT
reads() {
  printf '%b' "$2" >file
  expect "$3" "$1" file
}

banner='%%MatrixMarket matrix coordinate'
matrix='2 2|2 3|1 3 5|2 1 -7'
reads bytes "$banner integer general\n2 3 2\n1 3 5\n2 1 -7\n" "$matrix"
reads bytes "\0357\0273\0277$banner real general\r\n% A comment.\r\n\r\n 2 3 2\r\n2\t1\t-7.0e0 \r\n\r\n1 3 +5" "$matrix"
reads bytes '\n%%MATRIXMARKET Matrix Coordinate INTEGER General\r2 3 3\r1 3 2\r2 1 -7 % Here too.\r1 3 3\r\r' "$matrix"
reads bytes '# A comment.\n2 2\n2 3\n1 3 5\n2 1 -7\n' "$matrix"
reads bytes '1 3 5\n2 1 -7\n' "$matrix"
reads bytes "$banner pattern general\n2 3 1\n2 2\n" '2 1|2 3|2 2 1'
reads bytes "$banner real general\n2 3 0\n" '2 0|2 3'
reads bytes '%%MatrixMarket matrix array integer general\n2 2\n1\n2\n3\n4\n' '2 4|2 2|1 1 1|1 2 3|2 1 2|2 2 4'
reads bytes '%%MatrixMarket matrix array integer symmetric\n2 2\n1\n2\n3\n' '2 3|2 2|1 1 1|2 1 2|2 2 3'
reads complex "$banner complex hermitian\n2 2 1\n2 1 0.1 0.30000000000000004\n" '2 1|2 2|2 1 0.1 0.30000000000000004'
reads complex "$banner real symmetric\n2 2 1\n2 1 1.5\n" '2 1|2 2|2 1 1.5 0'
reads complex '2 1\n2 2\n2 1 1 -1\n' '2 1|2 2|2 1 1 -1'

general="$banner real general"
reads bytes '' 'irc: file:1: the file has no header and no entries'
reads bytes '\0377\0376%\0%\0' 'irc: file: it is compressed, or is in UTF-16; save it as plain text'
reads bytes '% No banner.\n2 3 1\n1 1 1\n' "irc: file:1: expected '%%MatrixMarket matrix', with plain spaces"
reads bytes "$general\n2 3 2\n1 1 1" 'irc: file:3: there are fewer entries than the header says'
reads bytes "$general\n2 3 1\n1 1 1\n2 2 2\n" 'irc: file:4: there are more entries than the header says'
reads bytes "$general\n2 3 1\n0 1 1\n" 'irc: file:3: a coordinate is 0, but they count from 1'
reads bytes "$general\n2 3 1\n1 4 1\n" 'irc: file:3: a coordinate is past the size of its dimension'
reads bytes "$general\n2 3 1\n1 1\n" 'irc: file:3: the line has too few numbers'
reads bytes "$general\n2 3 1\n1 1 1 1\n" 'irc: file:3: the line has too many numbers'
reads bytes "$general\n2 3 1\n1 1 1,5\n" 'irc: file:3: expected a number'
reads bytes "$general\n2 3 1\n1 1 1.5\n" 'irc: file:3: expected a whole number'
reads bytes "$general\n2 3 1\n1 1 256\n" "irc: file:3: the number does not fit the tensor's elements"
reads bytes "$general\n3 3 0\n" "irc: file: its sizes are not those of the tensor's type"
reads bytes "$general\n2 257 1\n1 257 1\n" 'irc: sparse tensor: a coordinate does not fit in crdWidth'
reads bytes "$general\n2 256 256\n$(seq -f '1 %g 1' 256)" 'irc: sparse tensor: a position does not fit in posWidth'
reads bytes "$banner complex general\n" "irc: file:1: its values are complex, but the tensor's elements are not"
expect 'irc: missing: No such file or directory' bytes missing

# Positions, coordinates and values, one digit each.
fault='irc: sparse tensor: level 1 has'
expect 3 023 021 111
expect 1 011 299 111
expect "$fault too few positions" 02 02 11
expect "$fault a first position that is not 0" 123 021 111
expect "$fault positions that decrease" 032 012 111
expect "$fault too few coordinates" 02- 021 111
expect "$fault a coordinate outside the tensor" 023 031 111
expect "$fault a coordinate outside the tensor" 023 02- 111
expect "$fault coordinates that are out of order, or repeated" 023 201 111
expect "$fault coordinates that are out of order, or repeated" 023 221 111
expect 'irc: sparse tensor: it has too few values' 023 021 11

expect 2 0 2 1 0
expect 1 1 1 1 1
expect 'irc: sparse tensor: an entry is inserted outside it' 0 0 2 0
expect 'irc: sparse tensor: its entries were not inserted in the order of its levels' 1 0 0 2
expect "$fault coordinates that are out of order, or repeated" 0 2 0 1
