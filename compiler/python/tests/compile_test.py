"""Inputs, options, errors and the cache."""
import os
import pickle
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np

import irc_mlir
from irc_mlir import _cache, ir

ANSWER = "func.func @main() -> i32 {\n  %c = arith.constant 42 : i32\n  return %c : i32\n}\n"


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)


class Translate(InFolder):
    def test_every_kind_of_input(self):
        path = self.folder / "ü.mlir"
        path.write_text(ANSWER)
        module = ir.Module.parse(ANSWER, ir.Context())
        for source in ANSWER, ANSWER.encode(), path, str(path), module, module.operation:
            translation = irc_mlir.translate(source, prefix="p_")
            self.assertIn("return 42", translation.source)
            self.assertIn("p_main", translation.header)

    def test_wrong_input(self):
        self.assertRaises(FileNotFoundError, irc_mlir.translate, "missing.mlir")
        self.assertRaisesRegex(TypeError, "but got int", irc_mlir.translate, 1)
        self.assertRaisesRegex(irc_mlir.MLIRError, "no option '--speed=3'", irc_mlir.translate, ANSWER, speed=3)
        self.assertRaisesRegex(TypeError, "does not take 'arena'", irc_mlir.compile, ANSWER, arena=True)
        self.assertRaisesRegex(ValueError, "no public function", irc_mlir.compile, "module {}")

    def test_an_error_has_its_location(self):
        with self.assertRaises(irc_mlir.MLIRError) as caught:
            irc_mlir.translate(ANSWER.replace("constant", "konstant"))
        for error in caught.exception, pickle.loads(pickle.dumps(caught.exception)):
            self.assertEqual(error.location, ("<string>", 2, 8))
            self.assertIn("arith.konstant", error.message)
            self.assertIn("%c = arith.konstant 42 : i32\n       ^", str(error))

    def test_other_outputs(self):
        self.assertEqual(list(irc_mlir.translate(ANSWER, single_file=False, runtime=True, header=False).parts),
                         ["source", "irc_rt.h", "irc_rt.c"])
        self.assertIn('"arith.constant"', irc_mlir.translate(ANSWER, emit="mlir", generic=True).source)


class Compile(InFolder):
    def test_weights_report_and_profile(self):
        weights = np.arange(4096, dtype=np.float32)
        program = irc_mlir.compile(f"""
            func.func @main(%x: tensor<4096xf32>) -> tensor<4096xf32> {{
              %w = arith.constant dense<"0x{weights.astype("<f4").tobytes().hex()}"> : tensor<4096xf32>
              %r = arith.mulf %x, %w : tensor<4096xf32> loc("scale")
              return %r : tensor<4096xf32>
            }}""", cflags="-O0", report=True, profile=True)
        np.testing.assert_array_equal(program(weights), weights * weights)
        self.assertIn("scale", program.layer_report())
        self.assertEqual([(layer.name, layer.calls) for layer in program.layer_times(reset=True)], [("scale", 1)])
        self.assertEqual(program.layer_times()[0].calls, 0)

    def test_functions_of_the_host(self):
        module = """
            func.func private @from_host() -> i32
            func.func @main() -> i32 {
              %r = call @from_host() : () -> i32
              return %r : i32
            }"""
        self.assertRaisesRegex(irc_mlir.BuildError, "from_host.*link=", irc_mlir.compile, module, cflags="-O0")
        host = self.folder / "host.c"
        for value in 1, 2:
            host.write_text(f"int from_host(void) {{ return {value}; }}\n")
            self.assertEqual(irc_mlir.compile(module, cflags="-O0", link=[host])(), value)

    def test_a_broken_compiler(self):
        self.assertRaisesRegex(irc_mlir.BuildError, "cannot run", irc_mlir.compile, ANSWER, cc="no-such-compiler")
        self.assertRaisesRegex(irc_mlir.BuildError, "no-such-flag", irc_mlir.compile, ANSWER, cflags="--no-such-flag")


class Cache(InFolder):
    def setUp(self):
        super().setUp()
        self.cache, self.log, self.cc = self.folder / "cache", self.folder / "log", self.folder / "cc"
        self.log.touch()
        self.write_compiler("")
        patch = mock.patch.dict(os.environ, IRC_CACHE_DIR=str(self.cache), CC=str(self.cc), CFLAGS="-O0")
        patch.start()
        self.addCleanup(patch.stop)

    def write_compiler(self, flags):
        self.cc.write_text(f'#!/bin/sh\ncase "$*" in *-shared*) echo >>{self.log} ;; esac\nexec cc {flags} "$@"\n')
        self.cc.chmod(0o755)

    def builds(self, source=ANSWER, result=42, **options):
        before = self.log.stat().st_size
        self.assertEqual(irc_mlir.compile(source, **options)(), result)
        return self.log.stat().st_size > before

    def test_the_key(self):
        self.assertTrue(self.builds())
        self.assertFalse(self.builds())
        self.assertTrue(self.builds(cache=False))
        self.assertTrue(self.builds(ANSWER.replace("42", "43"), 43))
        self.assertTrue(self.builds(cflags="-O1"))
        self.write_compiler("-DANOTHER")
        self.assertTrue(self.builds())

    def test_another_processor(self):
        self.write_compiler("$PROCESSOR")
        command = [sys.executable, "-c", f"import irc_mlir; assert irc_mlir.compile({ANSWER!r})() == 42"]
        processes = [subprocess.Popen(command, env={**os.environ, "PROCESSOR": macro})
                     for macro in ("-DA", "-DA", "-DB")]
        self.assertEqual([process.wait() for process in processes], [0, 0, 0])
        self.assertEqual(len(list(self.cache.iterdir())), 2)

    def test_a_damaged_or_shared_entry_is_a_miss(self):
        self.builds()
        [entry] = self.cache.iterdir()
        entry.write_bytes(entry.read_bytes()[:5000])
        self.assertTrue(self.builds())
        entry.chmod(0o666)
        self.assertTrue(self.builds())
        self.assertFalse(self.builds())

        self.cache.chmod(0o777)
        with self.assertWarnsRegex(RuntimeWarning, "another user can write"):
            self.assertTrue(self.builds())

    def test_the_oldest_entries_go(self):
        self.cache.mkdir()
        with mock.patch.object(_cache, "MOST_BYTES", 2500):
            for age, key in enumerate("abc"):
                _cache.store(self.cache, key, bytes(1000))
                os.utime(self.cache / f"{key}.irc", (age, age))
        self.assertEqual([_cache.fetch(self.cache, key) for key in "abc"], [None, bytes(1000), bytes(1000)])
