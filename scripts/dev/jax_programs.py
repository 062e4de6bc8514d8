"""The programs of test-jax. Each gives a function and its arguments. Those named x64_* run with 64-bit types."""
# JAX is not installed where the types are checked.
# mypy: disable-error-code="import"
import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.experimental import sparse
from jax.scipy.spatial.transform import Rotation

Array = Any


@dataclass
class Program:
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    shapes: tuple[str | None, ...] | None = None  # Symbolic ones.
    tolerance: float = 1e-4  # Of a result's largest magnitude.


PROGRAMS: dict[str, Callable[[], Program]] = {}


def program(make: Callable[[], Program]) -> Callable[[], Program]:
    PROGRAMS[make.__name__] = make
    return make


def normal(*shape: int, seed: int = 0) -> Array:
    return np.random.default_rng([seed, *shape]).normal(size=shape).astype(np.float32)


def integers(limit: int, *shape: int) -> Array:
    return np.random.default_rng([limit, *shape]).integers(limit, size=shape, dtype=np.int32)


# Dynamic programming and graphs.


@program
def viterbi() -> Program:
    def decode(transitions: Array, emissions: Array, seen: Array) -> Any:
        def forward(scores: Array, symbol: Array) -> Any:
            paths = scores[:, None] + transitions
            return paths.max(0) + emissions[:, symbol], paths.argmax(0)

        scores, origins = lax.scan(forward, emissions[:, seen[0]], seen[1:])
        return scores.max(), lax.scan(lambda state, origin: (origin[state], state), scores.argmax(), origins,
                                      reverse=True)
    return Program(decode, (normal(5, 5), normal(5, 7), integers(7, 20)))


@program
def edit_distance() -> Program:
    def distance(a: Array, b: Array) -> Array:
        positions = jnp.arange(len(b) + 1)

        def next_row(row: Array, letter: Array) -> Any:
            without_inserts = jnp.minimum(row[1:] + 1, row[:-1] + (b != letter))
            return lax.cummin(jnp.append(row[0] + 1, without_inserts) - positions) + positions, None

        return lax.scan(next_row, positions, a)[0][-1]
    return Program(jax.vmap(distance), (integers(4, 6, 11), integers(4, 6, 9)))


@program
def shortest_paths() -> Program:
    def solve(weights: Array) -> Any:
        lengths = jnp.fill_diagonal(jnp.where(weights > 0.5, weights, jnp.inf), 0, inplace=False)
        lengths = lax.fori_loop(0, len(lengths), lambda k, d: jnp.minimum(d, d[:, k, None] + d[k]), lengths)
        return lengths, jnp.isfinite(lengths).all(1)
    return Program(solve, (normal(9, 9),))


@program
def sparse_page_rank() -> Program:
    def rank(links: Array) -> Array:
        matrix = sparse.BCOO.fromdense((links > 0.6).astype(jnp.float32), nse=64)
        degrees = jnp.maximum(matrix.sum(0).todense(), 1)
        return lax.fori_loop(0, 15, lambda _, r: 0.15 / 12 + 0.85 * (matrix @ (r / degrees)), jnp.full(12, 1 / 12))
    return Program(rank, (normal(12, 12),))


@program
def decision_forest() -> Program:
    def predict(features: Array, thresholds: Array, leaves: Array, x: Array) -> Array:
        def descend(feature: Array, threshold: Array, leaf: Array, row: Array) -> Array:
            node = lax.while_loop(lambda n: n < 15, lambda n: 2 * n + 1 + (row[feature[n]] > threshold[n]), 0)
            return leaf[node - 15]

        each_tree = jax.vmap(descend, (0, 0, 0, None))
        return jax.vmap(each_tree, (None, None, None, 0))(features, thresholds, leaves, x).mean(1)
    return Program(predict, (integers(6, 4, 15), normal(4, 15), normal(4, 16), normal(10, 6)))


# Networks.


@program
def mixture_of_experts() -> Program:
    def route(x: Array, router: Array, experts: Array) -> Any:
        gates, chosen = lax.top_k(jax.nn.softmax(x @ router), 2)
        order = jnp.argsort(chosen.ravel())
        sizes = jnp.bincount(chosen.ravel(), length=4)
        outputs = lax.ragged_dot(x[order // 2], experts, sizes)
        return jax.ops.segment_sum(outputs * gates.ravel()[order, None], order // 2, len(x)), sizes
    return Program(route, (normal(10, 8), normal(8, 4), normal(4, 8, 6)))


@program
def state_space_model() -> Program:
    def layer(x: Array, decay: Array, phase: Array) -> Array:
        poles = jnp.broadcast_to(jnp.exp(-jax.nn.softplus(decay) + 1j * phase), x.shape)
        _, states = lax.associative_scan(lambda a, b: (a[0] * b[0], b[0] * a[1] + b[1]), (poles, x.astype(poles.dtype)))
        return jax.nn.silu(states.real) * states.imag
    return Program(layer, (normal(13, 6), normal(6), normal(6, seed=1)))


@program
def rotary_grouped_attention() -> Program:
    def attend(q: Array, k: Array, v: Array) -> Array:
        def rotate(x: Array) -> Array:
            angles = (jnp.arange(7)[:, None] / 100 ** jnp.linspace(0, 1, 4))[:, None]
            even, odd = x[..., ::2], x[..., 1::2]
            turned = even * jnp.cos(angles) - odd * jnp.sin(angles), even * jnp.sin(angles) + odd * jnp.cos(angles)
            return jnp.stack(turned, -1).reshape(x.shape)

        return jax.nn.dot_product_attention(rotate(q), rotate(k), v, is_causal=True, local_window_size=(3, 0))
    return Program(attend, (normal(2, 7, 4, 8), normal(2, 7, 2, 8), normal(2, 7, 2, 8, seed=1)))


@program
def physics_informed_loss() -> Program:
    def loss(weights: Any, points: Array) -> Array:
        def field(point: Array) -> Array:
            return jax.checkpoint(lambda p: jnp.tanh(p @ weights[0]) @ weights[1])(point)

        return jnp.mean(jax.vmap(lambda p: (jnp.trace(jax.hessian(field)(p)) - jnp.sin(p).prod()) ** 2)(points))
    return Program(jax.value_and_grad(loss), ((normal(2, 8), normal(8)), normal(9, 2)))


@program
def suppress_boxes() -> Program:
    def suppress(corners: Array, sizes: Array, scores: Array) -> Any:
        order = jnp.argsort(scores, descending=True)
        low, high = corners[order], (corners + 1 + jnp.abs(sizes))[order]
        shared = jnp.clip(jnp.minimum(high[:, None], high) - jnp.maximum(low[:, None], low), 0).prod(-1)
        areas = (high - low).prod(-1)
        overlaps = jnp.triu(shared / (areas[:, None] + areas - shared) > 0.2, 1)
        kept = lax.fori_loop(0, 14, lambda i, keep: keep & ~(overlaps[i] & keep[i]), jnp.ones(14, bool))
        return jnp.nonzero(kept, size=10, fill_value=-1), jnp.packbits(kept)
    return Program(suppress, (normal(14, 2), normal(14, 2, seed=1), normal(14)))


@program
def four_bit_weights() -> Program:
    def project(x: Array, weights: Array, scales: Array) -> Any:
        y = jnp.dot(x, weights.astype(jnp.bfloat16) * scales, preferred_element_type=jnp.float32)
        return y.astype(jnp.bfloat16), jnp.clip(jnp.round(x), -8, 7).astype(jnp.int4), x.astype(jnp.float8_e4m3fn)
    arguments = (normal(3, 16).astype(jnp.bfloat16), (integers(16, 16, 5) - 8).astype(jnp.int4),
                 normal(5).astype(jnp.bfloat16))
    return Program(project, arguments, tolerance=0.02)


# Signals, images and geometry.


@program
def image_filters() -> Program:
    def enhance(image: Array) -> Any:
        x = image.astype(jnp.float32)
        edges = jax.scipy.signal.convolve2d(x, jnp.outer(jnp.array([1., 2, 1]), jnp.array([1., 0, -1])), mode="same")
        padded = jnp.pad(image, 1, "reflect")
        median = jnp.median(jnp.stack([padded[i:i + 9, j:j + 11] for i in range(3) for j in range(3)]), 0)
        rows, columns = jnp.indices(x.shape)
        sheared = jax.scipy.ndimage.map_coordinates(x, [rows + 0.3 * columns, 0.9 * columns], 1, mode="mirror")
        return edges, median.astype(jnp.uint8), sheared, jnp.rot90(image)
    return Program(enhance, (integers(256, 9, 11).astype(np.uint8),))


@program
def block_transform_codec() -> Program:
    def round_trip(image: Array) -> Any:
        blocks = image.reshape(2, 8, 3, 8).swapaxes(1, 2)
        coefficients = jax.scipy.fft.dctn(blocks, axes=(2, 3), norm="ortho")
        kept = coefficients * (jnp.add.outer(jnp.arange(8), jnp.arange(8)) < 6)
        return coefficients, jax.scipy.fft.idctn(kept, axes=(2, 3), norm="ortho")
    return Program(round_trip, (normal(16, 24),))


@program
def ray_marching() -> Program:
    def render(centres: Array, angles: Array) -> Any:
        def distance(point: Array) -> Array:
            return -jax.nn.logsumexp(-4 * (jnp.linalg.norm(point - centres, axis=1) - 1)) / 4

        def shade(ray: Array) -> Array:
            point = lax.fori_loop(0, 6, lambda _, p: p + 0.5 * distance(p) * ray, jnp.array([0., 0, -4]))
            return jnp.cross(jax.grad(distance)(point), ray)

        turn = Rotation.from_euler("xyz", angles / 10)
        rays = jnp.stack([*jnp.meshgrid(*[jnp.linspace(-0.2, 0.2, 5)] * 2), jnp.ones((5, 5))], -1).reshape(-1, 3)
        return jax.vmap(shade)(turn.apply(rays)), turn.as_quat()
    return Program(render, (normal(3, 3), normal(3)))


# Numerics and statistics.


@program
def sinkhorn() -> Program:
    def transport(x: Array, y: Array) -> Array:
        scores = -((x[:, None] - y) ** 2).sum(-1)

        def balance(plan: Array, _: None) -> Any:
            return jax.nn.log_softmax(jax.nn.log_softmax(plan, 0), 1), None

        return -(jnp.exp(lax.scan(balance, scores, length=12, unroll=2)[0]) * scores).sum()
    return Program(jax.grad(transport, (0, 1)), (normal(6, 3), normal(6, 3, seed=1)))


@program
def x64_matrix_functions() -> Program:
    def evaluate(a: Array, times: Array) -> Any:
        fit = jnp.polyfit(times, jnp.cos(times), 3)
        return jax.scipy.linalg.expm(a), jnp.linalg.matrix_power(a, -3), jnp.linalg.det(a + 1j * a.T), fit
    return Program(evaluate, (normal(5, 5).astype(np.float64), np.linspace(0, 2, 9)), tolerance=1e-9)


@program
def robust_statistics() -> Program:
    def describe(x: Array, labels: Array) -> Any:
        holes = jnp.where(x > 1.2, jnp.nan, x)
        return (jnp.nanquantile(holes, jnp.array([0.1, 0.5, 0.9]), axis=0), jnp.nanstd(holes, 0), jnp.corrcoef(x.T),
                jax.scipy.stats.rankdata(labels), jnp.interp(x[:, 0], jnp.sort(x[:, 1]), x[:, 2]),
                jnp.lexsort((x[:, 0], labels)), jnp.digitize(x, jnp.array([-1., 0, 1])))
    return Program(describe, (normal(17, 3), integers(5, 17)))


@program
def option_pricing() -> Program:
    def price(seed: Array, volatility: Array) -> Any:
        steps, jumps, times = jax.random.split(jax.random.key(seed), 3)
        moves = volatility * jax.random.normal(steps, (64, 8)) - 0.1 * jax.random.poisson(jumps, 0.3, (64, 8))
        paths = jnp.exp(jnp.cumsum(moves * jax.random.gamma(times, 2.0, (8,)), 1))
        return jnp.maximum(paths.mean(1) - 1, 0).mean()
    return Program(jax.value_and_grad(price, 1), (np.uint32(7), np.float32(0.2)), tolerance=1e-3)


@program
def x64_number_theory() -> Program:
    def power(base: Array, exponent: Array, modulus: Array) -> Array:
        def step(state: Any) -> Any:
            result, square, rest = state
            return jnp.where(rest & 1, result * square % modulus, result), square * square % modulus, rest >> 1

        return lax.while_loop(lambda state: state[2] > 0, step, (jnp.ones_like(base), base, exponent))[0]

    def analyse(n: Array) -> Any:
        residues = jax.vmap(functools.partial(power, jnp.uint64(2)))(n - 1, n)
        signed = n.astype(jnp.int64) - 2 ** 29
        return residues, jnp.gcd(signed, 360360), jnp.divmod(signed, -97), lax.bitcast_convert_type(n, jnp.uint8)
    return Program(analyse, (integers(2 ** 30, 12).astype(np.uint64) | np.uint64(3),))


@program
def symbolic_recurrence() -> Program:
    def run(tokens: Array, table: Array, mixing: Array) -> Any:
        def step(state: Array, x: Array) -> Any:
            state = jnp.tanh(state @ mixing / 3 + x)
            return state, state.argmax(-1)

        last, choices = lax.scan(step, jnp.zeros((tokens.shape[0], 6)), table[tokens.T])
        return last, jnp.flip(choices, 0), jnp.sort(last, 0)
    return Program(run, (integers(9, 3, 5), normal(9, 6), normal(6, 6)), shapes=("batch, length", None, None))
