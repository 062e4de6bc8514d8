"""The networks. Each adds its inputs and layers to a graph, and gives its outputs."""
from collections.abc import Callable

import numpy as np

from .graph import Graph, Tensor
from .layers import (HEAD_WIDTH, attend, classify, conv, conv_norm, dense, feed_forward, layer_norm, project,
                     quantized_conv, relu, relu6, rms_norm, self_attention, split_heads)

Model = Callable[[Graph], list[Tensor]]


def resnet_18(graph: Graph) -> list[Tensor]:
    x = relu(conv_norm(graph.input(1, 3, 224, 224), 64, 7, stride=2))
    x = x.apply("MaxPool", kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for channels in 64, 64, 128, 128, 256, 256, 512, 512:
        stride = channels // x.shape[1]
        shortcut = x if stride == 1 else conv_norm(x, channels, 1, stride)
        x = relu(conv_norm(relu(conv_norm(x, channels, 3, stride)), channels, 3) + shortcut)
    return [classify(x, 1000)]


def inverted_residual(x: Tensor, expansion: int, channels: int, stride: int) -> Tensor:
    wide = x.shape[1] * expansion
    y = relu6(conv_norm(x, wide, 1)) if expansion > 1 else x
    y = conv_norm(relu6(conv_norm(y, wide, 3, stride, groups=wide)), channels, 1)
    return x + y if x.shape == y.shape else y


def mobilenet_v2(graph: Graph) -> list[Tensor]:
    x = inverted_residual(relu6(conv_norm(graph.input(1, 3, 224, 224), 32, 3, stride=2)), 1, 16, 1)
    for channels, blocks, stride in (24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1):
        for block in range(blocks):
            x = inverted_residual(x, 6, channels, 1 if block else stride)
    return [classify(relu6(conv_norm(x, 1280, 1)), 1000)]


def audio_cnn(graph: Graph) -> list[Tensor]:
    """Depthwise-separable layers on one second's spectrogram, as in keyword spotting."""
    x = relu(conv_norm(graph.input(1, 1, 98, 40), 64, 5, stride=2))
    for stride in 2, 1, 1, 1:
        x = relu(conv_norm(relu(conv_norm(x, 64, 3, stride, groups=64)), 64, 1))
    return [classify(x, 12).apply("Softmax")]


def bert_encoder(graph: Graph) -> list[Tensor]:
    """Four of BERT-base's twelve layers, on 128 embedded tokens."""
    x = graph.input(128, 768)
    for _ in range(4):
        x = layer_norm(x + self_attention(x))
        x = layer_norm(x + feed_forward(x))
    return [x]


def vit_tiny(graph: Graph) -> list[Tensor]:
    """It classifies the mean of its tokens."""
    width, patches = 192, 14 * 14
    x = conv(graph.input(1, 3, 224, 224), width, 16, stride=16, is_padded=False).reshape(width, patches).transpose(1, 0)
    x = x + graph.weights(patches, width, deviation=0.1)
    for _ in range(12):
        x = x + self_attention(layer_norm(x))
        x = x + feed_forward(layer_norm(x))
    return [classify(layer_norm(x).transpose(1, 0).reshape(1, width, 14, 14), 1000)]


def decode_step(graph: Graph) -> list[Tensor]:
    """One token through four layers like Llama's, without rotary positions. It also gives what the cache gains."""
    width, cached_tokens = 768, 255
    x, entries = graph.input(1, width), []
    for _ in range(4):
        normed = rms_norm(x)
        query, key, value = (split_heads(project(normed, width)) for _ in range(3))
        keys, values = (graph.input(width // HEAD_WIDTH, cached_tokens, HEAD_WIDTH).apply("Concat", new, axis=1)
                        for new in (key, value))
        x = x + project(attend(query, keys, values), width)
        entries += [key, value]

        normed = rms_norm(x)
        gate = project(normed, 2048)
        x = x + project(gate * gate.apply("Sigmoid") * project(normed, 2048), width)
    return [project(rms_norm(x), 8192), *entries]


def mlp(graph: Graph) -> list[Tensor]:
    x = graph.input(64, 784)
    for width in 1024, 1024, 512:
        x = relu(dense(x, width))
    return [dense(x, 10)]


def lstm(graph: Graph) -> list[Tensor]:
    """Two layers, over 64 steps of a batch of 8."""
    steps, batch, width = 64, 8, 256
    x = graph.input(steps, batch, 128)
    for _ in range(2):
        weights = (graph.weights(1, 4 * width, depth, deviation=depth ** -0.5) for depth in (x.shape[-1], width))
        x = x.apply("LSTM", *weights, graph.weights(1, 8 * width, deviation=0.1), hidden_size=width)
        x = x.reshape(steps, batch, width)
    return [x]


def int8_cnn(graph: Graph) -> list[Tensor]:
    """Six 3x3 convolutions on bytes, and a classifier in floats."""
    scale, zero = graph.constant(1 / 32), graph.constant(128, np.uint8)
    x = graph.input(1, 3, 64, 64).apply("QuantizeLinear", scale, zero)
    for channels, stride in (32, 1), (64, 2), (64, 1), (128, 2), (128, 1), (256, 2):
        x = quantized_conv(x, scale, zero, channels, stride)
        zero = graph.constant(0, np.uint8)
    return [classify(x.apply("DequantizeLinear", scale, zero), 100)]


def nothing(graph: Graph) -> list[Tensor]:
    """Its time is what a call costs."""
    return [relu(graph.input(1) * graph.constant(-1)) + graph.constant(1)]


MODELS: dict[str, Model] = {model.__name__.replace("_", "-"): model for model in (
    resnet_18, mobilenet_v2, audio_cnn, bert_encoder, vit_tiny, decode_step, mlp, lstm, int8_cnn)}
