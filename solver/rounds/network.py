"""A small neural network, for inputs of which few are not zero.

Its weights are one matrix of `WIDTH` columns. The first layer is the sum of a row for each input.
The second is dense, and the outputs read both. Those two make a head, and each kind of turn has a
head of its own, which adds room to learn at no cost in time. The heads' rows come first.
"""

import numpy as np

from solver.rounds.compiling import Array, Record, inlined, inner, kernel
from solver.rounds.lanes import WIDTH, add_scaled, dot, load, store, where_positive, zeros

OUTPUTS = 3
OUTPUT, BIAS, DENSE, HEAD_ROWS = 0, OUTPUTS, OUTPUTS + 1, OUTPUTS + 1 + WIDTH  # within a head
HEADS = 9
FIRST_INPUT = HEADS * HEAD_ROWS

MAX_INPUTS = 192  # at once
LATEST, SQUARES, AVERAGE = range(3)  # the parts of a network in training
FLOOR = np.float32(0.01)  # added to a squared slope, so that rare inputs are not thrown about
FIRST, SECOND, BACK = range(3)

# One pass through a network.
PASS = np.dtype(
    [
        ("layers", "f4", (3, WIDTH)),
        ("head", "i8"),
        ("count", "i8"),
        ("notes", "f8", (2, 2)),  # for whoever works out the inputs
        ("rows", "u2", MAX_INPUTS),
        ("values", "f4", MAX_INPUTS),
        ("outputs", "f4", OUTPUTS),
        ("errors", "f4", OUTPUTS),  # what should be added to each output, times its weight
    ],
    align=True,
)


def new_networks(count: int, rows: int, rng: np.random.Generator) -> Array:
    """[network, row, column]. They all start by giving zero."""
    weights = rng.normal(0, 0.1, (count, rows, WIDTH)).astype(np.float32)
    weights[:, np.flatnonzero(np.arange(FIRST_INPUT) % HEAD_ROWS < DENSE)] = 0
    return weights


@inlined
def feed(work: Record, row: int, value: float) -> None:
    work.rows[work.count], work.values[work.count] = row, value
    work.count += 1


@inner
def forward(weights: Array, work: Record) -> None:
    total, head = zeros(), work.head * HEAD_ROWS
    for place in range(work.count):
        total = add_scaled(total, load(weights, work.rows[place]), work.values[place])
    first = store(work.layers, FIRST, where_positive(total, total))
    total = load(weights, head + BIAS)
    for unit in range(WIDTH):
        total = add_scaled(total, load(weights, head + DENSE + unit), work.layers[FIRST, unit])
    both = add_scaled(first, store(work.layers, SECOND, where_positive(total, total)), 1)
    for output in range(OUTPUTS):
        work.outputs[output] = dot(both, load(weights, head + OUTPUT + output))


@inner
def backward(weights: Array, work: Record, slopes: Array) -> None:
    """After `forward`, add to `slopes` the change of weights that lessens `work.errors` fastest."""
    first, second = load(work.layers, FIRST), load(work.layers, SECOND)
    head = work.head * HEAD_ROWS
    both, to_both = add_scaled(first, second, 1), zeros()
    for output in range(OUTPUTS):
        row, error = head + OUTPUT + output, work.errors[output]
        store(slopes, row, add_scaled(load(slopes, row), both, error))
        to_both = add_scaled(to_both, load(weights, row), error)
    to_second = where_positive(second, to_both)
    store(slopes, head + BIAS, add_scaled(load(slopes, head + BIAS), to_second, 1))
    for unit in range(WIDTH):
        row = head + DENSE + unit
        store(slopes, row, add_scaled(load(slopes, row), to_second, work.layers[FIRST, unit]))
        work.layers[BACK, unit] = dot(load(weights, row), to_second)
    to_first = where_positive(first, add_scaled(to_both, load(work.layers, BACK), 1))
    for place in range(work.count):
        row = work.rows[place]
        store(slopes, row, add_scaled(load(slopes, row), to_first, work.values[place]))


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
