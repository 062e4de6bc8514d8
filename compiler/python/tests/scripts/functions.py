"""Declarations, calls, attributes of functions, and the symbol table."""
from mlir import ir
from mlir.dialects import arith, builtin, func

with ir.Context(), ir.Location.unknown():
    i64 = ir.IntegerType.get_signless(64)
    unary = ir.FunctionType.get([i64], [i64])
    module = ir.Module.create()
    module.operation.attributes["my.version"] = ir.IntegerAttr.get(i64, 3)

    with ir.InsertionPoint(module.body):
        external = func.FuncOp("external", unary, visibility="private")
        square = func.FuncOp("square", ([i64], [i64]),
                             body_builder=lambda op: func.ReturnOp([arith.muli(op.arguments[0], op.arguments[0])]))

        @func.FuncOp.from_py_func(i64, i64, name="both")
        def sum_and_difference(a, b):
            return arith.addi(a, b), arith.subi(a, b)

        main = func.FuncOp("main", unary)
        main.attributes["llvm.emit_c_interface"] = ir.UnitAttr.get()
        main.arg_attrs = ir.ArrayAttr.get([ir.DictAttr.get({"my.name": ir.StringAttr.get("input")})])
        with ir.InsertionPoint(main.add_entry_block()):
            one = func.CallOp(square, list(main.arguments))
            other = func.CallOp([i64], "external", [one.result])
            total, _ = sum_and_difference(one.result, other.result)
            pointer = func.ConstantOp(unary, ir.FlatSymbolRefAttr.get("square"))
            func.return_([func.call_indirect([i64], pointer, [total])])

        inner = builtin.ModuleOp()
        with ir.InsertionPoint(inner.body):
            func.FuncOp("nested", ([], []), visibility="private")

    table = ir.SymbolTable(module.operation)
    assert external.is_external and table["square"].name.value == "square" and "nested" not in table
    ir.SymbolTable.set_visibility(table["external"], "nested")

print(module)
