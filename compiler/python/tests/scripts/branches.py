"""Blocks, made out of order, and the branches between them."""
import numpy as np
from mlir.dialects import arith, cf, func
from mlir.ir import Block, Context, DenseElementsAttr, InsertionPoint, IntegerType, Location, Module, VectorType

with Context(), Location.unknown() as here:
    i1, i32 = IntegerType.get_signless(1), IntegerType.get_signless(32)
    module = Module.create()
    function = func.FuncOp("choose", ([i1, i32], [i32]), ip=InsertionPoint(module.body))
    entry = Block.create_at_start(function.body, [i1, i32])
    last = entry.create_after(i32)
    middle = last.create_before()
    middle.add_argument(i32, here)
    other = function.body.blocks.append()

    flag, x = entry.arguments
    with InsertionPoint(entry):
        cf.AssertOp(flag, 'a "quoted" message')
        branch = cf.CondBranchOp(flag, [x], [], middle, other)
        assert list(branch.trueDestOperands) == [x] and branch.successors[1] == other
    with InsertionPoint(middle):
        cases = DenseElementsAttr.get(np.int32([1, 5]), type=VectorType.get([2], i32))
        cf.SwitchOp(x, [], [x, middle.arguments[0]], [1, 1], other, [last, middle], case_values=cases)
    with InsertionPoint(other):
        cf.BranchOp([arith.constant(i32, 9)], last)
    func.ReturnOp(last.arguments, ip=InsertionPoint(last))

print(module)
