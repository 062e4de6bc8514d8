"""Calls of compiled functions. Most share one module, since each build runs the C compiler."""
import array
import ctypes
import gc
import resource
import sys
import threading
import time
import unittest
import weakref

import numpy as np
from numpy.testing import assert_array_equal

import irc_mlir

MODULE = """
func.func @twice(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %r = arith.addf %x, %x : tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}
func.func @scalars(%i: i8, %u: ui16, %f: f32, %h: f16, %b: i1, %z: complex<f64>, %n: index)
    -> (i8, ui16, f32, f16, i1, complex<f64>, index) {
  %half = arith.addf %h, %h : f16
  %conjugate = complex.conj %z : complex<f64>
  return %i, %u, %f, %half, %b, %conjugate, %n : i8, ui16, f32, f16, i1, complex<f64>, index
}
func.func @widen(%b: tensor<3xi1>, %h: tensor<3xbf16>, %n: tensor<3xi4>)
    -> (tensor<3xi32>, tensor<3xf32>, tensor<3xi32>) {
  %0 = arith.extui %b : tensor<3xi1> to tensor<3xi32>
  %1 = arith.extf %h : tensor<3xbf16> to tensor<3xf32>
  %2 = arith.extui %n : tensor<3xi4> to tensor<3xi32>
  return %0, %1, %2 : tensor<3xi32>, tensor<3xf32>, tensor<3xi32>
}
func.func @store(%m: memref<?xi32>, %value: i32) {
  %c1 = arith.constant 1 : index
  memref.store %value, %m[%c1] : memref<?xi32>
  return
}
func.func @first(%m: memref<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %r = memref.load %m[%c0] : memref<?xi32>
  return %r : i32
}
func.func @any_view(%m: memref<?xi32, strided<[?], offset: ?>>) -> memref<?xi32, strided<[?], offset: ?>> {
  return %m : memref<?xi32, strided<[?], offset: ?>>
}
func.func @columns(%m: memref<2x3xi32, strided<[1, 4], offset: 5>>) -> i32 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = memref.load %m[%c1, %c2] : memref<2x3xi32, strided<[1, 4], offset: 5>>
  memref.store %r, %m[%c1, %c1] : memref<2x3xi32, strided<[1, 4], offset: 5>>
  return %r : i32
}
func.func @unranked(%m: memref<*xi32>) -> (memref<*xi32>, index) {
  %rank = memref.rank %m : memref<*xi32>
  return %m, %rank : memref<*xi32>, index
}
memref.global "private" constant @table : memref<2xi32> = dense<[7, 8]>
func.func @views() -> (memref<2xi32>, memref<2xi32>, memref<2xi32>) {
  %table = memref.get_global @table : memref<2xi32>
  %new = memref.alloc() : memref<2xi32>
  memref.copy %table, %new : memref<2xi32> to memref<2xi32>
  return %table, %new, %new : memref<2xi32>, memref<2xi32>, memref<2xi32>
}
func.func @frees_argument(%m: memref<?xi32>) {
  memref.dealloc %m : memref<?xi32>
  return
}
func.func @clears_then_reads(%m: memref<2xi32>, %t: tensor<2xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  memref.store %zero, %m[%c0] : memref<2xi32>
  %r = tensor.extract %t[%c0] : tensor<2xi32>
  return %r : i32
}
func.func @allocates(%count: index, %bytes: index, %succeeds: i1) -> memref<?xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.alloc(%bytes) : memref<?xi8>
  %last = scf.for %i = %c0 to %count step %c1 iter_args(%old = %first) -> memref<?xi8> {
    %new = memref.alloc(%bytes) : memref<?xi8>
    memref.copy %old, %new : memref<?xi8> to memref<?xi8>
    %odd = arith.index_cast %i : index to i1
    scf.if %odd { memref.dealloc %old : memref<?xi8> }
    scf.yield %new : memref<?xi8>
  }
  cf.assert %succeeds, "it was told to fail"
  return %last : memref<?xi8>
}
func.func @waits_for(%flags: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %old = memref.atomic_rmw assign %one, %flags[%c0] : (i32, memref<2xi32>) -> i32
  scf.while : () -> () {
    %flag = memref.atomic_rmw ori %zero, %flags[%c1] : (i32, memref<2xi32>) -> i32
    %waits = arith.cmpi eq, %flag, %zero : i32
    scf.condition(%waits)
  } do {
    scf.yield
  }
  return
}
func.func @update(%cache: tensor<4xf32> {tf.aliasing_output = 0 : i32}, %source: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = tensor.extract %source[%c1] : tensor<4xf32>
  %once = tensor.insert %a into %cache[%c0] : tensor<4xf32>
  %b = tensor.extract %source[%c0] : tensor<4xf32>
  %twice = tensor.insert %b into %once[%c1] : tensor<4xf32>
  return %twice : tensor<4xf32>
}
func.func @takes_vector(%v: vector<4xf32>) { return }
func.func @takes_wide(%v: i128) { return }
func.func private @hidden() { return }
"""


def setUpModule():
    global program
    program = irc_mlir.compile(MODULE, cflags="-O0", in_place=True)


def heap_in_use():
    class Statistics(ctypes.Structure):
        _fields_ = [("fields", ctypes.c_size_t * 10)]

    statistics = ctypes.CFUNCTYPE(Statistics)(("mallinfo2", ctypes.CDLL(None)))().fields
    mapped, allocated = statistics[4], statistics[7]
    return mapped + allocated


class Tensors(unittest.TestCase):
    x = np.arange(8, dtype=np.float32).reshape(4, 2)

    def test_any_size(self):
        for rows in 4, 1, 0:
            assert_array_equal(program.twice(self.x[:rows]), 2 * self.x[:rows], strict=True)

    def test_any_layout(self):
        misaligned = np.zeros(33, np.uint8)[1:].view(np.float32).reshape(4, 2)
        misaligned[...] = self.x
        layouts = [self.x[::2], self.x[::-1], np.asfortranarray(self.x), self.x.astype(">f4"), misaligned,
                   np.broadcast_to(self.x[0], (3, 2)), np.frombuffer(self.x.tobytes(), np.float32).reshape(4, 2),
                   np.ma.array(self.x), memoryview(self.x), (ctypes.c_float * 2 * 3)((1, 2)), [[1, 2.5]]]
        for given in layouts:
            assert_array_equal(program.twice(given), 2 * np.asarray(given))

    def test_wrong_arguments(self):
        with self.assertRaisesRegex(TypeError, r"argument 0 of @twice \(x\) must be tensor<\?x2xf32>.* is float64"):
            program.twice(self.x.astype(float))
        for shape in (2, 4), (8,), (4, 2, 1):
            with self.assertRaisesRegex(ValueError, "but has the shape"):
                program.twice(self.x.reshape(shape))
        for given in None, "text", self.x.view(np.int32), self.x.view("V4"):
            self.assertRaises(TypeError, program.twice, given)
        self.assertRaisesRegex(TypeError, "takes 1 arguments, but got 0", program.twice)
        self.assertRaisesRegex(TypeError, "takes 1 arguments, but got 2", program.twice, self.x, self.x)

    def test_keywords(self):
        assert_array_equal(program.twice(x=self.x), 2 * self.x)
        self.assertRaisesRegex(TypeError, "repeated argument 'x'", program.twice, self.x, x=self.x)

    def test_narrow_elements(self):
        flags = np.uint8([0, 1, 2]).view(bool)
        halves = np.uint16([0x3F80, 0x4000, 0xC040]).view("V2")
        results = program.widen(flags, halves, np.uint8([1, 15, 0xF2]).view("V1"))
        self.assertEqual([each.tolist() for each in results], [[0, 1, 1], [1, 2, -3], [1, 15, 2]])

    def test_arguments_are_let_go(self):
        for given in self.x, self.x[::2], self.x.astype(float):
            before = sys.getrefcount(given)
            try:
                program.twice(given)
            except TypeError:
                pass
            self.assertEqual(sys.getrefcount(given), before)


class Scalars(unittest.TestCase):
    def test_round_trip(self):
        results = program.scalars(-3, 65535, 0.1, np.float16(1.5), True, 1 + 2j, 2**40)
        self.assertEqual(results, (-3, 65535, np.float32(0.1), 3, True, 1 - 2j, 2**40))
        self.assertEqual([type(each) for each in results],
                         [np.int8, np.uint16, np.float32, np.float16, np.bool_, np.complex128, np.intp])

    def test_signless_takes_either_sign(self):
        for given in 255, np.uint8(255):
            self.assertEqual(program.scalars(given, 0, 0, 0, False, 0, 0)[0], -1)

    def test_nothing_is_lost(self):
        for i, u in (256, 0), (-129, 0), (0, -1):
            self.assertRaises(OverflowError, program.scalars, i, u, 0, 0, False, 0, 0)
        self.assertRaises(TypeError, program.scalars, 0.5, 0, 0, 0, False, 0, 0)


class Memrefs(unittest.TestCase):
    def test_writes_reach_the_caller(self):
        dense = [np.zeros(3, dtype) for dtype in ("i4", ">i4", "u4")]
        for given in *dense, np.zeros(6, "i4")[::2], array.array("i", [0] * 3):
            self.assertIsNone(program.store(given, 5))
            self.assertEqual(list(given), [0, 5, 0])

    def test_read_only(self):
        frozen = np.frombuffer(np.int32([4, 0]).tobytes(), np.int32)
        self.assertEqual(program.first(frozen), 4)
        self.assertEqual(program.first([4, 0]), 4)
        for given in frozen, [4, 0]:
            self.assertRaisesRegex(ValueError, "must therefore be a writable array", program.store, given, 5)
        self.assertEqual(frozen[1], 0)

    def test_view_of_an_argument_keeps_it_alive(self):
        whole = np.arange(6, dtype=np.int32)
        view, alive = program.any_view(whole[::-2]), weakref.ref(whole)
        self.assertTrue(np.shares_memory(view, whole))
        del whole
        self.assertEqual(view.tolist(), [5, 3, 1])
        self.assertIsNotNone(alive())

    def test_static_layout(self):
        for given in np.arange(12, dtype=np.int32).reshape(3, 4).T[:2], np.int32([[0, 4, 8], [1, 5, 9]]):
            self.assertEqual(program.columns(given), 9)
            self.assertEqual(given.tolist(), [[0, 4, 8], [1, 9, 9]])

    def test_any_rank(self):
        for shape in (), (2, 3, 1):
            given = np.ones(shape, np.int32)
            result, rank = program.unranked(given)
            self.assertEqual((result.shape, rank), (shape, len(shape)))

    def test_results_that_share_or_borrow(self):
        table, one, other = program.views()
        table[0], one[0] = 1, 2
        del one
        self.assertEqual((other.tolist(), program.views()[0].tolist()), ([2, 8], [7, 8]))

    def test_an_argument_is_never_freed(self):
        given = np.int32([1, 2, 3])
        program.frees_argument(given)
        self.assertEqual(given.tolist(), [1, 2, 3])

    def test_a_tensor_keeps_its_value(self):
        given = np.int32([7, 8])
        self.assertEqual(program.clears_then_reads(given, given), 7)
        self.assertEqual(given[0], 0)


class Donation(unittest.TestCase):
    def test_in_place(self):
        cache = np.zeros(4, np.float32)
        result = program.update(cache, np.float32([1, 2, 3, 4]))
        self.assertEqual((cache.tolist(), result.ctypes.data), ([2, 1, 0, 0], cache.ctypes.data))

    def test_read_only_is_copied(self):
        cache = np.broadcast_to(np.float32(0), 4)
        self.assertEqual(program.update(cache, np.float32([1, 2, 3, 4])).tolist(), [2, 1, 0, 0])
        self.assertEqual(cache[0], 0)

    def test_overlap(self):
        both = np.float32([1, 2, 3, 4])
        self.assertEqual(program.update(both, both).tolist(), [2, 1, 3, 4])


class Failures(unittest.TestCase):
    def test_assertion(self):
        with self.assertRaisesRegex(irc_mlir.ExecutionError, "it was told to fail"):
            program.allocates(1, 1, False)
        self.assertEqual(program.allocates(1, 3, True).shape, (3,))

    def test_allocation(self):
        self.assertRaises(MemoryError, program.allocates, 1, 2**60, True)
        self.assertRaisesRegex(irc_mlir.ExecutionError, "negative", program.allocates, 1, -1, True)

    def test_nothing_leaks(self):
        gc.collect()
        before = heap_in_use()
        for _ in range(20):
            self.assertRaises(irc_mlir.ExecutionError, program.allocates, 300, 20000, False)
            program.allocates(300, 20000, True)
        self.assertLess(heap_in_use() - before, 200000)

    def test_large_blocks_are_reused(self):
        for _ in range(2):
            program.allocates(1, 40 << 20, True)
        before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
        program.allocates(1, 40 << 20, True)
        self.assertLess(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before, 10)

    def test_on_openmp_threads(self):
        threaded = irc_mlir.compile("""
            func.func @main(%sizes: memref<?xindex>) {
              %c0 = arith.constant 0 : index
              %c1 = arith.constant 1 : index
              %n = memref.dim %sizes, %c0 : memref<?xindex>
              scf.parallel (%i) = (%c0) to (%n) step (%c1) {
                %size = memref.load %sizes[%i] : memref<?xindex>
                %buffer = memref.alloc(%size) : memref<?xindex>
                memref.store %i, %buffer[%c0] : memref<?xindex>
                %value = memref.load %buffer[%c0] : memref<?xindex>
                memref.store %value, %sizes[%i] : memref<?xindex>
                memref.dealloc %buffer : memref<?xindex>
              }
              return
            }""", cflags="-O0", opt_level=0, threads=True)
        ctypes.CDLL("libgomp.so.1").omp_set_num_threads(3)
        for position in 0, -1:
            sizes = np.full(30000, 2, np.intp)
            sizes[position] = 2**55
            self.assertRaises(irc_mlir.OutOfMemoryError, threaded, sizes)
            self.assertEqual(sizes[15000], 15000, "another thread should have done its share")

    def test_omp_ops_get_no_threads(self):
        module = "func.func @main() { omp.parallel { omp.barrier omp.terminator } return }"
        self.assertRaisesRegex(ValueError, "omp dialect", irc_mlir.compile, module, threads=True)

    def test_tasks_of_a_failed_call_never_resume(self):
        tasks = irc_mlir.compile("""
            func.func @main(%m: memref<i1>, %succeeds: i1) {
              %token = async.execute {
                memref.store %succeeds, %m[] : memref<i1>
                async.yield
              }
              cf.assert %succeeds, "it was told to fail"
              async.await %token : !async.token
              return
            }""", cflags="-O0")
        flag = np.array(False)
        tasks(flag, True)
        self.assertTrue(flag)
        self.assertRaisesRegex(irc_mlir.ExecutionError, "told to fail", tasks, flag, False)
        self.assertRaisesRegex(irc_mlir.ExecutionError, "compile the module again", tasks, flag, True)


class Threads(unittest.TestCase):
    def test_the_gil_is_released(self):
        flags = np.zeros(2, np.int32)
        caller = threading.Thread(target=program.waits_for, args=[flags])
        caller.start()
        while not flags[0]:
            time.sleep(0.001)
        self.assertRaises(irc_mlir.ExecutionError, program.allocates, 1, 1, False)
        flags[1] = 1
        caller.join()

    def test_state_is_per_program_and_calls_take_turns(self):
        counter = """
            memref.global "private" @total : memref<i64> = dense<0>
            func.func @add(%n: index) -> i64 {
              %total = memref.get_global @total : memref<i64>
              %one = arith.constant 1 : i64
              affine.for %i = 0 to %n {
                %old = memref.load %total[] : memref<i64>
                %new = arith.addi %old, %one : i64
                memref.store %new, %total[] : memref<i64>
              }
              %r = memref.load %total[] : memref<i64>
              return %r : i64
            }"""
        one, other = (irc_mlir.compile(counter, cflags="-O0", opt_level=0) for _ in range(2))
        callers = [threading.Thread(target=one, args=[5000000]) for _ in range(3)]
        for caller in callers:
            caller.start()
        for caller in callers:
            caller.join()
        self.assertEqual((one(0), other(1)), (15000000, 1))


class Functions(unittest.TestCase):
    def test_only_public_functions_on_data(self):
        self.assertIn("twice", list(program))
        self.assertRaises(KeyError, program.__getitem__, "hidden")
        self.assertRaises(AttributeError, getattr, program, "takes_vector")
        self.assertRaisesRegex(TypeError, "NumPy has no type for i128", program.__getitem__, "takes_wide")
        self.assertRaisesRegex(TypeError, "has no @main", program)

    def test_a_result_and_a_function_outlive_their_program(self):
        function = irc_mlir.compile(MODULE, cflags="-O0", in_place=True, entry="views")["views"]
        gc.collect()
        results = function()
        del function
        gc.collect()
        self.assertEqual([each.tolist() for each in results], [[7, 8]] * 3)
