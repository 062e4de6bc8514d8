"""The ONNX operators that the networks use, in JAX. An operator's attributes are keyword arguments."""
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
from jax import lax

Array = Any  # Of NumPy or JAX.
Ints = Sequence[int]


def per_channel(values: Array) -> Array:
    return values[:, None, None]


def convolve(image: Array, weights: Array, strides: Ints, pads: Ints, group: int = 1) -> Array:
    return lax.conv_general_dilated(image, weights, strides, list(zip(pads[:2], pads[2:])), feature_group_count=group)


def batch_norm(image: Array, scale: Array, bias: Array, mean: Array, variance: Array, epsilon: float) -> Array:
    return (image - per_channel(mean)) * per_channel(scale * lax.rsqrt(variance + epsilon)) + per_channel(bias)


def max_pool(image: Array, kernel_shape: Ints, strides: Ints, pads: Ints) -> Array:
    return lax.reduce_window(image, -jnp.inf, lax.max, (1, 1, *kernel_shape), (1, 1, *strides),
                             [(0, 0), (0, 0), *zip(pads[:2], pads[2:])])


def rms_norm(x: Array, scale: Array, epsilon: float) -> Array:
    return x * lax.rsqrt(jnp.mean(x * x, axis=-1, keepdims=True) + epsilon) * scale


def layer_norm(x: Array, scale: Array, bias: Array, epsilon: float) -> Array:
    return rms_norm(x - jnp.mean(x, axis=-1, keepdims=True), scale, epsilon) + bias


def lstm(steps: Array, input_weights: Array, state_weights: Array, biases: Array, hidden_size: int) -> Array:
    """One direction, from a state of zeros."""
    def step(state: tuple[Array, Array], projected: Array) -> tuple[tuple[Array, Array], Array]:
        hidden, cell = state
        admit, emit, keep, candidate = jnp.split(projected + hidden @ state_weights[0].T, 4, axis=-1)
        cell = jax.nn.sigmoid(keep) * cell + jax.nn.sigmoid(admit) * jnp.tanh(candidate)
        hidden = jax.nn.sigmoid(emit) * jnp.tanh(cell)
        return (hidden, cell), hidden

    zeros = jnp.zeros((steps.shape[1], hidden_size))
    _, outputs = lax.scan(step, (zeros, zeros), steps @ input_weights[0].T + biases.reshape(2, -1).sum(axis=0))
    return outputs[:, None]


def to_bytes(real: Array, zero: Array) -> Array:
    return jnp.clip(jnp.round(real) + jnp.float32(zero), 0, 255).astype(jnp.uint8)


def quantized_conv(image: Array, scale: Array, zero: Array, weights: Array, weight_scale: Array, _: Array,
                   output_scale: Array, output_zero: Array, bias: Array, strides: Ints, pads: Ints) -> Array:
    """The weights are symmetric, so their zero point is not needed."""
    centred = image.astype(jnp.int32) - jnp.int32(zero)
    sums = convolve(centred, weights.astype(jnp.int32), strides, pads) + per_channel(bias)
    return to_bytes(sums.astype(jnp.float32) * (scale * weight_scale / output_scale), output_zero)


OPERATORS: dict[str, Callable[..., Array]] = {
    "Add": jnp.add,
    "BatchNormalization": batch_norm,
    "Clip": jnp.clip,
    "Concat": lambda *parts, axis: jnp.concatenate(parts, axis),
    "Conv": convolve,
    "DequantizeLinear": lambda x, scale, zero: (x.astype(jnp.float32) - jnp.float32(zero)) * scale,
    "Gelu": lambda x: jax.nn.gelu(x, approximate=False),
    "GlobalAveragePool": lambda image: jnp.mean(image, axis=(2, 3), keepdims=True),
    "LayerNormalization": layer_norm,
    "LSTM": lstm,
    "MatMul": jnp.matmul,
    "MaxPool": max_pool,
    "Mul": jnp.multiply,
    "QLinearConv": quantized_conv,
    "QuantizeLinear": lambda x, scale, zero: to_bytes(x / scale, zero),
    "Relu": jax.nn.relu,
    "Reshape": lambda x, shape: jnp.reshape(x, tuple(shape)),
    "RMSNormalization": rms_norm,
    "Sigmoid": jax.nn.sigmoid,
    "Softmax": jax.nn.softmax,
    "Transpose": lambda x, perm: jnp.transpose(x, perm),
}
