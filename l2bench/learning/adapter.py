"""The one place that calls learners. Past it, everything is float64 log probabilities."""

import inspect
from collections.abc import Sequence
from copy import copy, deepcopy
from typing import Any

import numpy as np
from scipy.special import rel_entr

from l2bench._kernels.response import powers
from l2bench.arrays import Bools, Floats, Sounds
from l2bench.exposure.tokens import Tokens

MAX_REPEATED = 50_000_000


def _given(x: Sounds) -> Any:
    """A copy, so that a learner that writes to its input harms no other."""
    return [frames.copy() for frames in x] if x.dtype == object else x.copy()


def _log(p: Any) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log(np.asarray(p, np.float64))


def _checked(answer: Any, sounds: int) -> Floats:
    log_p = np.asarray(answer, np.float64)
    if log_p.ndim != 2 or len(log_p) != sounds:
        raise ValueError(f"its probabilities have shape {log_p.shape} for {sounds} sounds")
    if np.isnan(top := log_p.max()):
        raise ValueError("its probabilities are negative or NaN")
    total = powers(log_p) @ np.ones(log_p.shape[1])
    if top > 1 or not ((total == 0) | (np.abs(total - 1) < 1e-3)).all():
        raise ValueError("its probabilities do not sum to 1")
    return log_p


def _distances(answer: Any, shape: tuple[int, ...]) -> Floats:
    distances = np.asarray(answer, np.float64)
    if distances.shape != shape or not np.isfinite(distances).all():
        raise ValueError("dissimilarity(A, B) must give one finite number per pair A[i], B[i]")
    return distances


def _aligned(evidence: Floats, classes: list[str], categories: Sequence[str]) -> Floats:
    if evidence.shape[1] != len(classes) or len(set(classes)) < len(classes):
        raise ValueError("predict_proba must give one column for each of classes_")
    if classes == list(categories):
        return evidence.copy()
    column = {name: i for i, name in enumerate(categories)}
    if strange := [name for name in classes if name not in column]:
        raise ValueError(f"classes_ holds {strange[0]!r}, which is no label that it was given")
    aligned = np.full((len(evidence), len(categories)), -np.inf)
    aligned[:, [column[name] for name in classes]] = evidence
    return aligned


class Listener:
    """A simulated listener: a learner, with a default for each optional method that it lacks."""

    def __init__(self, learner: Any, seed: int) -> None:
        self.learner = learner
        self.heard: list[Tokens] = []
        self._seed = seed
        self._known_prototypes: tuple[list[str], Sounds] | None = None

    @property
    def needs_labels(self) -> bool:
        return bool(getattr(self.learner, "needs_labels", True))

    def copy(self) -> "Listener":
        twin = copy(self)
        twin.learner, twin.heard = deepcopy(self.learner), list(self.heard)
        return twin

    def learns_from(self, tokens: Tokens) -> Bools:
        unlabelled_too = not self.needs_labels or getattr(self.learner, "uses_unlabelled", False)
        useful: Bools = (tokens.label != "") | unlabelled_too
        return useful

    def hear(self, stages: Sequence[Tokens]) -> None:
        """Learns stage by stage if the learner is incremental; else it refits on all, in order."""
        stages = [stage[useful] for stage in stages if (useful := self.learns_from(stage)).any()]
        if not stages and not self.heard:
            raise ValueError("it needs labels, and the exposure has none")
        if getattr(self.learner, "incremental", False):
            for stage in stages:
                self._train("partial_fit" if self.heard else "fit", [stage])
                self._remember([stage])
        elif stages:
            self._remember(stages)
            self._train("fit", self.heard)

    def _remember(self, stages: Sequence[Tokens]) -> None:
        self.heard += stages
        if any((stage.label != "").any() for stage in stages):
            self._known_prototypes = None

    def online(self, tokens: Tokens, categories: Sequence[str]) -> Floats:
        """The evidence for each token, given all before it; the token is then learned."""
        if hasattr(self.learner, "predict_online") and self.learns_from(tokens).all():
            x, y = _given(tokens.x), self._labels(tokens)
            if self.names_categories:
                evidence = _checked(_log(self.learner.predict_online(x, y)), len(tokens))
                classes = list(map(str, self.learner.classes_))
            else:
                classes, prototypes = self.prototypes()
                evidence = -_distances(
                    self.learner.predict_online(x, y, _given(prototypes)),
                    (len(tokens), len(classes)),
                )
            self._remember([tokens])
            return _aligned(evidence, classes, categories)
        answers, start = [], 0
        for end in np.union1d(np.flatnonzero(self.learns_from(tokens)) + 1, [len(tokens)]):
            answers.append(self.identify(tokens.x[start:end], categories))
            self.hear([tokens[start:end]])
            start = end
        return np.concatenate(answers)

    def _labels(self, tokens: Tokens) -> Any:
        missing = (tokens.label == "") | (not self.needs_labels)
        return (
            np.where(missing, np.array(None), tokens.label)
            if missing.any()
            else tokens.label.copy()
        )

    def _train(self, method: str, stages: Sequence[Tokens]) -> None:
        accepted = inspect.signature(getattr(self.learner, method)).parameters
        weighted = "sample_weight" in accepted
        tokens = Tokens.join(stages if weighted else [self._repeated(stage) for stage in stages])
        extra: dict[str, Any] = {"sample_weight": tokens.count} if (tokens.count != 1).any() else {}
        if "phones" in accepted and tokens.phones is not None and self.needs_labels:
            pairs = zip(tokens.phones.tolist(), tokens.label.tolist(), strict=True)
            extra["phones"] = [tuple(text.split()) or (label,) for text, label in pairs]
        getattr(self.learner, method)(_given(tokens.x), self._labels(tokens), **extra)

    def _repeated(self, tokens: Tokens) -> Tokens:
        if (tokens.count == 1).all():
            return tokens
        if tokens.count.sum() > MAX_REPEATED:
            raise ValueError(f"over {MAX_REPEATED:,} tokens need a fit that takes sample_weight")
        rows = np.repeat(np.arange(len(tokens)), tokens.count.astype(np.intp))
        return tokens.recounted(np.ones(len(tokens)))[
            np.random.default_rng(self._seed).permutation(rows)
        ]

    @property
    def names_categories(self) -> bool:
        """Whether it identifies by itself, or else by its dissimilarity to prototypes."""
        methods = ("predict_proba", "predict_log_proba")
        return self.needs_labels and any(hasattr(self.learner, method) for method in methods)

    def identify(self, x: Sounds, categories: Sequence[str]) -> Floats:
        """Evidence for each category: a log probability, or minus the distance to its prototype."""
        if self.names_categories:
            return _aligned(self._log_proba(x), list(map(str, self.learner.classes_)), categories)
        classes, prototypes = self.prototypes()
        pairs = np.indices((len(x), len(classes))).reshape(2, -1)
        return _aligned(
            -self.dissimilarity(x, prototypes, *pairs).reshape(len(x), -1), classes, categories
        )

    def dissimilarity(self, a: Sounds, b: Sounds, rows_a: Any, rows_b: Any) -> Floats:
        """From a[rows_a] to b[rows_b], pair by pair. The default is the Jensen-Shannon distance."""
        if hasattr(self.learner, "dissimilarity"):
            given = self.learner.dissimilarity(_given(a[rows_a]), _given(b[rows_b]))
            return _distances(given, (len(rows_a),))
        posterior = np.exp(self._log_proba(a))
        p, q = posterior[rows_a], (posterior if b is a else np.exp(self._log_proba(b)))[rows_b]
        divergence = (rel_entr(2 * p, p + q) + rel_entr(2 * q, p + q)).sum(axis=1) / 4
        return np.asarray(np.sqrt(np.maximum(divergence, 0)))

    def _log_proba(self, x: Sounds) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            if hasattr(self.learner, "predict_log_proba"):
                return _checked(self.learner.predict_log_proba(_given(x)), len(x))
            return _checked(_log(self.learner.predict_proba(_given(x))), len(x))

    def prototypes(self) -> tuple[list[str], Sounds]:
        self._known_prototypes = self._known_prototypes or self._find_prototypes()
        return self._known_prototypes

    def _find_prototypes(self) -> tuple[list[str], Sounds]:
        """Each label's mean token; among sequences, the one whose mean frame is nearest to it."""
        tokens = Tokens.join(self.heard)
        labels = sorted(set(tokens.label.tolist()) - {""})
        if not labels:
            raise ValueError("identification needs labelled exposure to make prototypes from")
        prototypes = np.empty((len(labels), *tokens.x.shape[1:]), tokens.x.dtype)
        for i, label in enumerate(labels):
            own = tokens[tokens.label == label]
            if own.x.dtype == object:
                means = np.array([frames.mean(axis=0) for frames in own.x])
                gaps = means - np.average(means, axis=0, weights=own.count)
                prototypes[i] = own.x[np.argmin((gaps**2).sum(axis=1))]
            else:
                prototypes[i] = np.average(own.x, axis=0, weights=own.count)
        return labels, prototypes
