"""Builds, reads and edits IR, with the names and rules of `mlir.ir`."""
from .._errors import DiagnosticInfo, DiagnosticSeverity, MLIRError
from ._affine import (AffineAddExpr, AffineCeilDivExpr, AffineConstantExpr, AffineDimExpr, AffineExpr,
                      AffineFloorDivExpr, AffineMap, AffineModExpr, AffineMulExpr, AffineSymbolExpr, IntegerSet)
from ._attributes import (AffineMapAttr, ArrayAttr, BoolAttr, DenseBoolArrayAttr, DenseElementsAttr, DenseF32ArrayAttr,
                          DenseF64ArrayAttr, DenseFPElementsAttr, DenseI16ArrayAttr, DenseI32ArrayAttr,
                          DenseI64ArrayAttr, DenseI8ArrayAttr, DenseIntElementsAttr, DictAttr, FlatSymbolRefAttr,
                          FloatAttr, IntegerAttr, IntegerSetAttr, NamedAttribute, StridedLayoutAttr, StringAttr,
                          SymbolRefAttr, TypeAttr, UnitAttr)
from ._context import Context
from ._interned import Attribute, Type
from ._locations import Location
from ._modules import Module, SymbolTable
from ._operations import (Block, BlockArgument, BlockArgumentList, BlockList, InsertionPoint, OpAttributeMap, OpOperand,
                          OpOperandList, OpResult, OpResultList, OpView, Operation, OperationList, Region, Value,
                          WalkOrder, WalkResult)
from ._types import (BF16Type, ComplexType, F16Type, F32Type, F64Type, Float4E2M1FNType, Float6E2M3FNType,
                     Float6E3M2FNType, Float8E3M4Type, Float8E4M3B11FNUZType, Float8E4M3FNType, Float8E4M3FNUZType,
                     Float8E4M3Type, Float8E5M2FNUZType, Float8E5M2Type, Float8E8M0FNUType, FloatTF32Type, FloatType,
                     FunctionType, IndexType, IntegerType, MemRefType, NoneType, OpaqueType, RankedTensorType,
                     ShapedType, TupleType, UnrankedMemRefType, UnrankedTensorType, VectorType)

__all__ = ["AffineAddExpr", "AffineCeilDivExpr", "AffineConstantExpr", "AffineDimExpr", "AffineExpr",
           "AffineFloorDivExpr", "AffineMap", "AffineMapAttr", "AffineModExpr", "AffineMulExpr", "AffineSymbolExpr",
           "ArrayAttr", "Attribute", "BF16Type", "Block", "BlockArgument", "BlockArgumentList", "BlockList", "BoolAttr",
           "ComplexType", "Context", "DenseBoolArrayAttr", "DenseElementsAttr", "DenseF32ArrayAttr",
           "DenseF64ArrayAttr", "DenseFPElementsAttr", "DenseI16ArrayAttr", "DenseI32ArrayAttr", "DenseI64ArrayAttr",
           "DenseI8ArrayAttr", "DenseIntElementsAttr", "DiagnosticInfo", "DiagnosticSeverity", "DictAttr", "F16Type",
           "F32Type", "F64Type", "FlatSymbolRefAttr", "Float4E2M1FNType", "Float6E2M3FNType", "Float6E3M2FNType",
           "Float8E3M4Type", "Float8E4M3B11FNUZType", "Float8E4M3FNType", "Float8E4M3FNUZType", "Float8E4M3Type",
           "Float8E5M2FNUZType", "Float8E5M2Type", "Float8E8M0FNUType", "FloatAttr", "FloatTF32Type", "FloatType",
           "FunctionType", "IndexType", "InsertionPoint", "IntegerAttr", "IntegerSet", "IntegerSetAttr", "IntegerType",
           "Location", "MLIRError", "MemRefType", "Module", "NamedAttribute", "NoneType", "OpAttributeMap", "OpOperand",
           "OpOperandList", "OpResult", "OpResultList", "OpView", "OpaqueType", "Operation", "OperationList",
           "RankedTensorType", "Region", "ShapedType", "StridedLayoutAttr", "StringAttr", "SymbolRefAttr",
           "SymbolTable", "TupleType", "Type", "TypeAttr", "UnitAttr", "UnrankedMemRefType", "UnrankedTensorType",
           "Value", "VectorType", "WalkOrder", "WalkResult"]
