"""irc_mlir.ir and the dialects."""
import contextlib
import gc
import importlib
import inspect
import io
import re
import threading
import unittest
import weakref
from pathlib import Path

import numpy as np

import irc_mlir
from irc_mlir import dialects, ir
from irc_mlir.dialects import arith, func, index, scf, stablehlo
from irc_mlir.passmanager import PassManager

FUNCTION = """
func.func @f(%x: i32) -> i32 {
  %c = arith.constant 0 : i32
  %y = arith.addi %x, %c : i32
  return %y : i32
}"""


class Scripts(unittest.TestCase):
    """Each script is written for MLIR's bindings, and the file beside it is what they gave."""

    def without_names(self, text):
        generic = ir.Module.parse(text, ir.Context()).operation.get_asm(print_generic_op_form=True)
        functions = []
        for function in generic.split('"func.func"'):
            numbers = {}
            functions.append(re.sub(r"%[\w-]+", lambda name: f"%{numbers.setdefault(name[0], len(numbers))}", function))
        return "".join(functions)

    def test_same_modules(self):
        scripts = sorted((Path(__file__).parent / "scripts").glob("*.py"))
        self.assertEqual(len(scripts), 10)
        for script in scripts:
            with self.subTest(script.name), contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(script.read_text().replace("from mlir", "from irc_mlir"), {})
                self.assertEqual(self.without_names(printed.getvalue()),
                                 self.without_names(script.with_suffix(".mlir").read_text()))


class Stack(unittest.TestCase):
    def test_empty(self):
        self.assertEqual((ir.Context.current, ir.Location.current), (None, None))
        self.assertRaises(ValueError, lambda: ir.InsertionPoint.current)
        self.assertRaisesRegex(RuntimeError, "requires a Context", ir.F32Type.get)
        with ir.Context():
            self.assertRaisesRegex(RuntimeError, "requires a Location", ir.Module.create)

    def test_a_frame_inherits_only_within_its_context(self):
        context = ir.Context()
        location = ir.Location.file("a.py", 1, 2, context)
        point = ir.InsertionPoint(ir.Module.create(location).body)
        with location, point:
            self.assertIs(ir.Context.current, context)
            with context:
                self.assertEqual((ir.Location.current, ir.InsertionPoint.current), (location, point))
            with ir.Context():
                self.assertIsNone(ir.Location.current)
                self.assertRaises(ValueError, lambda: ir.InsertionPoint.current)
                with point:
                    self.assertEqual((ir.Context.current, ir.Location.current), (context, None))
        self.assertIsNone(ir.Context.current)

    def test_unbalanced(self):
        with ir.Context() as context, ir.Location.unknown():
            self.assertRaisesRegex(RuntimeError, "Unbalanced Context", context.__exit__, None, None, None)

    def test_each_thread_has_its_own(self):
        seen = []
        with ir.Context():
            thread = threading.Thread(target=lambda: seen.append(ir.Context.current))
            thread.start()
            thread.join()
        self.assertEqual(seen, [None])


class WithModule(unittest.TestCase):
    def setUp(self):
        stack = contextlib.ExitStack()
        self.addCleanup(stack.close)
        stack.enter_context(ir.Location.file("model.py", 7, 3, ir.Context()))
        self.module = ir.Module.parse(FUNCTION)
        self.function = self.module.body.operations[0]
        self.x = self.function.arguments[0]
        self.constant, self.sum, self.end = self.function.entry_block


class Lifetimes(WithModule):
    def test_a_value_keeps_its_context_and_no_longer(self):
        value = ir.Module.parse(FUNCTION, ir.Context()).body.operations[0].arguments[0]
        context = weakref.ref(value.context)
        gc.collect()
        self.assertEqual(str(value.type), "i32")
        del value
        self.assertIsNone(context())

    def test_erased(self):
        block, result, operands = self.function.entry_block, self.sum.result, self.sum.operands
        point, other = ir.InsertionPoint(self.sum), func.FuncOp("g", ([], []), ip=ir.InsertionPoint(self.module.body))
        self.function.erase()
        uses = [self.function.erase, self.sum.clone, block.create_before, operands.__len__, lambda: str(self.sum),
                lambda: result.type, lambda: self.x.owner, lambda: index.constant(1, ip=point), lambda: self.sum.lhs,
                lambda: arith.addi(result, result), lambda: other.move_before(self.function)]
        for use in uses:
            self.assertRaisesRegex(RuntimeError, "invalidated", use)
        self.assertEqual(list(self.module.body), [other])

    def test_what_is_used_cannot_be_erased(self):
        self.assertRaisesRegex(ir.MLIRError, "while 'arith.addi' uses its result", self.constant.erase)
        self.assertRaisesRegex(ir.MLIRError, "outermost", self.module.operation.erase)
        self.assertRaisesRegex(ir.MLIRError, "into itself", self.function.move_before, self.sum)
        self.assertTrue(self.module.operation.verify())

    def test_passes_replace_the_ops(self):
        root = self.module.operation
        PassManager.parse("builtin.module(func.func(canonicalize), cse)").run(root)
        self.assertNotIn("addi", str(root))
        self.assertRaisesRegex(RuntimeError, "invalidated", lambda: self.sum.result)

    def test_edits_that_break_the_module_are_errors(self):
        self.constant.detach_from_parent()
        self.assertRaisesRegex(ir.MLIRError, "not in a region around it", irc_mlir.translate, self.module)
        self.assertIn('"arith.addi"(%x, <<UNKNOWN SSA VALUE>>)', str(self.module))

        ir.InsertionPoint(self.end).insert(self.constant)
        self.assertRaises(ir.MLIRError, self.module.operation.verify)
        self.constant.move_before(self.sum)
        self.assertEqual(str(self.sum), "%y = arith.addi %x, %c : i32")

        self.x.set_type(ir.F32Type.get())
        self.assertRaises(ir.MLIRError, irc_mlir.translate, self.module)

    def test_handles_of_the_wrong_kind_or_context(self):
        foreign = ir.IndexType.get(ir.Context())
        self.assertRaisesRegex(ValueError, "another Context", ir.FunctionType.get, [foreign], [])
        self.assertRaisesRegex(TypeError, "expected Value, but got int", arith.addi, self.x, 1)
        self.assertRaisesRegex(TypeError, "expected Type", ir.FunctionType.get, [self.x], [])
        self.assertRaisesRegex(TypeError, "expected Attribute", self.sum.attributes.__setitem__, "a", self.x.type)
        self.assertRaisesRegex(ValueError, "Cannot cast", ir.MemRefType, self.x.type)

    def test_a_moved_op_takes_its_location_and_resources(self):
        source = ir.Module.parse("""
            memref.global constant @w : memref<1xi32> = dense_resource<blob> loc("w"("weights.py":1:2))
            {-# dialect_resources: {builtin: {blob: "0x0400000007000000"}} #-}""")
        self.module.body.append(source.body.operations[0])
        self.assertEqual(str(self.module.body.operations[-1].location), 'loc("w"("weights.py":1:2))')
        self.assertIn("0x0400000007000000", str(self.module))


class Building(WithModule):
    def test_an_error_is_located_and_leaves_nothing(self):
        with ir.InsertionPoint(self.end), self.assertRaises(ir.MLIRError) as caught:
            index.add(self.x, self.x)
        self.assertEqual(caught.exception.location, ("model.py", 7, 3))
        self.assertEqual(len(self.function.entry_block.operations), 3)
        self.assertTrue(self.module.operation.verify())

    def test_locations(self):
        named = ir.Location.name("layer", ir.Location.current)
        callers = [ir.Location.unknown(), ir.Location.fused([ir.Location.name("a"), ir.Location.name("b")])]
        self.assertEqual(str(ir.Location.callsite(named, callers)),
                         'loc(callsite("layer"("model.py":7:3) at callsite(unknown at fused["a", "b"])))')
        op = index.ConstantOp(1, loc=named, ip=ir.InsertionPoint(self.end))
        self.assertEqual(op.location, named)
        self.assertTrue(op.get_asm(enable_debug_info=True).endswith(str(named)))

    def test_properties(self):
        compare = arith.CmpIOp("sge", self.x, self.constant)
        self.assertEqual((compare.predicate.value, compare.rhs), (arith.CmpIPredicate.sge, self.constant.result))
        compare.predicate = arith.CmpIPredicate.ne
        compare.attributes["predicate"] = compare.attributes["predicate"]
        self.assertEqual(compare.predicate.value, 1)

        loop = scf.ForOp(self.x, self.x, self.x, [self.constant, compare])
        self.assertEqual((list(loop.initArgs), loop.unsignedCmp), ([self.constant.result, compare.result], False))
        self.assertEqual([str(type) for type in loop.results_.types], ["i32", "i1"])

    def test_wrong_arguments(self):
        self.assertRaisesRegex(TypeError, r"takes \(lhs, rhs, \*, results=None, loc=None, ip=None\)", index.add, self.x)
        self.assertRaisesRegex(TypeError, "unexpected keyword argument 'left'", index.AddOp, left=self.x)
        self.assertRaisesRegex(ir.MLIRError, "one of eq, ne", arith.cmpi, "less", self.x, self.x)

    def test_every_dialect_has_its_module(self):
        for name in dir(dialects):
            module = importlib.import_module(f"irc_mlir.dialects.{name}")
            classes = [each for _, each in inspect.getmembers(module) if hasattr(each, "OPERATION_NAME")]
            self.assertEqual(len(classes), len(dialects.op_names()[classes[0].OPERATION_NAME.split(".")[0]]), name)
        self.assertRaises(ImportError, importlib.import_module, "irc_mlir.dialects.spirv")
        self.assertEqual(str(inspect.signature(index.CastSOp)), "(output, input, *, loc=None, ip=None)")

    def test_a_built_model_runs(self):
        module, weights = ir.Module.create(), np.float32([[1, 2], [3, 4], [5, 6]])
        with ir.InsertionPoint(module.body):
            @func.func(ir.RankedTensorType.get([2, 2], ir.F32Type.get()))
            def main(x):
                right = stablehlo.transpose(stablehlo.constant(ir.DenseElementsAttr.get(weights)), [1, 0])
                dims = stablehlo.DotDimensionNumbers.get([], [], [1], [0])
                product = stablehlo.dot_general(right.type, x, right, dims)
                joined = stablehlo.concatenate([product, stablehlo.slice(right, [1, 0], [2, 3], [1, 1])], 0)
                greater = stablehlo.compare(product, right, stablehlo.ComparisonDirectionAttr.get("GT"))
                return stablehlo.negate(joined), greater

        x = np.float32([[1, 1], [0, -1]])
        joined, greater = irc_mlir.compile(module, cflags="-O0")(x)
        np.testing.assert_array_equal(joined, -np.vstack([x @ weights.T, weights.T[1:]]))
        np.testing.assert_array_equal(greater, x @ weights.T > weights.T)


class Attributes(WithModule):
    def test_values_come_back(self):
        for type, value in ("ui64", 2**64 - 1), ("i64", -2**63), ("si128", -2**100), ("index", 2**40), ("ui8", 255):
            self.assertEqual(ir.IntegerAttr.get(ir.Type.parse(type), value).value, value)
        self.assertEqual(ir.StringAttr.get(b"a\0\xff").value_bytes, b"a\0\xff")
        self.assertEqual(ir.Attribute.parse("strided<[?, -2], offset: 3>").strides, [-2**63, -2])
        self.assertRaises(OverflowError, ir.DenseI64ArrayAttr.get, [2**64])
        self.assertRaises(ir.MLIRError, ir.IntegerAttr.get, ir.Type.parse("i8"), 256)

    def test_dense_elements(self):
        whole = np.arange(6).reshape(2, 3)
        for array in whole.T, whole.astype(">f2"), whole > 2, whole * 1j, np.ones((2, 2)), np.float32(1), whole[:0]:
            np.testing.assert_array_equal(np.array(ir.DenseElementsAttr.get(array)), array)
        self.assertIsInstance(ir.Attribute.parse("dense<1.0> : tensor<2xf32>"), ir.DenseFPElementsAttr)

    def test_bytes_are_not_taken_for_another_type(self):
        self.assertRaises(ValueError, arith.constant, ir.Type.parse("tensor<2xf32>"), np.float64([1]))
        self.assertRaises(ValueError, arith.constant, ir.Type.parse("tensor<2xf32>"), np.int32([1, 2]))
