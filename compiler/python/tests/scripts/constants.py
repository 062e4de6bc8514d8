"""Every builtin type and attribute, and vectors."""
import numpy as np
from mlir import ir
from mlir.dialects import arith, func, vector

with ir.Context(), ir.Location.name("constants"):
    f32, i8, lanes = ir.F32Type.get(), ir.IntegerType.get_signless(8), ir.VectorType.get([4], ir.F32Type.get())
    types = [ir.BF16Type.get(), ir.F16Type.get(), ir.Float8E5M2Type.get(), ir.NoneType.get(),
             ir.IntegerType.get_unsigned(3), ir.IntegerType.get_signed(128), ir.TupleType.get_tuple([f32, i8]),
             ir.VectorType.get([2, 4], i8, scalable=[False, True]), ir.UnrankedTensorType.get(f32),
             ir.RankedTensorType.get([], f32, ir.StringAttr.get("encoded")), ir.Type.parse("complex<f64>"),
             ir.MemRefType.get([2], f32, memory_space=ir.IntegerAttr.get(i8, 3))]
    attributes = {
        "types": ir.ArrayAttr.get([ir.TypeAttr.get(each) for each in types]),
        "numbers": ir.ArrayAttr.get([ir.BoolAttr.get(True), ir.IntegerAttr.get(i8, -128), ir.FloatAttr.get_f64(1e-300),
                                     ir.FloatAttr.get_f32(float("inf"))]),
        "text": ir.StringAttr.get('é\n"\\'),
        "symbol": ir.SymbolRefAttr.get(["outer", "in ner"]),
        "flags": ir.DenseBoolArrayAttr.get([True, False]),
        "shorts": ir.DenseI16ArrayAttr.get([1, -2]),
        "floats": ir.DenseF32ArrayAttr.get([0.25, 1e10]),
        "empty": ir.DenseI64ArrayAttr.get([]),
        "unsigned": ir.DenseElementsAttr.get(np.uint16([[1, 2], [3, 65535]]), signless=False),
        "splat": ir.DenseElementsAttr.get_splat(ir.RankedTensorType.get([2, 2], i8), ir.IntegerAttr.get(i8, 7)),
    }
    assert ir.IntegerAttr(attributes["numbers"][1]).value == -128 and list(attributes["floats"]) == [0.25, 1e10]
    assert np.array(attributes["unsigned"]).tolist() == [[1, 2], [3, 65535]] and attributes["splat"].is_splat
    assert attributes["symbol"].value == ["outer", "in ner"] and ir.VectorType(types[7]).scalable_dims == [False, True]

    module = ir.Module.create()
    module.operation.attributes["my.all"] = ir.DictAttr.get(attributes)
    with ir.InsertionPoint(module.body):
        @func.FuncOp.from_py_func(f32)
        def dot(x):
            ramp = arith.ConstantOp(lanes, ir.DenseElementsAttr.get(np.float32([1, 2, 3, 4]), type=lanes))
            spread = vector.BroadcastOp(lanes, x)
            total = vector.ReductionOp(f32, vector.CombiningKind.ADD, vector.FMAOp(ramp, spread, ramp), acc=x)
            vector.PrintOp(source=total, punctuation=vector.PrintPunctuation.Comma)
            return vector.extract(ramp, [], [2])

print(module)
