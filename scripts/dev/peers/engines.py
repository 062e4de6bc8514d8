"""Compiles a graph with irc, ONNX Runtime and XLA. Inputs are bound once, and weights are constants for all three."""
import ctypes
import shlex
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import jax
import numpy as np
import onnxruntime

from .graph import Graph
from .operators import Array


class Engine(NamedTuple):
    run: Callable[[], object]  # What is timed.
    outputs: list[Array]


def descriptor_type(rank: int) -> Any:
    fields = [("allocated", ctypes.c_void_p), ("aligned", ctypes.c_void_p), ("offset", ctypes.c_ssize_t),
              ("sizes", ctypes.c_ssize_t * rank), ("strides", ctypes.c_ssize_t * rank)]
    return type("Descriptor", (ctypes.Structure,), {"_fields_": fields})


def describe(array: Array) -> Any:
    strides = tuple(stride // array.itemsize for stride in array.strides)
    return descriptor_type(array.ndim)(None, array.ctypes.data, 0, array.shape, strides)


def copy_of(result: Any) -> Array:
    """irc's results are dense."""
    floats = ctypes.cast(result.aligned, ctypes.POINTER(ctypes.c_float))
    return np.ctypeslib.as_array(floats, tuple(result.sizes)).copy()


def build_library(graph: Graph, stem: Path, irc: Path, flags: str, cc: str) -> Path:
    artifact, source, library = (stem.with_suffix(suffix) for suffix in (".mlirbc", ".c", ".so"))
    exported = jax.export.export(jax.jit(graph.run_in_jax))(*graph.inputs.values())
    artifact.write_bytes(exported.mlir_module_serialized)
    subprocess.run([irc, artifact, "--single-file", *shlex.split(flags), "-o", source], check=True)
    subprocess.run([*shlex.split(cc), "-shared", "-fPIC", source, "-o", library, "-lm"], check=True)
    return library


def with_irc(graph: Graph, library: Path) -> Engine:
    """`graph` must outlive the engine, since the descriptors point at its inputs."""
    main, free = ctypes.CDLL(str(library))["_mlir_ciface_main"], ctypes.CDLL(None).free
    main.restype, free.restype, free.argtypes = None, None, [ctypes.c_void_p]

    fields = [(output.name, descriptor_type(len(output.shape))) for output in graph.outputs]
    struct = type("Results", (ctypes.Structure,), {"_fields_": fields})()
    results = [getattr(struct, name) for name, _ in fields]
    arguments = [ctypes.byref(item) for item in (struct, *map(describe, graph.inputs.values()))]

    def run(read: Callable[[Any], Array] | None = None) -> list[Array]:
        main(*arguments)
        outputs = [read(result) for result in results] if read else []
        for result in results:
            free(result.allocated)
        return outputs

    return Engine(run, run(copy_of))


def with_onnx_runtime(graph: Graph, threads: int) -> Engine:
    """Its default is to apply every optimisation that it has."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(graph.to_onnx(), options, providers=["CPUExecutionProvider"])

    binding = session.io_binding()
    for name, array in graph.inputs.items():
        binding.bind_cpu_input(name, array)
    for output in graph.outputs:
        binding.bind_output(output.name)

    session.run_with_iobinding(binding)
    return Engine(lambda: session.run_with_iobinding(binding), binding.copy_outputs_to_cpu())


def with_xla(graph: Graph) -> Engine:
    inputs = jax.device_put(list(graph.inputs.values()))
    compiled = jax.jit(graph.run_in_jax).lower(*inputs).compile()
    return Engine(lambda: compiled(*inputs)[0].block_until_ready(), [np.array(output) for output in compiled(*inputs)])
