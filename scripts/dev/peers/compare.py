"""Checks that the engines agree on each network, times them in turn, and prints the table."""
import statistics
import sys
import time
from pathlib import Path
from typing import NamedTuple

import jax
import numpy as np

from .engines import Engine, build_library, with_irc, with_onnx_runtime, with_xla
from .graph import Graph
from .models import MODELS, Model, nothing

# The norm of an output's error over its own. On bytes, a rounding that falls the other way is a whole step.
TOLERANCE, QUANTIZED_TOLERANCE = 1e-4, 1e-2
# In seconds. The idle threads of one engine spin for a while, and would slow the next.
SHORTEST_SAMPLE, TURN, SPINNING = 0.002, 0.2, 0.3


class Setup(NamedTuple):
    irc: Path
    flags: str
    cc: str
    threads: int
    runs: int
    work: Path


def check(name: str, graph: Graph, engines: dict[str, Engine]) -> None:
    """The reference is ONNX Runtime, which alone does not depend on operators.py."""
    is_quantized = any(node.operator == "QuantizeLinear" for node in graph.nodes)
    for engine in "XLA", "irc":
        for actual, expected in zip(engines[engine].outputs, engines["ONNX Runtime"].outputs, strict=True):
            error = np.linalg.norm(actual - expected) / np.linalg.norm(expected)
            if not error <= (QUANTIZED_TOLERANCE if is_quantized else TOLERANCE):
                sys.exit(f"bench: on {name}, {engine} differs from ONNX Runtime by {error:.1e}")


def least_time(engine: Engine, threads: int) -> float:
    """Of one warm call: in CPU time on one thread, and otherwise elapsed."""
    clock = time.process_time if threads == 1 else time.perf_counter

    def sample(calls: int) -> float:
        start = clock()
        for _ in range(calls):
            engine.run()
        return clock() - start

    time.sleep(SPINNING if threads > 1 else 0)
    engine.run()
    calls = 1
    while (first := sample(calls)) < SHORTEST_SAMPLE:
        calls *= 2
    return min([first, *(sample(calls) for _ in range(int(TURN / first)))]) / calls


def measure(name: str, model: Model, setup: Setup) -> dict[str, float]:
    graph = Graph()
    graph.outputs = model(graph)
    cc = setup.cc + (" -fopenmp" if setup.threads > 1 else "")
    engines = {"irc": with_irc(graph, build_library(graph, setup.work / name, setup.irc, setup.flags, cc)),
               "ONNX Runtime": with_onnx_runtime(graph, setup.threads),
               "XLA": with_xla(graph)}
    check(name, graph, engines)

    rounds = [[least_time(engine, setup.threads) for engine in engines.values()] for _ in range(setup.runs)]
    return dict(zip(engines, map(min, zip(*rounds))))


def report(names: list[str], setup: Setup) -> None:
    for name in names:
        if name not in MODELS:
            sys.exit(f"bench: there is no network {name}; there are {', '.join(MODELS)}")

    # A call from Python costs each engine a different time, which is taken off.
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    overhead = measure("nothing", nothing, setup)
    print(f"\n| Network | {' | '.join(f'{engine}, ms' for engine in overhead)} | Speed-up over the faster |")
    print("|---|---|---|---|---|")

    ratios = []
    for name in names or MODELS:
        times = [seconds - overhead[engine] for engine, seconds in measure(name, MODELS[name], setup).items()]
        ratios.append(min(times[1:]) / times[0])
        print(f"| {name} | {' | '.join(f'{seconds * 1e3:.3f}' for seconds in times)} | {ratios[-1]:.2f}x |", flush=True)
    print(f"| geometric mean | | | | {statistics.geometric_mean(ratios):.2f}x |")
