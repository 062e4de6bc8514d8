"""scf's loops and conditionals."""
from mlir.dialects import arith, func, scf
from mlir.extras import types as T
from mlir.ir import Context, InsertionPoint, Location, Module

with Context(), Location.unknown():
    module = Module.create()
    with InsertionPoint(module.body):
        @func.FuncOp.from_py_func(T.index(), T.f32())
        def iterate(n, x):
            zero, one = arith.ConstantOp.create_index(0), arith.ConstantOp.create_index(1)
            loop = scf.ForOp(zero, n, one, [x, zero])
            with InsertionPoint(loop.body):
                value, count = loop.inner_iter_args
                branch = scf.IfOp(arith.cmpi(0, loop.induction_variable, count), [T.f32()], hasElse=True)
                with InsertionPoint(branch.then_block):
                    scf.YieldOp([arith.negf(value)])
                with InsertionPoint(branch.else_block):
                    scf.YieldOp([value])
                scf.YieldOp([branch.result, arith.addi(count, one)])

            for i, total, result in scf.for_(0, 10, 2, iter_args=[loop.results[0]]):
                for j in scf.for_(i):
                    arith.muli(i, j)
                    scf.yield_([])
                scf.yield_([arith.addf(total, x)])

            halving = scf.WhileOp([T.index()], [loop.results[1]])
            before, after = halving.before.blocks.append(T.index()), halving.after.blocks.append(T.index())
            with InsertionPoint(before):
                scf.ConditionOp(arith.CmpIOp(arith.CmpIPredicate.sgt, before.arguments[0], one), before.arguments)
            with InsertionPoint(after):
                scf.YieldOp([arith.ShRUIOp(after.arguments[0], one)])
            return result, halving.result

print(module)
