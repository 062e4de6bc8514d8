#!/bin/sh
# command_test.sh IRC
# Exit statuses, and what happens to files.
set -eu
irc=$PWD/$1
cd "$(mktemp -d)"

fail() { echo "FAILED: $*"; cat errors; exit 1; }
# expect STATUS ARGUMENT...
expect() {
  wanted=$1 status=0
  shift
  "$irc" "$@" >printed 2>errors || status=$?
  [ "$status" -eq "$wanted" ] || fail "irc $* gave $status, not $wanted"
}
has() { grep -q -- "$2" "$1" || fail "$1 lacks '$2'"; }

awkward="a \$b;.mlir"
cat >"$awkward" <<'END'
func.func @main() -> i32 {
  vector.print str "hello\n"
  %0 = arith.constant 7 : i32
  return %0 : i32
}
END
cp "$awkward" good.mlir
echo 'func.func @' >bad.mlir

expect 0 --help; has printed canonicalize
expect 0 --version; has printed '^irc [0-9]'
expect 2
expect 2 good.mlir --no-such-option
expect 2 good.mlir --passes=nothing; has errors "no pass 'nothing'"
expect 2 good.mlir --index-bits=16
expect 2 good.mlir bad.mlir
expect 2 good.mlir --split=2; has errors 'needs -o'
expect 2 good.mlir --split=0 -o out.c
expect 2 good.mlir --prefix=a-b
expect 2 good.mlir --split=2 --weights=out.1.c -o out.c; has errors 'same name'
expect 1 missing.mlir; has errors 'cannot read'
expect 1 .; has errors 'directory'

expect 7 run "$awkward"; has printed hello
expect 7 run --arena good.mlir; has printed hello
expect 1 run /dev/null; has errors 'no function @main'
echo 'func.func @main() { %0 = arith.constant false cf.assert %0, "it broke" return }' >asserts.mlir
expect 134 run asserts.mlir; has errors 'it broke'
echo 'func.func private @raise(i32) -> i32 func.func @main() { %0 = arith.constant 11 : i32 call @raise(%0) : (i32) -> i32 return }' >dies.mlir
expect 139 run dies.mlir; has errors 'Segmentation fault'

expect 0 - <good.mlir; has printed 'int main'
expect 0 good.mlir --emit=mlir --generic; has printed '"vector.print"()'
expect 0 good.mlir --print-after=lower-io --time-passes; has errors 'low.call'; has errors 'ms  parse'

# Two modules do not share a private global that has no initial value.
cat >counter.mlir <<'END'
memref.global "private" @count : memref<i32>
func.func @NAME(%step: i32) -> i32 {
  %count = memref.get_global @count : memref<i32>
  %old = memref.atomic_rmw addi %step, %count[] : (i32, memref<i32>) -> i32
  return %old : i32
}
END
sed s/NAME/first/ counter.mlir >first.mlir; expect 0 first.mlir --runtime . -o first.c
sed s/NAME/second/ counter.mlir >second.mlir; expect 0 second.mlir --split=2 -o second.c
echo 'int first(int), second(int); int main(void) { first(1); second(2); return first(0) != 1 || second(0) != 2; }' >two.c
"${CC:-cc}" -O2 first.c second.c second.1.c two.c -o two
./two || fail 'two modules share a private global'
! "${CC:-cc}" -std=c99 -U__ATOMIC_ACQ_REL -c first.c 2>errors || fail 'atomics were dropped'; has errors IRC_SINGLE_THREAD
"${CC:-cc}" -std=c99 -U__ATOMIC_ACQ_REL -DIRC_SINGLE_THREAD -c first.c

# On bare metal, tasks need the host's word that there is one thread.
cat >task.mlir <<'END'
func.func @start() -> !async.token {
  %token = async.execute { async.yield }
  return %token : !async.token
}
END
expect 0 task.mlir --single-file -o task.c
bare_metal() { "${CC:-cc}" -std=c99 -U__unix__ -U__linux__ -U__APPLE__ "$@"; }
! bare_metal -c task.c 2>errors || fail 'threads share their tasks'; has errors IRC_SINGLE_THREAD
bare_metal -DIRC_SINGLE_THREAD -c task.c
bare_metal -DIRC_THREAD_LOCAL=__thread -c task.c

echo kept >out.c
expect 1 bad.mlir -o out.c; has errors '^bad.mlir:1:12: error:'; has out.c kept
expect 1 good.mlir -o out.c --header missing/out.h; has out.c kept
expect 1 good.mlir -o out.c --header ./out.c; has errors 'same file'; has out.c kept
echo kept >irc_rt.h
expect 1 bad.mlir --runtime .; has irc_rt.h kept
chmod a-w out.c
[ -w out.c ] || { expect 1 good.mlir -o out.c; has errors 'cannot write'; has out.c kept; }
chmod u+w out.c
! "$irc" --version >/dev/full 2>errors || fail 'a full disk went unnoticed'
expect 1 good.mlir -o /dev/full; has errors 'cannot write'
(ulimit -f 1; expect 1 good.mlir --single-file -o out.c); has errors 'cannot write'; has out.c kept
expect 2 good.mlir -o ./good.mlir; has errors 'would replace the input'; has good.mlir func.func
echo kept >build.log
"$irc" good.mlir -o /dev/stdout >>build.log; has build.log kept; has build.log 'int main'
ln -s out.c link.c
expect 0 good.mlir -o link.c; has out.c 'int main'
[ -z "$(find . -name '*.tmp')" ] || fail "a temporary file was left"
