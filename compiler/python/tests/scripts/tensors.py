"""linalg on tensors: named ops, a generic, and generated elements."""
from mlir.dialects import arith, func, linalg, tensor
from mlir.ir import (AffineMap, ArrayAttr, Attribute, Context, F32Type, IndexType, InsertionPoint, Location, Module,
                     RankedTensorType, ShapedType)

with Context(), Location.unknown():
    f32 = F32Type.get()
    module = Module.create()
    with InsertionPoint(module.body):
        @func.FuncOp.from_py_func(RankedTensorType.get([ShapedType.get_dynamic_size(), 3], f32))
        def layer(x):
            first = arith.constant(IndexType.get(), 0)

            @tensor.generate(RankedTensorType.get([2, 3], f32), [])
            def weights(i: IndexType.get(), j: IndexType.get()):
                return tensor.extract(x, [i, j])

            flipped = linalg.transpose(weights, outs=[tensor.EmptyOp([3, 2], f32)], permutation=[1, 0])
            zero = arith.constant(f32, 0.0)
            empty = tensor.EmptyOp([tensor.dim(x, first), 2], f32)
            product = linalg.matmul(x, flipped, outs=[linalg.fill(zero, outs=[empty])])

            parallel = ArrayAttr.get([Attribute.parse("#linalg.iterator_type<parallel>")] * 2)
            relu = linalg.GenericOp([product.type], [product], [empty], [AffineMap.get_identity(2)] * 2, parallel)
            body = relu.regions[0].blocks.append(f32, f32)
            with InsertionPoint(body):
                linalg.YieldOp([arith.MaximumFOp(body.arguments[0], zero)])
            return tensor.insert(zero, relu, [first, first])

print(module)
