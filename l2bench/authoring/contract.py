"""What l2bench expects of a learner, as checks. Each raises if the learner breaks its rule."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

import numpy as np

from l2bench.arrays import Floats, Sounds
from l2bench.authoring.workloads import as_frames
from l2bench.exposure.tokens import Tokens
from l2bench.learning.adapter import Listener
from l2bench.learning.job import Job
from l2bench.learning.questions import Identify
from l2bench.learning.spec import LearnerSpec
from l2bench.learning.workers import on_cores

# F1 and F2 in Hz, and not in alphabetical order, so that a wrong order of classes_ shows.
VOWELS = {"i": (380, 2300), "ɛ": (600, 1800), "a": (820, 1300)}
NEW_VOWEL = {"æ": (1000, 2600)}
CATEGORIES = tuple(sorted(VOWELS | NEW_VOWEL))
SEED = 7


class Broken(Exception):
    pass


def _tokens(spec: LearnerSpec, each: int, vowels: dict[str, tuple[int, int]] = VOWELS) -> Tokens:
    rng, labels = np.random.default_rng(each), np.tile(list(vowels), each)
    x = np.tile(list(vowels.values()), (each, 1)) + rng.normal(0, (30, 70), (len(labels), 2))
    if spec.takes == "frames":
        sounds = as_frames(np.column_stack([x, x.sum(axis=1)]) / 100, 12, 0.2)
    else:
        sounds = np.ascontiguousarray(x[:, : getattr(spec.example, "max_cues", None)])
    return Tokens(sounds, labels, np.ones(len(labels)))


def _job(spec: LearnerSpec, *schedule: Tokens) -> Job:
    question = Identify(_tokens(spec, 5).x, CATEGORIES)
    return Job(spec, SEED, schedule or (_tokens(spec, 30),), (question,))


def _answer(job: Job, listener: Listener | None = None) -> Floats:
    """The adapter checks shapes and sums; it lets a row of zeros pass as a guess."""
    return job.ask(listener or job.train())[0]


def _same(a: Floats, b: Floats) -> bool:
    return bool(np.allclose(a, b, rtol=1e-9, atol=1e-9))


def probabilities(spec: LearnerSpec) -> None:
    listener = (job := _job(spec)).train()
    evidence = _answer(job, listener)
    if not listener.names_categories:
        return
    p = np.exp(evidence)
    if not np.allclose(p.sum(axis=1), 1, atol=1e-6):
        raise Broken("its probabilities do not sum to 1 for sounds like those it was trained on")
    learner = listener.learner
    if hasattr(learner, "predict_proba") and hasattr(learner, "predict_log_proba"):
        plain = job.train()
        plain.learner = _Watched(plain.learner, hidden="predict_log_proba")
        if not np.allclose(np.exp(_answer(job, plain)), p, atol=1e-6):
            raise Broken("predict_log_proba is not the log of predict_proba")


def columns(spec: LearnerSpec) -> None:
    listener = (job := _job(spec)).train()
    if listener.names_categories:
        right = np.equal.outer(_tokens(spec, 5).label, CATEGORIES)
        if np.exp(_answer(job, listener))[right].mean() < 0.6 / len(VOWELS):
            raise Broken(
                "it is below chance on distinct vowels. Are its columns ordered as classes_?"
            )


def seed(spec: LearnerSpec) -> None:
    if not _same(_answer(_job(spec)), _answer(_job(spec))):
        raise Broken("two runs differ. Draw all random numbers from a parameter random_state")


class _Watched:
    """A learner whose methods complain if they write to their arguments."""

    def __init__(self, learner: Any, hidden: str = "") -> None:
        self._learner, self._hidden = learner, hidden

    def __getattr__(self, name: str) -> Any:
        if name == self._hidden:
            raise AttributeError(name)
        if not callable(method := getattr(self._learner, name)):
            return method

        @wraps(method)
        def watched(*arguments: Any, **named: Any) -> Any:
            given = [*arguments, *named.values()]
            before = list(map(_contents, given))
            answer = method(*arguments, **named)
            if before != list(map(_contents, given)):
                raise Broken(f"{name} changes its arguments. Work on a copy")
            return answer

        return watched


def _contents(sounds: Sounds | list[Any]) -> list[Any]:
    return [np.asarray(part).tolist() for part in sounds]


def inputs(spec: LearnerSpec) -> None:
    listener, tokens = Listener(_Watched(spec.make(SEED)), SEED), _tokens(spec, 10)
    listener.hear([tokens.recounted(tokens.count * 2)])
    listener.identify(tokens.x, CATEGORIES)
    listener.online(tokens[:2], CATEGORIES)


def one_category(spec: LearnerSpec) -> None:
    _answer(_job(spec, _tokens(spec, 30, NEW_VOWEL)))


def one_token(spec: LearnerSpec) -> None:
    _answer(_job(spec, _tokens(spec, 1, NEW_VOWEL)))
    _answer(_job(spec, _tokens(spec, 1)))


def more_exposure(spec: LearnerSpec) -> None:
    first, second = _tokens(spec, 30), _tokens(spec, 30, NEW_VOWEL)
    listener = _job(spec, first).train().copy()
    listener.hear([second])
    evidence = _answer(job := _job(spec, first, second), listener)
    if listener.names_categories and set(map(str, listener.learner.classes_)) != set(CATEGORIES):
        raise Broken("classes_ does not hold both the old categories and the new one")
    if not spec.is_stochastic and not _same(evidence, _answer(job)):
        raise Broken("a second fit remembers the first. Let fit start afresh")


def online(spec: LearnerSpec) -> None:
    tokens = _tokens(spec, 1)
    relabelled = replace(tokens, label=tokens.label[[0, 1, 0]])
    answers = [_job(spec).train().online(heard, CATEGORIES) for heard in (tokens, relabelled)]
    if hasattr(spec.example, "predict_online") and not _same(*answers):
        raise Broken("predict_online must predict each token before it learns that token's label")


def tunables(spec: LearnerSpec) -> None:
    for name, bounds in spec.tunable.items():
        listener = (job := _job(spec)).train()
        if not hasattr(listener.learner, name):
            raise Broken(f"the tunable {name!r} is not one of its attributes")
        for value in (bounds.low, bounds.high):
            each = np.full(np.shape(job.schedule[0].x[0])[-1], value)
            setattr(listener.learner, name, each if bounds.per_cue else value)
            _answer(job, listener)


def worker(spec: LearnerSpec) -> None:
    ((_, (there,)),) = on_cores([("", _job(spec))], 2)
    if not _same(there, _answer(_job(spec))):
        raise Broken("it answers differently in another process")


CHECKS: dict[str, Callable[[LearnerSpec], None]] = {
    "probabilities sum to 1": probabilities,
    "columns follow classes_": columns,
    "a seed repeats": seed,
    "inputs are not modified": inputs,
    "one category": one_category,
    "one token": one_token,
    "more exposure": more_exposure,
    "trial by trial": online,
    "tunable parameters": tunables,
    "runs in a worker": worker,
}
