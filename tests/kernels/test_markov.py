import _thread
from dataclasses import replace
from itertools import combinations, product
from threading import Timer

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp
from scipy.stats import norm

from l2bench._kernels.markov import forward_backward, log_densities, moments, viterbi
from l2bench._kernels.warping import mean_cost
from l2bench_plugins.parts.mixtures import Counts
from tests.oracles.markov import Peer, random_model, sample

seeds = st.integers(0, 2**32 - 1)


def by_gaussian(model, frames):
    each = norm.logpdf(frames[:, None].astype(float), model.mean, np.sqrt(model.variance))
    return each.sum(axis=2) + np.log(model.weight)


def by_state(model, frames):
    each = by_gaussian(model, frames)
    return np.stack([logsumexp(each[:, model.state == s], 1) for s in range(len(model.stay))], 1)


def every_path(model, chain, frames):
    """Each way through the chain: its log probability, its states, and where it leaves each."""
    density, stay = by_state(model, frames), model.stay[chain]
    for cuts in combinations(range(1, len(frames)), len(chain) - 1):
        stays = np.diff([0, *cuts, len(frames)])
        path = np.repeat(chain, stays)
        moves = (stays - 1) @ np.log(stay) + np.log1p(-stay).sum()
        yield density[np.arange(len(frames)), path].sum() + moves, path, stays.cumsum()


def uneven_model(rng, states, features):
    model = random_model(rng, states, 1, features)
    for _ in range(3):
        model = model.split(rng.random(len(model.state)) < 0.5)
    return replace(model, mean=model.mean + rng.normal(size=model.mean.shape))


def train(model, tokens, chains, weights=None):
    lengths = np.array([len(chain) for chain in chains])
    weights = np.ones(len(tokens)) if weights is None else weights
    states = np.concatenate(chains).astype(np.int32)
    return forward_backward(model.packed(), tokens, states, lengths, weights)


@given(seeds, st.integers(1, 70), st.integers(1, 45))
def test_densities(each_isa, seed, frames, features):
    rng = np.random.default_rng(seed)
    model = uneven_model(rng, 3, features)
    x = rng.normal(0, 3, (frames, features)).astype(np.float32)
    assert log_densities(model.packed(), x) == pytest.approx(by_state(model, x), rel=5e-6, abs=1e-5)


@given(seeds, st.integers(1, 4))
def test_forward_backward_equals_brute_force(each_isa, seed, length):
    rng = np.random.default_rng(seed)
    model, weights = uneven_model(rng, 3, 2), rng.uniform(0.5, 2, 2)
    chains = [rng.integers(3, size=n) for n in (length, 2)]
    tokens = [sample(rng, model, chain, len(chain) + rng.integers(5)) for chain in chains]
    likelihoods, found = train(model, tokens, chains, weights)
    expected = np.zeros_like(found)
    for x, chain, weight, likelihood in zip(tokens, chains, weights, likelihoods, strict=True):
        scores, paths, _ = zip(*every_path(model, chain, x), strict=True)
        assert likelihood == pytest.approx(logsumexp(scores), abs=1e-4)
        within = np.exp(by_gaussian(model, x) - by_state(model, x)[:, model.state])
        for chance, path in zip(np.exp(scores - logsumexp(scores)), paths, strict=True):
            share = weight * chance * within * (path[:, None] == model.state)
            expected += share.T @ np.column_stack([np.ones(len(x)), x, x**2])
    assert found == pytest.approx(expected, rel=1e-4, abs=1e-4)


@given(seeds, st.integers(1, 3), st.integers(1, 2))
def test_viterbi_equals_brute_force(each_isa, seed, size, depth):
    rng = np.random.default_rng(seed)
    model, phones = uneven_model(rng, 6 * depth, 2), rng.permutation(6 * depth).reshape(3, 2, depth)
    slots, target = [slot[: rng.integers(1, 3)] for slot in phones[:size]], rng.integers(size)
    x = rng.normal(size=(size * depth + rng.integers(3), 2)).astype(np.float32)
    longer = rng.normal(size=(40, 2)).astype(np.float32)  # leaves its scores behind in the memory
    scores, path, ends = viterbi(model.packed(), [longer, x], slots, target)
    tried = [
        (choice[target], *way)
        for choice in product(*(range(len(slot)) for slot in slots))
        for way in every_path(model, np.concatenate([*map(np.take, slots, choice, [0] * 3)]), x)
    ]
    best = [max(t[1] for t in tried if t[0] == phone) for phone in range(len(slots[target]))]
    assert scores[1] == pytest.approx(best, abs=1e-4)
    _, _, states, leaves = max(tried, key=lambda t: t[1])
    assert np.array_equal(path[40:], states) and np.array_equal(ends[1], leaves[depth - 1 :: depth])


def test_viterbi_equals_hmmlearn(each_isa):
    rng, phones = np.random.default_rng(0), np.arange(24).reshape(8, 3)
    model, slots = random_model(rng, 24, 4, 39), [phones[:3], phones[3:], phones[:3]]
    peer = Peer(model, slots)
    for x in (
        sample(rng, model, phones[[1, 5, 1]].ravel(), 61),
        rng.standard_normal((33, 39), np.float32),
    ):
        (scores,), path, _ = viterbi(model.packed(), [x], slots, 1)
        score, states = peer.viterbi(x)
        assert scores.max() == pytest.approx(score, rel=1e-6) and np.array_equal(path, states)


def test_a_training_step_equals_hmmlearn(each_isa):
    rng, chain = np.random.default_rng(1), np.arange(4)
    model = random_model(rng, 4, 2, 5)
    tokens = [sample(rng, model, chain, frames) for frames in (4, 17, 50, 90)]
    peer, (likelihoods, found) = Peer(model, [chain[None]]), train(model, tokens, [chain] * 4)
    assert likelihoods == pytest.approx([peer.likelihood(x) for x in tokens], rel=1e-6)
    new = model.reestimated(Counts(found, np.full(4, 4.0)), np.zeros(5))
    peer.step(tokens)
    assert new.mean == pytest.approx(peer.hmm.means_[:-1].reshape(8, 5), abs=1e-5)
    assert new.weight == pytest.approx(peer.hmm.weights_[:-1].ravel(), abs=1e-5)
    assert new.stay == pytest.approx(peer.hmm.transmat_.diagonal()[:-1], abs=1e-5)
    # hmmlearn takes its variances around the means that it had before the step.
    around_old = new.variance + (new.mean - model.mean) ** 2
    assert around_old == pytest.approx(peer.hmm.covars_[:-1].reshape(8, 5), abs=1e-4)


def test_moments(each_isa):
    x = np.random.default_rng(0).normal(size=(7, 19)).astype(np.float32)
    expected = np.repeat([2, 3], [3, 4]) @ np.column_stack([np.ones(7), x, x.astype(float) ** 2])
    assert moments([x[:3], x[3:]], np.array([2.0, 3.0])) == pytest.approx(expected)


MODEL, GOOD = random_model(np.random.default_rng(0), 3, 2, 2), np.zeros((5, 2), np.float32)


@pytest.mark.parametrize(
    "x",
    [GOOD[:0], GOOD[:2], np.zeros((5, 3), np.float32), GOOD + np.nan, GOOD + 1e30, GOOD[0], None],
)
def test_a_wrong_token_is_refused(x):
    with pytest.raises((ValueError, TypeError)):
        viterbi(MODEL.packed(), [GOOD, x], [np.arange(3)[None]], 0)
    with pytest.raises((ValueError, TypeError)):
        train(MODEL, [GOOD, x], [np.arange(3)] * 2)


@pytest.mark.parametrize(
    "call",
    [
        lambda: viterbi(MODEL.packed(), [GOOD], [np.array([[0, 3]])], 0),
        lambda: viterbi(MODEL.packed(), [GOOD], [np.array([[0, 1]]), np.array([[2]])], 0),
        lambda: viterbi(MODEL.packed(), [GOOD], [np.array([[0]])], 1),
        lambda: train(MODEL, [GOOD], [np.array([-1])]),
        lambda: train(MODEL, [GOOD, GOOD], [np.arange(3)]),
        lambda: moments([], np.ones(0)),
        lambda: replace(MODEL, variance=MODEL.variance * 0).packed(),
        lambda: replace(MODEL, mean=MODEL.mean * np.nan).packed(),
        lambda: replace(MODEL, state=MODEL.state[::-1]).packed(),
        lambda: replace(MODEL, stay=np.ones(3)).packed(),
        lambda: log_densities(replace(MODEL, variance=MODEL.variance / 1e20).packed(), GOOD + 1e14),
        lambda: mean_cost(np.zeros((0, 3))),
        lambda: mean_cost(np.full((2, 2), np.nan)),
    ],
)
def test_a_wrong_call_is_refused(call):
    with pytest.raises(ValueError):
        call()


def test_a_long_call_can_be_interrupted():
    model = random_model(np.random.default_rng(0), 3, 200, 39)
    tokens = [np.zeros((1000, 39), np.float32)] * 100_000
    chains, lengths = np.tile(np.arange(3, dtype=np.int32), len(tokens)), np.full(len(tokens), 3)
    with pytest.raises(KeyboardInterrupt) as stopped:
        Timer(0.5, _thread.interrupt_main).start()
        forward_backward(model.packed(), tokens, chains, lengths, np.ones(len(tokens)))
    assert any(str(entry.path).endswith("markov.pyx") for entry in stopped.traceback)


@given(seeds, st.integers(1, 5), st.integers(1, 5))
def test_warping_equals_brute_force(seed, rows, columns):
    cost = np.random.default_rng(seed).random((rows, columns))

    def totals(i, j):
        if i == j == 0:
            yield 2 * cost[0, 0]
        for down, across in (1, 0), (0, 1), (1, 1):
            if i >= down and j >= across:
                yield from (t + (down + across) * cost[i, j] for t in totals(i - down, j - across))

    assert mean_cost(cost) == pytest.approx(min(totals(rows - 1, columns - 1)) / (rows + columns))
