"""Phone models of Gong, Cooke & García Lecumberri (2011): hidden Markov models on frames."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from l2bench import InputError, Tunable
from l2bench._kernels.markov import forward_backward, log_densities, viterbi
from l2bench_plugins.parts.mixtures import Counts, Mixtures
from l2bench_plugins.parts.sequences import Frames, frame_arrays, spread, stretched, warped_distance
from l2bench_plugins.parts.tokens import Floats, encode, log_softmax, one_of, positive, weight_array

Transcript = Sequence[Hashable]


def _place(label: Hashable, phones: Transcript) -> int:
    """Where the label is in the transcript; if it is there twice, the place nearer the middle."""
    places = [i for i, phone in enumerate(phones) if phone == label]
    if not places:
        raise InputError(
            f"The exposure has a token of the category {label!r} whose column 'phones' is "
            f"{' '.join(map(str, phones))!r}. The category must be one of the token's phones."
        )
    return min(places, key=lambda i: abs(2 * i + 1 - len(phones)))


class PhoneModels:
    """One left-to-right model for each phone, trained on whole tokens and their transcripts."""

    takes = "frames"
    tunable: ClassVar = {
        "abx_scale": Tunable(0.01, 1, 0.1, in_abx=True),
        "abx_duration": Tunable(0, 2, 0, in_abx=True),
    }

    def __init__(
        self,
        states: int = 3,
        mixtures: int = 4,
        iterations: int = 5,
        split: float = 400,
        floor: float = 0.01,
        scale: float = 0.1,
        adaptation: str = "retrain",
        relevance: float = 40.0,
        abx_scale: float = 0.1,
        abx_duration: float = 0.0,
    ) -> None:
        for name, whole in (("states", states), ("mixtures", mixtures), ("iterations", iterations)):
            positive(name, whole, whole=True)
        for name, number in (("floor", floor), ("scale", scale), ("relevance", relevance)):
            positive(name, number)
        positive("split", split)
        positive("abx_scale", abx_scale)
        positive("abx_duration", abx_duration, or_zero=True)
        if floor > 1 or max(states, mixtures) > 1000:
            raise ValueError("floor must be at most 1, and states and mixtures at most 1,000")
        one_of("adaptation", adaptation, "retrain", "map")
        self.states, self.mixtures, self.iterations = states, mixtures, iterations
        self.split, self.floor, self.scale = split, floor, scale
        self.abx_scale, self.abx_duration = abx_scale, abx_duration
        self.adaptation, self.relevance = adaptation, relevance
        self.incremental = adaptation == "map"
        self._forget()

    def _forget(self) -> None:
        self.phones_: dict[Hashable, int] = {}
        # The phones heard in each slot, by the number of slots and the place of the label.
        self._templates: dict[tuple[int, int], list[set[int]]] = {}
        self._strength: Floats = np.zeros(0)  # per state: the frames that its parameters count for
        self._labels: set[Any] = set()

    def fit(
        self,
        X: Iterable[ArrayLike],
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        phones: Sequence[Transcript] | None = None,
    ) -> Self:
        self._forget()
        return self.partial_fit(X, y, sample_weight, phones)

    def partial_fit(
        self,
        X: Iterable[ArrayLike],
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        phones: Sequence[Transcript] | None = None,
    ) -> Self:
        """Maximum a posteriori: the models so far are the prior. New phones start flat."""
        is_first = not len(self._strength)
        tokens = frame_arrays(X, None if is_first else self.model_.mean.shape[1])
        classes, category = encode(np.asarray(y))
        labels = classes[category].tolist()
        transcripts = [(label,) for label in labels] if phones is None else phones
        if not len(tokens) == len(labels) == len(transcripts):
            raise ValueError(
                f"y and phones must have an entry for each of the {len(tokens)} tokens"
            )
        weight = weight_array(sample_weight, len(tokens))
        heard = np.flatnonzero(weight).tolist()
        spoken = [self._note(labels[i], transcripts[i]) for i in heard]
        tokens = [
            stretched(tokens[i], len(s) * self.states) for i, s in zip(heard, spoken, strict=True)
        ]
        if is_first:
            self._mean, self._variance = spread(tokens, weight[heard])
        new = len(self.phones_) * self.states - len(self._strength)
        flat = Mixtures.flat(new, self._mean, self._variance)
        self.model_: Mixtures = flat if is_first else self.model_ + flat
        self._strength = np.append(self._strength, np.zeros(new))
        self._train(tokens, spoken, weight[heard])
        if is_first:
            self._strength = np.minimum(self._strength, self.relevance)
        self.classes_ = np.array(sorted(self._labels))
        return self

    def _note(self, label: Hashable, transcript: Transcript) -> list[int]:
        key = len(transcript), _place(label, transcript)
        numbers = [self.phones_.setdefault(phone, len(self.phones_)) for phone in transcript]
        slots = self._templates.setdefault(key, [set() for _ in transcript])
        for slot, number in zip(slots, numbers, strict=True):
            slot.add(number)
        self._labels.add(label)
        return numbers

    def _states_of(self, phones: ArrayLike) -> NDArray[np.intp]:
        return np.asarray(phones, np.intp)[:, None] * self.states + np.arange(self.states)

    def _train(self, tokens: list[Frames], spoken: list[list[int]], weight: Floats) -> None:
        """Embedded Baum-Welch. `history_` gets the log likelihoods at each size of the model."""
        chains = self._states_of([phone for phones in spoken for phone in phones]).ravel()
        lengths = np.array([len(phones) for phones in spoken], np.intp) * self.states
        visits = np.bincount(chains, weight.repeat(lengths), len(self._strength)).astype(float)
        corpus = tokens, chains.astype(np.int32), lengths, weight
        model = anchor = self.model_
        self.history_: list[list[float]] = []
        while True:
            prior = anchor.as_counts(self._strength)
            self.history_.append([])
            for _ in range(self.iterations):
                likelihood, moments = forward_backward(model.packed(), *corpus)
                counts = Counts(moments, visits) + prior
                model = model.reestimated(counts, self.floor * self._variance)
                self.history_[-1].append(float(weight @ likelihood))
            which = model.splittable(
                counts.frames * (visits > 0)[model.state], self.split, self.mixtures
            )
            if not which.any() or 2 ** (len(self.history_) - 1) >= self.mixtures:
                break
            model, anchor = model.split(which), anchor.split(which)
        self.model_, self._strength = model, model.per_state(counts.frames)

    def _tokens(self, X: Iterable[ArrayLike]) -> list[Frames]:
        fewest = self.states * max(size for size, _ in self._templates)
        return [stretched(x, fewest) for x in frame_arrays(X, self.model_.mean.shape[1])]

    def _recognise(self, tokens: list[Frames]) -> tuple[Floats, NDArray[np.int32]]:
        """Tokens x phones: the best path with that phone in the label's slot of any template.
        Also the frames at which the best path of all enters and leaves that slot."""
        best, model = np.full((len(tokens), len(self.phones_)), -np.inf), self.model_.packed()
        spans = np.zeros((len(tokens), 2), np.int32)
        for (_, target), heard in self._templates.items():
            slots = [sorted(slot) for slot in heard]
            scores, _, ends = viterbi(model, tokens, list(map(self._states_of, slots)), target)
            wins = scores.max(axis=1) > best.max(axis=1)
            spans[wins] = np.pad(ends, ((0, 0), (1, 0)))[wins, target : target + 2]
            best[:, slots[target]] = np.maximum(best[:, slots[target]], scores)
        return best, spans

    def log_likelihoods(self, X: Iterable[ArrayLike]) -> Floats:
        """Tokens x classes, of the best path through each."""
        columns = [self.phones_[label] for label in self.classes_.tolist()]
        return self._recognise(self._tokens(X))[0][:, columns]

    def predict_log_proba(self, X: Iterable[ArrayLike]) -> Floats:
        return log_softmax(self.scale * self.log_likelihoods(X))

    def predict_proba(self, X: Iterable[ArrayLike]) -> Floats:
        return np.exp(self.predict_log_proba(X))

    def posteriorgrams(self, X: Iterable[ArrayLike]) -> list[Floats]:
        """For each token, frames x states, over the frames recognised as its category's phone."""
        tokens, model = self._tokens(X), self.model_.packed()
        spans = zip(tokens, self._recognise(tokens)[1], strict=True)
        densities = (log_densities(model, frames[start:end]) for frames, (start, end) in spans)
        return [np.exp(log_softmax(self.abx_scale * density)) for density in densities]

    def dissimilarity(self, A: Iterable[ArrayLike], B: Iterable[ArrayLike]) -> Floats:
        """The mean Hellinger distance between aligned posteriorgrams, and the log ratio of their
        durations, which the alignment discards."""
        pairs = list(zip(self.posteriorgrams(A), self.posteriorgrams(B), strict=True))
        quality = [warped_distance(np.sqrt(a / 2), np.sqrt(b / 2)) for a, b in pairs]
        length = np.abs(np.log([len(a) / len(b) for a, b in pairs]))
        return np.asarray(quality + self.abx_duration * length)
