"""Every array of every kernel is spoiled in turn. The kernel may raise; it must not crash."""

import numpy as np
import pytest

from l2bench._kernels import (
    beliefs,
    gaussians,
    gla,
    markov,
    neighbours,
    parzen,
    response,
    som,
    tableaux,
    tally,
    warping,
)
from tests.oracles.markov import random_model

RNG = np.random.default_rng(0)
X, W, C = RNG.normal(size=(300, 2)), np.ones(300), np.arange(300, dtype=np.int32) % 3
MEAN, ONE, TWO = X[:3].copy(), np.ones(3), np.ones(2)
RANKINGS, ROWS = RNG.normal(100, 2, (6, 3)), np.column_stack([C, C + 3])
NODES, FRAMES = RNG.normal(size=(3, 5, 2)), X[:20].astype(np.float32)
MODEL, MARKS = random_model(RNG, 4, 2, 2).packed(), np.eye(3, dtype=np.intp)
ZEROS, CHAIN = np.zeros(300, np.intp), np.arange(3, dtype=np.int32)

CALLS = {
    "beliefs": (
        lambda *a: beliefs.Beliefs(*a[:6], 5).follow(*a[6:]),
        *(MEAN, np.tile(np.eye(2), (3, 1, 1)), ONE, ONE, ONE, TWO, X, C - 1),
    ),
    "log_posteriors": (gaussians.log_posteriors, X, MEAN, MEAN**2, ONE),
    "gla.learn": (lambda *a: gla.learn(*a, [1.0], 50, 1, 2, 0.1, RNG), RANKINGS, ROWS, C, W),
    "gla.evaluate": (lambda *a: gla.evaluate(*a, 5, 2, RNG), RANKINGS, ROWS),
    "gla.probabilities": (lambda *a: gla.probabilities(*a, 2), RANKINGS, ROWS),
    "tree": (lambda x, c, w, q: neighbours.votes(x, c, w, 3, q, 3, True, True), X, C, W, X),
    "panels": (lambda x, c, w, q: neighbours.votes(x, c, w, 3, q, 3, True, False), X, C, W, X),
    "log_density": (parzen.log_density, X, W, X),
    "summary": (parzen.summary, X),
    "binned": (lambda *a: parzen.binned(*a, 8), X, W, -TWO, TWO),
    "peaks": (lambda *a: parzen.peaks(*a, 0.1), X[:, 0].copy(), ROWS),
    "powers": (response.powers, X),
    "best_lapse": (lambda *a: response.best_lapse(*a, 0.1), W / 2, W / 3, W),
    "winners": (som.winners, NODES, X),
    "som.train": (lambda *a: som.train(*a, True), NODES, X, W, W / 2),
    "tableaux.learn": (
        lambda marks, *a: tableaux.Tableaux([marks]).learn(*a, 1, 2, 0.1, RNG),
        *(MARKS, ONE, ZEROS, ZEROS, ONE, ONE),
    ),
    "tableaux.evaluate": (
        lambda m, r: tableaux.Tableaux([m]).evaluate(r, 0, 9, 2, RNG),
        MARKS,
        ONE,
    ),
    "distinct": (tally.distinct, X, C),
    "extent": (tally.extent, X),
    "rescaled": (tally.rescaled, X, TWO, TWO),
    "moments": (lambda *a: tally.moments(*a, 3), X, C, W),
    "mean_cost": (warping.mean_cost, X**2),
    "log_densities": (lambda x: markov.log_densities(MODEL, x), FRAMES),
    "viterbi": (
        lambda x, slot: markov.viterbi(MODEL, [x], [slot], 0),
        FRAMES,
        np.arange(4).reshape(2, 2),
    ),
    "forward_backward": (
        lambda x, *a: markov.forward_backward(MODEL, [x], *a),
        *(FRAMES, CHAIN, np.array([3]), np.ones(1)),
    ),
}


def poisoned(array, value):
    array = array.copy()
    array.flat[array.size // 2] = value
    return array


def misshapen(array):
    yield from (array[:0], array[..., :0], array[1:], array[..., 1:].copy(), array[None], array[0])
    yield from (np.concatenate([array, array]), np.concatenate([array, array], axis=-1), None)
    yield from (array[::-1], np.asfortranarray(array), array.repeat(2, axis=-1)[..., ::2])
    yield from (
        array.astype(kind)
        for kind in (np.float16, np.int8, str, object, array.dtype.newbyteorder())
    )


def extreme(array):
    values = (np.nan, np.inf, -np.inf, 1e38, -1, 0) if array.dtype.kind == "f" else (-1, -9, 10**9)
    for value in values:
        yield from (poisoned(array, value), np.full_like(array, value))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", CALLS)
def test_no_array_crashes_a_kernel(each_isa, name):
    function, *arrays = CALLS[name]

    def works(place, array):
        given = [np.copy(a) for a in arrays]
        given[place] = array
        try:
            function(*given)
        except (ValueError, TypeError, AttributeError, IndexError):
            return False
        return True

    for place, array in enumerate(arrays):
        assert works(place, array.copy())
        for spoiled in (*misshapen(array), *extreme(array)):
            works(place, spoiled)
        # These two work element by element, so nothing is a valid input.
        assert name in ("powers", "distinct") or not works(place, array[..., :0])
        if array.dtype.kind == "f" and name not in ("powers", "distinct"):
            assert not works(place, poisoned(array, np.nan)), f"NaN in argument {place}"
