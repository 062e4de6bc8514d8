"""Affine expressions, maps and loops."""
from mlir.dialects import affine, arith, func
from mlir.extras import types as T
from mlir.ir import (AffineConstantExpr, AffineDimExpr, AffineExpr, AffineFloorDivExpr, AffineMap, AffineSymbolExpr,
                     Context, InsertionPoint, Location, Module)

with Context(), Location.unknown():
    d0, d1, s0 = AffineDimExpr.get(0), AffineDimExpr.get(1), AffineSymbolExpr.get(0)
    tiled = AffineMap.get(2, 1, [AffineFloorDivExpr.get(d0 * 4 + d1 - 3, AffineConstantExpr.get(2)) + s0 % 5])
    assert (tiled.n_dims, tiled.n_symbols, len(tiled.results)) == (2, 1, 1)
    assert AffineMap.get_permutation([1, 0]).is_permutation

    module = Module.create()
    with InsertionPoint(module.body):
        @func.FuncOp.from_py_func(T.memref(8, 8, T.f64()), T.index())
        def transpose_sum(table, n):
            upper = AffineMap.get(0, 1, [AffineExpr.get_ceil_div(s0, 2), AffineExpr.get_constant(8)])
            outer = affine.AffineForOp(0, upper, 2, [arith.constant(T.f64(), 0.0)], upper_bound_operands=[n])
            with InsertionPoint(outer.body):
                i = outer.induction_variable
                for j in affine.for_(1, 8):
                    element = affine.load(T.f64(), table, [i, j], AffineMap.get_permutation([1, 0]))
                    affine.AffineStoreOp(element, table, [i, j], AffineMap.get_identity(2))
                    affine.apply(tiled, [i, j, n])
                    affine.yield_([])
                affine.AffineYieldOp(outer.inner_iter_args)
            return outer.result

print(module)
