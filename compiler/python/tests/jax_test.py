"""JAX's own objects. These tests are skipped where JAX is not installed; scripts/dev/test-python runs them."""
import functools
import importlib.util
import unittest

import numpy as np

import irc_mlir

HAS_JAX = importlib.util.find_spec("jax") is not None
if HAS_JAX:
    import jax
    import jax.numpy as jnp

compile = functools.partial(irc_mlir.compile, cflags="-O0")


def model(params, unused, x, *, scale):
    return {"y": jnp.tanh(x @ params["w"] + params["b"][0]) * scale, "count": (x > 0).sum(), "nothing": None}


@unittest.skipUnless(HAS_JAX, "needs JAX")
class Staged(unittest.TestCase):
    params = {"w": np.float32([[1, -1], [2, 0], [0, 3]]) / 8, "b": [np.float32([1, 2]), np.float32(9)]}
    x = np.float32([[1, -2, 3]])

    def assert_same(self, actual, expected):
        self.assertEqual(jax.tree.structure(actual), jax.tree.structure(expected))
        for one, other in zip(jax.tree.leaves(actual), jax.tree.leaves(expected)):
            self.assertEqual((one.dtype, one.shape), (other.dtype, other.shape))
            np.testing.assert_allclose(one.astype(np.float32), other.astype(np.float32), rtol=1e-5)

    def test_trees_keywords_and_dropped_arguments(self):
        arguments = (self.params, 1, self.x)
        for stage in jax.jit(model).lower, jax.export.export(jax.jit(model)):
            program = compile(stage(*arguments, scale=2.0))
            self.assert_same(program(*arguments, scale=3.0), model(*arguments, scale=3.0) | {"count": np.int32(2)})
            self.assertEqual([each.name for each in program.main.arguments][-2:], ["x", "scale"])
            self.assertRaisesRegex(TypeError, "structure", program, *arguments)
            self.assertRaisesRegex(TypeError, "structure", program, {}, 1, self.x, scale=1.0)

    def test_symbolic_shapes(self):
        rows = jax.ShapeDtypeStruct(jax.export.symbolic_shape("2 * n, 3"), jnp.float32)
        program = compile(jax.export.export(jax.jit(lambda x: x.reshape(-1, 6)), platforms=["tpu", "cpu"])(rows))
        self.assertEqual(program(jnp.ones((4, 3))).shape, (2, 6))
        self.assertRaisesRegex(irc_mlir.ExecutionError, "2 \\* n|2\\*n", program, np.ones((3, 3), np.float32))

    def test_narrow_types_and_keys(self):
        def function(key, h, small, tiny):
            return jax.random.split(key)[1], h + h, small * 2, tiny.astype(jnp.int32), -tiny

        arguments = (jax.random.key(3), jnp.bfloat16([1.5, -3]), jnp.float8_e4m3fn(0.5), jnp.int4([-3, 7]))
        key, *rest = compile(jax.jit(function).lower(*arguments))(*arguments)
        wanted_key, *wanted = jax.jit(function)(*arguments)
        self.assertEqual(key, wanted_key)
        self.assert_same(rest, wanted)

    def test_donation(self):
        step = jax.jit(lambda cache, row: cache.at[1].set(row), donate_argnums=0)
        cache, row = np.zeros((2, 2), np.float32), np.float32([1, 2])
        compile(step.lower(cache, row))(cache, row)
        self.assertFalse(cache.any())

        program = compile(step.lower(cache, row), in_place=True)
        self.assertTrue(np.shares_memory(program(cache, row), cache))
        immutable = jnp.zeros((2, 2))
        self.assertEqual(program(immutable, row).tolist(), cache.tolist())
        self.assertFalse(immutable.any())

    def test_a_module_of_mlirs_bindings(self):
        module = jax.jit(lambda x: x + 1).lower(self.x).compiler_ir()
        self.assert_same(compile(module)(self.x), self.x + 1)

    def test_an_error_names_the_python_line(self):
        def function(x):
            return jax.ffi.ffi_call("shape_assertion", jax.ShapeDtypeStruct(x.shape, x.dtype))(x)

        with self.assertRaises(irc_mlir.MLIRError) as caught:
            irc_mlir.translate(jax.jit(function).lower(self.x))
        self.assertEqual(caught.exception.location[:2], (__file__, function.__code__.co_firstlineno + 1))
        self.assertRaisesRegex(TypeError, r"lower\(\)", compile, jax.jit(function))
