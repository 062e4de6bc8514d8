"""Layers, with weights scaled so that values stay near 1 through a deep network. Images are NCHW."""
import math

import numpy as np

from .graph import Tensor

EPSILON = 1e-5
HEAD_WIDTH = 64


def near_one(x: Tensor, size: int) -> Tensor:
    return x.graph.constant(x.graph.random.uniform(0.8, 1.2, size))


def bias(x: Tensor, size: int) -> Tensor:
    return x.graph.weights(size, deviation=0.1)


def project(x: Tensor, width: int) -> Tensor:
    return x @ x.graph.weights(x.shape[-1], width, deviation=x.shape[-1] ** -0.5)


def dense(x: Tensor, width: int) -> Tensor:
    return project(x, width) + bias(x, width)


def relu(x: Tensor) -> Tensor:
    return x.apply("Relu")


def relu6(x: Tensor) -> Tensor:
    return x.apply("Clip", x.graph.constant(0), x.graph.constant(6))


def conv(image: Tensor, channels: int, size: int, stride: int = 1, groups: int = 1, is_padded: bool = True) -> Tensor:
    depth = image.shape[1] // groups
    weights = image.graph.weights(channels, depth, size, size, deviation=math.sqrt(1.5 / depth) / size)
    return image.apply("Conv", weights, strides=[stride] * 2, pads=[size // 2 if is_padded else 0] * 4, group=groups)


def conv_norm(image: Tensor, channels: int, size: int, stride: int = 1, groups: int = 1) -> Tensor:
    x = conv(image, channels, size, stride, groups)
    return x.apply("BatchNormalization", near_one(x, channels), bias(x, channels), bias(x, channels),
                   near_one(x, channels), epsilon=EPSILON)


def classify(image: Tensor, classes: int) -> Tensor:
    return dense(image.apply("GlobalAveragePool").reshape(*image.shape[:2]), classes)


def layer_norm(x: Tensor) -> Tensor:
    return x.apply("LayerNormalization", near_one(x, x.shape[-1]), bias(x, x.shape[-1]), epsilon=EPSILON)


def rms_norm(x: Tensor) -> Tensor:
    return x.apply("RMSNormalization", near_one(x, x.shape[-1]), epsilon=EPSILON)


def split_heads(tokens: Tensor) -> Tensor:
    return tokens.reshape(tokens.shape[0], -1, HEAD_WIDTH).transpose(1, 0, 2)


def attend(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    """Each is heads by tokens by HEAD_WIDTH. The result is tokens by the width of all heads."""
    scores = (queries @ keys.transpose(0, 2, 1)) * queries.graph.constant(HEAD_WIDTH ** -0.5)
    return (scores.apply("Softmax") @ values).transpose(1, 0, 2).reshape(queries.shape[1], -1)


def self_attention(tokens: Tensor) -> Tensor:
    width = tokens.shape[-1]
    return dense(attend(*(split_heads(dense(tokens, width)) for _ in range(3))), width)


def feed_forward(tokens: Tensor) -> Tensor:
    width = tokens.shape[-1]
    return dense(dense(tokens, 4 * width).apply("Gelu"), width)


def quantized_conv(image: Tensor, scale: Tensor, zero: Tensor, channels: int, stride: int) -> Tensor:
    """3x3 on unsigned bytes. The output has the same scale, and a zero point of 0, which makes a ReLU."""
    graph, depth = image.graph, image.shape[1]

    # With 7 bits, ONNX Runtime's sums of pairs cannot saturate on a processor without VNNI.
    weights = graph.random.integers(-63, 64, (channels, depth, 3, 3))
    weight_scale = math.sqrt(2 / (9 * depth)) / weights.std()
    return image.apply("QLinearConv", scale, zero, graph.constant(weights, np.int8), graph.constant(weight_scale),
                       graph.constant(0, np.int8), scale, graph.constant(0, np.uint8),
                       graph.constant(graph.random.integers(-1000, 1000, channels), np.int32),
                       strides=[stride] * 2, pads=[1] * 4)
