"""Parses a module and edits it: walks, replaces, erases, moves, clones, and inserts detached ops."""
from mlir.dialects import arith, func
from mlir.ir import (Context, InsertionPoint, IntegerAttr, Location, Module, Operation, StringAttr, SymbolTable,
                     WalkResult)

with Context(), Location.unknown():
    module = Module.parse("""
        func.func @f(%x: i32, %y: i32) -> i32 {
          %two = arith.constant 2 : i32
          %a = arith.muli %x, %two : i32
          %b = arith.muli %a, %two {my.mark} : i32
          %c = arith.subi %b, %y {my.mark} : i32
          return %c : i32
        }""")
    function = module.body.operations[0]
    body, i32 = function.entry_block, function.type.inputs[0]

    products = []

    def collect(op):
        if isinstance(op.opview, arith.MulIOp):
            products.append(op.opview)
        return WalkResult.ADVANCE

    module.operation.walk(collect)
    one = arith.ConstantOp(i32, 1)
    InsertionPoint.at_block_begin(body).insert(one)
    for product in products:
        with InsertionPoint(product):
            product.result.replace_all_uses_with(arith.shli(product.lhs, one))
        product.erase()

    two = body.operations[1]
    assert not list(two.result.uses) and sum(1 for _ in one.result.uses) == 2
    two.attributes["value"] = IntegerAttr.get(i32, 5)
    difference = body.operations[4]
    del difference.attributes["my.mark"]
    two.move_before(difference)
    with InsertionPoint.at_block_terminator(body):
        last = Operation.create("arith.xori", [i32], [difference.result, two.result], {"my.tag": StringAttr.get("new")})
    body.operations[len(body.operations) - 1].operands[0] = last.result

    copy = function.operation.clone(ip=InsertionPoint(module.body))
    SymbolTable.set_symbol_name(copy, "g")
    other = Module.parse("func.func private @moved(f32)")
    module.body.append(other.body.operations[0])
    assert isinstance(module.body.operations[2], func.FuncOp) and module.operation.verify()

print(module)
