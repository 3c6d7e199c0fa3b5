import subprocess
import sys

import numpy as np
import pytest

from l2bench._kernels.markov import forward_backward, viterbi
from l2bench_plugins.parts.mixtures import Counts
from tests.oracles.markov import Peer, random_model, sample, vcv_corpus

PHONES = np.arange(81).reshape(27, 3)
SLOTS = [PHONES[:3], PHONES[3:], PHONES[:3]]


@pytest.fixture(scope="module")
def corpus():
    """24 consonants between 3 vowels: 81 states x 4 Gaussians x 39 features."""
    tokens, _, _, model = vcv_corpus(np.random.default_rng(0), 24, 20)
    return tokens, model


def test_viterbi(race, corpus):
    """hmmlearn decodes every tenth token."""
    tokens, model = corpus
    peer, sampled = Peer(model, SLOTS), tokens[::10]
    (scores, paths, _), answers = race(
        "Viterbi, 81 states x 4 x 39, 480 tokens",
        lambda: viterbi(model.packed(), tokens, SLOTS, 1),
        {"hmmlearn": lambda: [peer.viterbi(frames) for frames in sampled]},
        100,
        scale=sum(map(len, tokens)) / sum(map(len, sampled)),
        peer_rounds=3,
    )
    paths = np.split(paths, np.cumsum([len(frames) for frames in tokens]))[:-1]
    for best, path, theirs in zip(scores[::10], paths[::10], answers["hmmlearn"], strict=True):
        assert best.max() == pytest.approx(theirs[0], rel=1e-6)
        assert np.array_equal(path, theirs[1])


def test_viterbi_against_the_bare_product(race, corpus):
    """Diagonal Gaussians are linear in the 39 features and their 39 squares."""
    tokens, model = corpus
    frames = np.concatenate(tokens)
    left = np.hstack([frames, frames**2])
    right = np.vstack([(model.mean / model.variance).T, -0.5 / model.variance.T]).astype(np.float32)
    out = np.empty((len(left), 324), np.float32)
    race(
        "Viterbi against frames x 78 x 324 in float32",
        lambda: viterbi(model.packed(), tokens, SLOTS, 1),
        {"BLAS": lambda: np.matmul(left, right, out=out)},
        1 / 3,
    )


def test_training(race):
    """hmmlearn has no embedded training, so both train one V-C-V chain of 9 states."""
    rng = np.random.default_rng(0)
    start, chain = random_model(rng, 9, 4, 39), np.arange(9, dtype=np.int32)
    tokens = [sample(rng, start, chain, rng.integers(40, 80)) for _ in range(200)]
    corpus = tokens, np.tile(chain, 200), np.full(200, 9), np.ones(200)

    def ours():
        _, moments = forward_backward(start.packed(), *corpus)
        return start.reestimated(Counts(moments, np.full(9, 200.0)), np.zeros(39))

    def theirs():
        (peer := Peer(start, [chain[None]])).step(tokens)
        return peer.hmm

    model, answers = race(
        "Baum-Welch step, 9 states x 4 x 39, 200 tokens",
        ours,
        {"hmmlearn": theirs},
        50,
        peer_rounds=3,
    )
    assert model.mean == pytest.approx(answers["hmmlearn"].means_[:-1].reshape(-1, 39), abs=1e-4)
    assert model.stay == pytest.approx(answers["hmmlearn"].transmat_.diagonal()[:-1], abs=1e-5)


MEMORY = """
import resource, sys, time
import numpy as np
from l2bench import make_learner
from tests.oracles.markov import vcv_corpus

def peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)

hmm = make_learner("hmm")
x, y, phones, _ = vcv_corpus(np.random.default_rng(0), 48, 1000)
before, start = peak(), time.process_time()
right = hmm.fit(x, y, phones=phones).classes_[hmm.predict_proba(x).argmax(axis=1)] == y
print(sum(t.nbytes for t in x), peak() - before, time.process_time() - start, right.mean())
"""


def test_memory_at_ten_times_the_papers_corpus(capsys):
    """The paper trains on at most 100 tokens of each of 48 consonants."""
    pytest.importorskip("resource")
    done = subprocess.run([sys.executable, "-c", MEMORY], capture_output=True, check=True)
    corpus, extra, seconds, accuracy = map(float, done.stdout.split())
    with capsys.disabled():
        print(
            f"\nhmm on 48,000 synthetic tokens ({corpus / 1e6:.0f} MB of frames): {extra / 1e6:.0f} MB "
            f"more at the peak, {seconds:.1f} s to train and recognise."
        )
    assert accuracy > 0.99 and extra < corpus / 2
