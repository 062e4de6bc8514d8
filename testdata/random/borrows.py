"""Programs on tensors, some of which stand for memrefs that are then refilled, freed or written through a pointer."""
from control import FlowingProgram, condition, position
from program import Program, Value, address_of, declared, names
from tensors import SAME, SIDES, TILE, WHOLE, Tensors


def memref_type(tensor_type: str) -> str:
    return tensor_type.replace("tensor", "memref")


def hidden(p: Program, text: str, type: str) -> Value:
    """A value that no later statement picks."""
    p.op(text, type)
    return p.scopes[-1].pop()


def new_memref(p: Program, type: str) -> Value:
    memref = p.op(f"memref.alloc() : {memref_type(type)}", memref_type(type))
    p.line(f"bufferization.materialize_in_destination {p.pick(type)} in writable {memref} : "
           f"({type}, {memref.type}) -> ()")
    return memref


def copy_of(p: Program, tensor: Value) -> Value:
    """A tensor with its own buffer, which an optimisation could take for the original."""
    type, side = tensor.type, SIDES[tensor.type]
    empty, everything = hidden(p, f"tensor.empty() : {type}", type), f"[0, 0] [{side}, {side}] [1, 1]"
    way = p.random.randrange(5)
    if way == 0:
        return p.op(f"tensor.insert_slice {tensor} into {empty}{everything} : {type} into {type}", type)
    if way == 1:
        return p.op(f"linalg.copy ins({tensor} : {type}) outs({empty} : {type}) -> {type}", type)
    if way == 2:
        return p.op(f"linalg.add ins({tensor}, {tensor} : {type}, {type}) outs({empty} : {type}) -> {type}", type)
    if way == 3:
        return p.op(f"tensor.pad {tensor} low[0, 0] high[0, 0] {{ ^bb0(%i: index, %j: index): "
                    f"tensor.yield {p.constant(0, 'i32')} : i32 }} : {type} to {type}", type)
    with p.function([parameter := p.fresh(type)], [type]) as name:
        p.line(f"return {parameter} : {type}")
    return p.call(name, [tensor], [type])[0]


def store_into(p: Program, memref: Value) -> None:
    p.line(f"memref.store {p.constant(77, 'i32')}, {memref}[{position(p, 4)}, {position(p, 4)}] : {memref.type}")


def overwrite(p: Program, memref: Value, copy: Value) -> None:
    type, way = copy.type, p.random.randrange(5)
    if way == 0:
        p.line(f"linalg.fill ins({p.constant(55, 'i32')} : i32) outs({memref} : {memref.type})")
    elif way == 1:
        p.line(f"llvm.store {p.constant(66, 'i32')}, {address_of(p, memref)} : i32, !llvm.ptr")
    elif way == 2:
        p.line(f"bufferization.materialize_in_destination {p.pick(type)} in writable {memref} : "
               f"({type}, {memref.type}) -> ()")
    elif way == 3:
        with p.function([parameter := p.fresh(memref.type), p.fresh("index")], []) as name:
            store_into(p, parameter)
            p.line("return")
        p.call(name, [memref, p.pick("index")], [])
    else:
        empty, elements = hidden(p, f"tensor.empty() : {type}", type), [p.fresh("i32"), p.fresh("i32")]
        result, = p.begin(f'linalg.generic {{indexing_maps = [{SAME}, {SAME}], iterator_types = ["parallel", '
                          f'"parallel"]}} ins({copy} : {type}) outs({empty} : {type}) {{', [type])
        with p.scope(closing=f"}} -> {type}"):
            p.line(f"^bb0({declared(elements)}):")
            store_into(p, memref)
            p.line(f"linalg.yield {elements[0]} : i32")
        p.print_digest(result, [SIDES[type]] * 2, "i32")


def borrow(p: FlowingProgram, type: str) -> None:
    """The source leaves the memref alone until the last use of its tensor."""
    memref, outer = new_memref(p, type), list(p.scopes[-1])
    writable = "writable" if p.chance(0.3) else ""
    p.op(f"bufferization.to_tensor {memref} restrict {writable} : {memref.type} to {type}", type)
    if p.chance(0.5):
        p.statements(1)
    copy = copy_of(p, p.pick(type))
    p.scopes[-1] = [*outer, copy]
    if p.chance(0.7):
        overwrite(p, memref, copy)
    p.line(f"memref.dealloc {memref} : {memref.type}")
    if p.chance(0.7):
        p.print_digest(copy, [SIDES[type]] * 2, "i32")


def materialize_tiles(p: Program, _: str) -> None:
    """Only the memref shows what was written."""
    memref = new_memref(p, WHOLE)
    whole = hidden(p, f"bufferization.to_tensor {memref} restrict writable : {memref.type} to {WHOLE}", WHOLE)
    row = p.random.choice([0, 2, 4])
    tile = hidden(p, f"tensor.extract_slice {whole}[{row}, {position(p, 5)}] [4, 4] [1, 1] : {WHOLE} to {TILE}", TILE)
    text = "bufferization.materialize_in_destination {} in {} : " + f"({TILE}, {TILE}) -> {TILE}"
    if p.chance(0.7):
        hidden(p, text.format(p.pick(TILE), tile), TILE)
    else:
        with p.function(parameters := [p.fresh(TILE), p.fresh(TILE)], []) as name:
            p.op(text.format(*parameters), TILE)
            p.line("return")
        p.call(name, [p.pick(TILE), tile], [])
    p.print_digest(memref, [SIDES[WHOLE]] * 2, "i32")
    p.line(f"memref.dealloc {memref} : {memref.type}")


def lend(p: Program, type: str) -> None:
    """The program never frees the buffer, so a sanitizer sees whether irc does, and not too early."""
    memref = memref_type(type)
    buffers = [p.op(f"bufferization.to_buffer {p.pick(type)} read_only : {type} to {memref}", memref) for _ in "ab"]
    chosen = p.op(f"arith.select {condition(p)}, {names(buffers)} : {memref}", memref) if p.chance(0.3) else buffers[0]
    if p.chance(0.6):
        with p.function([parameter := p.fresh(memref)], [memref]) as name:
            scratch = p.op(f"memref.alloc() : {memref}", memref)
            p.line(f"memref.copy {parameter}, {scratch} : {memref} to {memref}")
            p.print_digest(scratch, [SIDES[type]] * 2, "i32")
            p.line(f"memref.dealloc {scratch} : {memref}")
            p.line(f"return {parameter} : {memref}")
        chosen, = p.call(name, [chosen], [memref])
    if p.chance(0.3):
        p.line(f"vector.print {p.op(f'llvm.load {address_of(p, chosen)} : !llvm.ptr -> i32', 'i32')} : i32")
    else:
        p.print_digest(chosen, [SIDES[type]] * 2, "i32")


class Borrows(Tensors):
    def statements(self, depth: int) -> None:
        super().statements(depth)
        if self.chance(0.3):
            self.random.choice([borrow, borrow, materialize_tiles, lend])(self, self.random.choice([WHOLE, TILE]))
