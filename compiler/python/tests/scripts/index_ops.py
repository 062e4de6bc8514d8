"""Every op of the index dialect, as a class and as a function."""
from mlir.dialects import func, index
from mlir.ir import Context, IndexType, InsertionPoint, IntegerType, Location, Module

CLASSES = "Add And CeilDivS CeilDivU DivS DivU FloorDivS MaxS MaxU MinS MinU Mul Or RemS RemU Shl ShrS ShrU Sub XOr"
FUNCTIONS = "add and_ ceildivs ceildivu divs divu floordivs maxs maxu mins minu mul or_ rems remu shl shrs shru sub xor"

with Context(), Location.unknown():
    module = Module.create()
    with InsertionPoint(module.body):
        @func.FuncOp.from_py_func(IndexType.get())
        def chain(x):
            y = index.ConstantOp(42)
            for name in CLASSES.split():
                y = getattr(index, name + "Op")(x, y)
                assert y.lhs == x and y.OPERATION_NAME == "index." + name.lower()
            for name in FUNCTIONS.split():
                y = getattr(index, name)(y, rhs=x)

            narrow = index.CastSOp(IntegerType.get_signless(32), y)
            wide = index.castu(IndexType.get(), narrow.output)
            less = index.CmpOp("slt", wide, index.sizeof())
            above = index.cmp(index.IndexCmpPredicate.UGT, wide, index.constant(-1))
            return less.result, above, index.BoolConstantOp(True).result, index.bool_constant(False)

print(module)
