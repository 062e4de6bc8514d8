"""Memrefs, their layouts and views, and a global."""
import numpy as np
from mlir.dialects import arith, func, memref
from mlir.ir import (Context, DenseElementsAttr, F32Type, IndexType, InsertionPoint, Location, MemRefType, Module,
                     ShapedType, StridedLayoutAttr, UnrankedMemRefType)

with Context(), Location.unknown():
    f32, dynamic = F32Type.get(), ShapedType.get_dynamic_size()
    table_type = MemRefType.get([4, 6], f32)
    any_rows = MemRefType.get([dynamic, 6], f32, StridedLayoutAttr.get(dynamic, [dynamic, 1]))
    module = Module.create()
    with InsertionPoint(module.body):
        elements = DenseElementsAttr.get(np.arange(24, dtype=np.float32).reshape(4, 6))
        memref.GlobalOp("table", table_type, sym_visibility="private", initial_value=elements, constant=True)

        @func.FuncOp.from_py_func(IndexType.get())
        def views(n):
            zero = arith.constant(IndexType.get(), 0)
            table = memref.get_global(table_type, "table")
            corner = memref.subview(table, [1, 2], [2, 2], [1, 2])
            buffer = memref.AllocOp(MemRefType.get([dynamic], f32), [n], [], alignment=64)
            memref.StoreOp(memref.LoadOp(corner, [zero, zero]), buffer, [zero])
            old = memref.AtomicRMWOp(arith.AtomicRMWKind.addf, arith.constant(f32, 1.0), buffer, [zero])
            memref.copy(table, memref.alloca(table_type, [], []))
            size = memref.DimOp(memref.CastOp(any_rows, table), zero)
            rank = memref.rank(memref.cast(UnrankedMemRefType.get(f32, None), buffer))
            memref.DeallocOp(buffer)
            return old.result, size.result, rank

print(module)
