"""The names that MLIR's bindings use, where they do not follow from an op's row."""
import keyword
import re

MODULE_NAMES = {"async": "async_dialect", "omp": "openmp"}

# Classes whose capitals are not only at the start of each word of the op's name.
_CAPITALS = {name.lower(): name for name in """
    AbsF AbsI AddF AddI AddUIExtended AndI ArgMax AShr AtomicRMW BitCast CastS CastU CeilDivS CeilDivSI CeilDivU
    CeilDivUI ClampF CmpF CmpI CompressStore ConvertF CopySign CtPop DivF DivS DivSI DivU DivUI ExpandLoad ExpM1 ExtF
    ExtractElement ExtractValue ExtSI ExtUI FAdd FCmp FDiv FFT2d FloorDivS FloorDivSI FMA FMul FNeg FPExt FPowI FPToSI
    FPToUI FPTrunc FRem FSub GenericAtomicRMW ICmp IndexCastUI InsertElement InsertValue IntToPtr IPowI IsFinite IsInf
    IsNaN IsNormal LShr MaskedLoad MaskedStore MaximumF MaxNumF MaxS MaxSI MaxU MaxUI MinimumF MinNumF MinS MinSI MinU
    MinUI MulF MulI MulSIExtended MulUIExtended NegF OrI OuterProduct PowF PtrToInt RemF RemS RemSI RemU RemUI RFFT2d
    RoundEven ScalingExtF ScalingTruncF SDiv SExt ShLI ShrS ShRSI ShrU ShRUI SIToFP SizeOf SRem SubF SubI SubUIExtended
    SubView TruncF TruncI UDiv UIToFP URem XOr XOrI ZExt AddressOf
""".split()}

_CLASSES = dict(pair.split(":") for pair in """
    arith.bitcast:Bitcast cf.br:Branch cf.cond_br:CondBranch chlo.broadcast_divide:BroadcastDiv
    chlo.broadcast_maximum:BroadcastMax chlo.broadcast_minimum:BroadcastMin chlo.broadcast_multiply:BroadcastMul
    chlo.broadcast_power:BroadcastPow chlo.broadcast_remainder:BroadcastRem chlo.broadcast_subtract:BroadcastSub
    chlo.broadcast_xor:BroadcastXor complex.bitcast:Bitcast complex.eq:Equal complex.expm1:Expm1 complex.neq:NotEqual
    complex.powi:Powi llvm.bitcast:Bitcast llvm.cmpxchg:AtomicCmpXchg llvm.func:LLVMFunc llvm.getelementptr:GEP
    llvm.intr.bswap:ByteSwap llvm.intr.ceil:FCeil llvm.intr.ctlz:CountLeadingZeros llvm.intr.cttz:CountTrailingZeros
    llvm.intr.floor:FFloor llvm.intr.trunc:FTrunc
    llvm.mlir.none:NoneToken math.ctlz:CountLeadingZeros math.cttz:CountTrailingZeros math.fma:Fma
    scf.forall.in_parallel:InParallel stablehlo.count_leading_zeros:Clz stablehlo.divide:Div stablehlo.exponential:Exp
    stablehlo.exponential_minus_one:Expm1 stablehlo.log_plus_one:Log1p stablehlo.maximum:Max stablehlo.minimum:Min
    stablehlo.multiply:Mul stablehlo.negate:Neg stablehlo.popcnt:PopulationCount stablehlo.power:Pow
    stablehlo.remainder:Rem stablehlo.round_nearest_afz:Round stablehlo.xor:Xor tosa.cond_if:If tosa.matmul:MatMul
    tosa.while_loop:While vector.contract:Contraction vector.multi_reduction:MultiDimReduction vector.vscale:VectorScale
""".split())

# Positional parameters that differ from a row's order, which is its operands, its required attributes and its
# successors. NAME=PART is MLIR's name for a part; two that name one group of operands are joined.
PARAMETERS = {
    "affine.apply": "map mapOperands=inputs",
    "affine.load": "memref indices=inputs map",
    "affine.max": "map operands_=inputs",
    "affine.min": "map operands_=inputs",
    "affine.parallel": "reductions lowerBoundsMap lowerBoundsGroups upperBoundsMap upperBoundsGroups steps "
                       "mapOperands=inputs",
    "affine.prefetch": "memref indices=inputs isWrite localityHint isDataCache map",
    "affine.store": "value memref indices=inputs map",
    "affine.vector_load": "memref indices=inputs map",
    "affine.vector_store": "value memref indices=inputs map",
    "affine.yield": "operands_=values",
    "arith.cmpf": "predicate lhs rhs",
    "arith.cmpi": "predicate lhs rhs",
    "cf.br": "destOperands=dest.operands dest",
    "cf.cond_br": "condition trueDestOperands=trueDest.operands falseDestOperands=falseDest.operands "
                  "trueDest falseDest",
    "cf.switch": "flag defaultOperands=defaultDestination.operands caseOperands=caseDestinations.operands "
                 "case_operand_segments=caseDestinations.segments defaultDestination caseDestinations",
    "chlo.constant_like": "value operand",
    "func.call": "callee operands_=arguments",
    "func.call_indirect": "callee callee_operands=arguments",
    "func.return": "operands_=values",
    "index.cmp": "pred lhs rhs",
    "llvm.atomicrmw": "bin_op ptr val ordering",
    "llvm.fcmp": "predicate lhs rhs",
    "llvm.icmp": "predicate lhs rhs",
    "llvm.intr.memcpy.inline": "dst src len isVolatile",
    "llvm.intr.memset.inline": "dst val len isVolatile",
    "llvm.mlir.alias": "alias_type sym_name linkage",
    "llvm.mlir.global": "global_type sym_name linkage",
    "math.fma": "a=x b=y c=z",
    "memref.alloca_scope.return": "results_=values",
    "memref.atomic_rmw": "kind value memref indices",
    "memref.expand_shape": "src reassociation output_shape static_output_shape",
    "ml_program.global_load_graph": "global_=global consumeTokens",
    "ml_program.global_store": "global_=global value",
    "ml_program.global_store_graph": "global_=global value consumeTokens",
    "ml_program.output": "operands_=values",
    "ml_program.return": "operands_=values",
    "scf.forall": "dynamicLowerBound dynamicUpperBound dynamicStep staticLowerBound staticUpperBound staticStep "
                  "outputs=shared",
    "scf.reduce": "operands_=values num_reductions=reductions",
    "scf.yield": "results_=values",
    "stablehlo.all_gather": "operands_=inputs all_gather_dim replica_groups",
    "stablehlo.all_to_all": "operands_=inputs split_dimension concat_dimension split_count replica_groups",
    "stablehlo.reduce": "inputs=arguments init_values=arguments dimensions",
    "stablehlo.reduce_scatter": "operand=inputs scatter_dimension replica_groups",
    "stablehlo.reduce_window": "inputs=arguments init_values=arguments window_dimensions",
    "stablehlo.return": "results_=values",
    "stablehlo.rng_bit_generator": "rng_algorithm initial_state",
    "stablehlo.scatter": "inputs=arguments scatter_indices=arguments updates=arguments scatter_dimension_numbers",
    "tensor.concat": "dim inputs",
    "tensor.expand_shape": "src reassociation output_shape static_output_shape",
    "vector.multi_reduction": "kind source acc reduction_dims",
    "vector.reduction": "kind vector",
    "vector.scan": "kind source initial_value reduction_dim inclusive",
    "vector.transfer_read": "base indices permutation_map padding in_bounds",
    "vector.transfer_write": "valueToStore base indices permutation_map in_bounds",
    "vector.yield": "operands_=values",
}


def identifier(name: str) -> str:
    word = re.sub(r"\W", "_", name)
    return word + "_" if keyword.iskeyword(word) or word in ("type", "results", "operands", "loc", "ip") else word


def function_name(op: str) -> str:
    return identifier(op.partition(".")[2])


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def class_name(op: str) -> str:
    dialect, _, name = op.partition(".")
    words = re.findall(r"[^._-]+", re.sub(r"^(mlir|intr)\.", "", name))
    plain = "".join(re.sub(r"(?<=\d)d$", "D", word[0].upper() + word[1:]) for word in words)
    is_regular = dialect in ("stablehlo", "chlo", "shape")
    chosen = _CLASSES.get(op, plain if is_regular else _CAPITALS.get(plain.lower(), plain))
    return ("Affine" if dialect == "affine" else "") + chosen + "Op"
