"""Constants, enums, flags, casts and several results."""
from mlir.dialects import arith, complex, func, math
from mlir.ir import ComplexType, Context, F32Type, F64Type, FloatAttr, InsertionPoint, IntegerType, Location, Module

with Context(), Location.file("model.py", 3, 1):
    f32, f64, i32, i64 = F32Type.get(), F64Type.get(), IntegerType.get_signless(32), IntegerType.get_signless(64)
    module = Module.create()
    with InsertionPoint(module.body):
        @func.func(f32, i32)
        def mixed(x, n):
            half = arith.ConstantOp(f32, 0.5)
            assert half.literal_value == 0.5 and half.type == f32
            tenth = arith.constant(f32, FloatAttr.get(f32, 0.1))
            scaled = arith.MulFOp(x, half, fastmath=arith.FastMathFlags.nnan | arith.FastMathFlags.ninf)
            fused = math.FmaOp(math.exp(scaled), math.AbsFOp(x), tenth)
            is_less = arith.CmpFOp(arith.CmpFPredicate.OLT, fused, x)
            chosen = arith.SelectOp(is_less, fused, arith.SIToFPOp(f32, n))

            total = arith.addi(n, arith.constant(i32, -7), overflow_flags=arith.IntegerOverflowFlags.nsw)
            product = arith.MulSIExtendedOp(total, n)
            is_above = arith.cmpi(arith.CmpIPredicate.uge, product.low, product.high)
            z = complex.CreateOp(ComplexType.get(f32), chosen, x)
            return arith.extf(f64, complex.AbsOp(complex.mul(z, z))), arith.extui(i64, is_above)

print(module)
