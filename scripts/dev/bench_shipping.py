#!/usr/bin/env python3
"""Measures the figures of docs/shipping.md, in CPU time on one core. It needs JAX, and 3 GB in the temporary folder."""
import argparse
import ctypes
import mmap
import os
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

# XLA sizes its pool of threads by the affinity that it finds on import.
os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])

import jax  # noqa: E402
import jax.numpy as jnp  # noqa: E402
import numpy as np  # noqa: E402

CC = ["cc", "-std=c99", "-O3", "-march=native"]
RANDOM = np.random.default_rng(0)

LAYERS, HEADS, TOKENS, HEAD_WIDTH = 4, 8, 2048, 64
WIDTH = HEADS * HEAD_WIDTH
POSITION = 1500

BLOCKS, BLOCK_WIDTH = 12, 1024  # Each has two matrices of 4 * BLOCK_WIDTH ** 2 floats: 403 MB in all.
BATCH = 16

HOST = """
#include <stdio.h>
#include <time.h>
#include "model.h"
static float x[MAIN_INPUT0_ELEMENTS], y[MAIN_OUTPUT0_ELEMENTS];
static unsigned char workspace[MAIN_WORKSPACE_BYTES] IRC_ALIGNED(MAIN_WORKSPACE_ALIGNMENT);
int main(void) {
  if (main_map_weights("model.bin")) return 1;
  const double ready = (double)clock() / CLOCKS_PER_SEC;
  for (int i = 0; i < MAIN_INPUT0_ELEMENTS; i++) x[i] = (float)(i % 7) / 7;
  main_(x, y, workspace);
  return printf("%f %f %f", ready, (double)clock() / CLOCKS_PER_SEC, y[5]) < 0;
}
"""


def matrix(rows: int, columns: int) -> Any:
    return RANDOM.standard_normal((rows, columns), np.float32) / np.float32(rows ** 0.5)


def decode(parameters: Any, cache: Any, x: Any, position: Any) -> Any:
    updated = []
    for (wq, wk, wv, wo), (keys, values) in zip(parameters, cache):
        q, k, v = ((x @ w).reshape(HEADS, 1, HEAD_WIDTH) for w in (wq, wk, wv))
        keys = jax.lax.dynamic_update_slice(keys, k, (0, position, 0))
        values = jax.lax.dynamic_update_slice(values, v, (0, position, 0))
        scores = jnp.einsum("hqd,htd->hqt", q, keys) / HEAD_WIDTH ** 0.5
        chances = jax.nn.softmax(jnp.where(jnp.arange(TOKENS) <= position, scores, -1e30))
        x = x + jnp.einsum("hqt,htd->hqd", chances, values).reshape(WIDTH) @ wo
        updated.append((keys, values))
    return x, updated


def in_own_pages(array: Any) -> Any:
    copy = np.frombuffer(mmap.mmap(-1, array.nbytes, mmap.MAP_PRIVATE), array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def protect_old_rows(cache: Any) -> None:
    """A write to any page but those of the new rows is then a crash."""
    def protect(address: int, size: int, rights: int) -> None:
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(address), ctypes.c_size_t(size), rights) == 0

    protect(cache.ctypes.data, cache.nbytes, mmap.PROT_READ)
    for head in cache:
        protect(head[POSITION].ctypes.data & -mmap.PAGESIZE, mmap.PAGESIZE, mmap.PROT_READ | mmap.PROT_WRITE)


def compiled_step(irc: str, options: list[str], arguments: Any) -> Callable[[], Any]:
    """Calls decode.mlir on copies of the arguments, and gives its first result."""
    library = Path("".join(["decode", *options, ".so"])).resolve()
    subprocess.run([irc, "decode.mlir", "--single-file", *options, "-o", "decode.c"], check=True)
    subprocess.run([*CC, "-shared", "-fPIC", "decode.c", "-o", library, "-lm"], check=True)
    function, free = ctypes.CDLL(str(library))._mlir_ciface_main, ctypes.CDLL(None).free

    arrays = [in_own_pages(np.asarray(leaf)) for leaf in jax.tree.leaves(arguments)]
    for array in arrays:
        if array.ndim == 3:
            protect_old_rows(array)
    fields = [[0, a.ctypes.data, 0, *a.shape, *(stride // a.itemsize for stride in a.strides)] for a in arrays]
    descriptors = [(ctypes.c_int64 * len(numbers))(*numbers) for numbers in fields]
    vector_fields, cache_fields = 5, 9
    results = (ctypes.c_int64 * (vector_fields + 2 * LAYERS * cache_fields))()

    def step(kept_alive: Any = arrays) -> Any:
        function(results, *descriptors)
        x = np.frombuffer(ctypes.string_at(results[1], 4 * WIDTH), np.float32)
        for start in (0, *range(vector_fields, len(results), cache_fields)):
            free(ctypes.c_void_p(results[start]))
        return x
    return step


def seconds_per_call(step: Callable[[], Any]) -> float:
    calls = 10
    step()
    start = time.process_time()
    for _ in range(calls):
        step()
    return (time.process_time() - start) / calls


def bench_decode(irc: str) -> None:
    parameters = [[matrix(WIDTH, WIDTH) for _ in range(4)] for _ in range(LAYERS)]
    cache = [tuple(RANDOM.standard_normal((2, HEADS, TOKENS, HEAD_WIDTH), np.float32)) for _ in range(LAYERS)]
    arguments = parameters, cache, RANDOM.standard_normal(WIDTH, np.float32), np.int32(POSITION)
    jitted = jax.jit(decode, donate_argnums=1)
    Path("decode.mlir").write_text(jitted.lower(*arguments).as_text())
    state = list(jax.tree.map(jnp.array, arguments))

    def xla() -> Any:
        x, state[1] = jitted(*state)
        return x.block_until_ready()

    steps = {"XLA, with donation": xla}
    variants: list[list[str]] = [["--in-place"], ["--in-place", "--fp=fast"], []]
    for options in variants:
        steps[" ".join(["irc", *options])] = step = compiled_step(irc, options, arguments)
        np.testing.assert_allclose(step(), xla(), atol=1e-4)

    rounds = [[seconds_per_call(step) for step in steps.values()] for _ in range(9)]
    medians = [statistics.median(times) for times in zip(*rounds)]
    for name, seconds in zip(steps, medians):
        print(f"{name:26} {seconds * 1000:6.2f} ms, {medians[0] / seconds:.2f} times XLA's speed")


def seconds_to_run(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def bench_weights(irc: str) -> None:
    blocks = [(matrix(BLOCK_WIDTH, 4 * BLOCK_WIDTH), matrix(4 * BLOCK_WIDTH, BLOCK_WIDTH)) for _ in range(BLOCKS)]

    def model(x: Any) -> Any:
        for up, down in blocks:
            x = x + jax.nn.gelu(jax.nn.standardize(x) @ up) @ down
        return x

    x = (np.arange(BATCH * BLOCK_WIDTH, dtype=np.float32) % 7 / 7).reshape(BATCH, BLOCK_WIDTH)
    wanted = float(model(x)[0, 5])
    exported = jax.export.export(jax.jit(model))(x)
    Path("model.mlirbc").write_bytes(exported.mlir_module_serialized)
    Path("model.mlir").write_text(exported.mlir_module())
    Path("host.c").write_text(HOST)

    for source in ("model.mlirbc", "model.mlir"):
        options = ["--arena", "--single-file", "--weights=model.bin", "--header", "model.h", "-o", "model.c"]
        translating = seconds_to_run([irc, source, *options])
        compiling = seconds_to_run([*CC, "host.c", "model.c", "-o", "model", "-lm"])
        ready, finished, result = map(float, subprocess.check_output(["./model"]).split())
        np.testing.assert_allclose(result, wanted, atol=1e-3)
        print(f"{source}, {os.path.getsize(source) / 1e6:.0f} MB: irc {translating:.1f} s, cc {compiling:.1f} s; "
              f"{os.path.getsize('model.c') / 1e3:.0f} KB of C, "
              f"{os.path.getsize('model.bin') / 1e6:.0f} MB of weights; "
              f"ready after {ready * 1000:.1f} ms, first result after {finished * 1000:.0f} ms")


def main() -> None:
    benchmarks = {"decode": bench_decode, "weights": bench_weights}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("irc", type=Path)
    parser.add_argument("benchmark", choices=benchmarks)
    options = parser.parse_args()

    irc = str(options.irc.resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        benchmarks[options.benchmark](irc)


if __name__ == "__main__":
    main()
