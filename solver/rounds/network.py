"""A small neural network, for inputs of which few are not zero.

Its weights are one matrix of `WIDTH` columns. The first layer is the sum of a row for each input.
The second is dense, and the outputs read both. Those two make a head, and each kind of turn has a
head of its own, which adds room to learn at no cost in time. The heads' rows come first.
"""

import numpy as np

from solver.rounds.kernels import Array, Record, inlined, inner, kernel

WIDTH, OUTPUTS = 32, 3
OUTPUT, BIAS, DENSE, HEAD_ROWS = 0, OUTPUTS, OUTPUTS + 1, OUTPUTS + 1 + WIDTH  # within a head
HEADS = 9
FIRST_INPUT = HEADS * HEAD_ROWS
UNITS = np.arange(WIDTH, dtype=np.uint16)
ZERO = np.float32(0)

MAX_INPUTS = 256  # at once
LATEST, SQUARES, AVERAGE = range(3)  # the parts of a network in training
FLOOR = np.float32(0.01)  # added to a squared slope, so that rare inputs are not thrown about

# One pass through a network.
PASS = np.dtype(
    [
        *((layer, "f4", WIDTH) for layer in ("first", "second", "to_first", "to_second")),
        ("head", "i8"),
        ("count", "i8"),
        ("rows", "u2", MAX_INPUTS),
        ("values", "f4", MAX_INPUTS),
        ("outputs", "f4", OUTPUTS),
        ("errors", "f4", OUTPUTS),  # what should be added to each output, times its weight
    ],
    align=True,
)


@inlined
def feed(work: Record, row: int, value: float) -> None:
    work.rows[work.count], work.values[work.count] = row, value
    work.count += 1


@inner
def forward(network: Record, work: Record) -> None:
    head = network.weights[work.head * HEAD_ROWS :]
    while work.count % 4:
        feed(work, 0, 0.0)
    for unit in range(WIDTH):
        work.first[unit], work.second[unit] = 0, head[BIAS, unit]
    _activate(work.first, network.weights, work.rows, work.values, work.count)
    _activate(work.second, head[DENSE:], UNITS, work.first, WIDTH)
    for output in range(OUTPUTS):
        row = head[OUTPUT + output]
        work.outputs[output] = _dot(work.first, row) + _dot(work.second, row)


@inner
def backward(network: Record, work: Record, slopes: Record) -> None:
    """After `forward`, add to `slopes` the change of weights that lessens `work.errors` fastest."""
    start = work.head * HEAD_ROWS
    head, head_slopes = network.weights[start:], slopes.weights[start:]
    work.to_first[:] = 0
    for output in range(OUTPUTS):
        _add(head_slopes[OUTPUT + output], work.first, work.errors[output])
        _add(head_slopes[OUTPUT + output], work.second, work.errors[output])
        _add(work.to_first, head[OUTPUT + output], work.errors[output])
    for unit in range(WIDTH):
        work.to_second[unit] = work.to_first[unit] if work.second[unit] > 0 else ZERO
        head_slopes[BIAS, unit] += work.to_second[unit]
    for unit in range(WIDTH):
        _add(head_slopes[DENSE + unit], work.to_second, work.first[unit])
        through_both = work.to_first[unit] + _dot(head[DENSE + unit], work.to_second)
        work.to_first[unit] = through_both if work.first[unit] > 0 else ZERO
    for place in range(work.count):
        _add(slopes.weights[work.rows[place]], work.to_first, work.values[place])


@inlined
def _activate(layer: Array, weights: Array, rows: Array, scales: Array, count: int) -> None:
    """Add up scaled rows, and cut off at zero. Four at a time is twice as quick as one."""
    for n in range(0, count, 4):
        a, b, c, d = rows[n], rows[n + 1], rows[n + 2], rows[n + 3]
        of_a, of_b, of_c, of_d = scales[n], scales[n + 1], scales[n + 2], scales[n + 3]
        for unit in range(len(layer)):
            pair = of_a * weights[a, unit] + of_b * weights[b, unit]
            layer[unit] += pair + of_c * weights[c, unit] + of_d * weights[d, unit]
    for unit in range(len(layer)):
        layer[unit] = max(layer[unit], ZERO)


@inlined
def _add(total: Array, row: Array, scale: float) -> None:
    for unit in range(len(total)):
        total[unit] += scale * row[unit]


@inlined
def _dot(left: Array, right: Array) -> np.float32:
    total = ZERO
    for unit in range(len(left)):
        total += left[unit] * right[unit]
    return total


@kernel
def descend(state: Array, slopes: Array, rate: float, renewal: float, blend: float) -> None:
    """One step of RMSProp, which uses up `slopes`, by [shard, weight].

    `state` is by [part, weight]. The squares and the average move by the shares `renewal` and
    `blend`. Bluffs and calls chase each other round in cycles, which momentum would feed.
    """
    weights, squares, average, total = state[LATEST], state[SQUARES], state[AVERAGE], slopes[0]
    for shard in range(1, len(slopes)):
        part = slopes[shard]
        for place in range(len(total)):
            total[place] += part[place]
            part[place] = 0
    size, renew, mix = np.float32(rate), np.float32(renewal), np.float32(blend)
    for place in range(len(total)):
        slope = total[place]
        squares[place] += renew * (slope * slope + FLOOR - squares[place])
        weights[place] += size * slope / np.sqrt(squares[place])
        average[place] += mix * (weights[place] - average[place])
        total[place] = 0
