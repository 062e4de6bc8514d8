"""run_cases.py CASE.mlir...

Calls each module on the arrays arg0, arg1... of CASE.in.npz, and compares its results with result0... of CASE.out.npz.
Floats may be off by a thousandth of the largest, or by the fraction in CASE.tolerance.
"""
import sys
from pathlib import Path

import numpy as np

import irc_mlir


def arrays(path, stem):
    with np.load(path) as archive:
        return [archive[f"{stem}{i}"] for i in range(len(archive))]


def check(case):
    results = irc_mlir.compile(case)(*arrays(case.with_suffix(".in.npz"), "arg"))
    stated = case.with_suffix(".tolerance")
    tolerance = float(stated.read_text()) if stated.exists() else 1e-3
    expected = arrays(case.with_suffix(".out.npz"), "result")
    for actual, wanted in zip(results if isinstance(results, tuple) else [results], expected, strict=True):
        assert (actual.dtype, actual.shape) == (wanted.dtype, wanted.shape), f"got {actual.dtype}{actual.shape}"
        if wanted.dtype.kind in "fc":
            largest = np.abs(wanted[np.isfinite(wanted)]).max(initial=0)
            np.testing.assert_allclose(actual, wanted, rtol=0, atol=tolerance * largest)
        else:
            np.testing.assert_array_equal(actual, wanted)


if __name__ == "__main__":
    failures = 0
    for name in sys.argv[1:]:
        try:
            check(Path(name))
        except Exception as error:
            print(f"{name}: {error}")
            failures += 1
    print(f"{len(sys.argv) - 1 - failures} cases passed, {failures} failed")
    sys.exit(failures > 0)
