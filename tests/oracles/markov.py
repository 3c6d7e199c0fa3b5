"""Phone models as hmmlearn sees them, and sounds whose truth is planted."""

import numpy as np
from hmmlearn.hmm import GMMHMM

from l2bench_plugins.parts.mixtures import Mixtures


def random_model(rng, states, gaussians, features):
    size = states * gaussians
    return Mixtures(
        np.arange(states).repeat(gaussians),
        rng.dirichlet(np.full(gaussians, 3.0), states).ravel(),
        rng.normal(size=(size, features)),
        rng.uniform(0.5, 2, (size, features)),
        rng.uniform(0.3, 0.9, states),
    )


def sample(rng, model, chain, frames):
    """A token that passes these states."""
    state = np.asarray(chain)[np.arange(frames) * len(chain) // frames]
    first, size = np.searchsorted(model.state, state), np.bincount(model.state)[state]
    which = first + rng.integers(size)
    return rng.normal(model.mean[which], np.sqrt(model.variance[which])).astype(np.float32)


class Peer:
    """The network of these slots as one GMMHMM, with a node for each state of each slot.

    hmmlearn lets a path end anywhere, so a last node follows the network. Only an extra frame,
    far from all others, fits it. hmmlearn's rows must sum to 1, so each choice of a phone has a
    cost, which is the same for every path. `offset` takes both away again.
    """

    FAR = 1000.0

    def __init__(self, model, slots, **settings):
        self.state = np.concatenate(slots).ravel()
        size, features = len(self.state), model.mean.shape[1]
        gaussians = len(model.state) // len(model.stay)
        nodes = np.split(
            np.arange(size).reshape(-1, slots[0].shape[1]), np.cumsum([len(s) for s in slots])[:-1]
        )
        entries = [slot[:, 0] for slot in nodes] + [np.array([size])]
        moves = np.diag(np.append(model.stay[self.state], 1))
        for slot, onward in zip(nodes, entries[1:], strict=True):
            for phone in slot:
                for node, targets in zip(phone, [*phone[1:, None], onward], strict=True):
                    moves[node, targets] = (1 - moves[node, node]) / len(targets)

        def by_node(values, last):
            values = values.reshape(-1, gaussians, *values.shape[1:])[self.state]
            return np.concatenate([values, np.full_like(values[:1], last)])

        self.hmm = hmm = GMMHMM(size + 1, gaussians, init_params="", **settings)
        hmm.n_features, hmm.transmat_ = features, moves
        hmm.startprob_ = np.bincount(entries[0], minlength=size + 1) / len(entries[0])
        hmm.weights_ = by_node(model.weight, 1 / gaussians)
        hmm.means_, hmm.covars_ = by_node(model.mean, self.FAR), by_node(model.variance, 1)
        self.offset = sum(np.log(len(slot)) for slot in slots) + features * np.log(2 * np.pi) / 2

    def ended(self, frames):
        return np.vstack([frames, np.full(frames.shape[1], self.FAR)])

    def likelihood(self, frames):
        return self.hmm.score(self.ended(frames)) + self.offset

    def viterbi(self, frames):
        score, path = self.hmm.decode(self.ended(frames))
        return score + self.offset, self.state[path[:-1]]

    def step(self, tokens):
        """One Baum-Welch step, without the k-means that `fit` runs first whatever it is given."""
        hmm, ended = self.hmm, [self.ended(frames) for frames in tokens]
        hmm._init_covar_priors()
        hmm._fix_priors_shape()
        statistics, total = hmm._do_estep(np.concatenate(ended), [len(x) for x in ended])
        hmm._do_mstep(statistics)
        hmm.covars_[-1] = 1
        return total + len(tokens) * self.offset


def vcv_corpus(
    rng, consonants, per_consonant, features=39, frames=(40, 80), gaussians=4, model=None
):
    """Tokens of a planted model, with their labels and transcripts. Phones 0 to 2 are vowels."""
    model = model or random_model(rng, 3 * (3 + consonants), gaussians, features)
    y = np.arange(3, 3 + consonants).repeat(per_consonant)
    phones = [(int(rng.integers(3)), c, int(rng.integers(3))) for c in y.tolist()]
    chains = [(3 * np.array(p)[:, None] + np.arange(3)).ravel() for p in phones]
    return [sample(rng, model, chain, rng.integers(*frames)) for chain in chains], y, phones, model
