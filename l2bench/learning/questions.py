"""What a trained listener can be asked."""

from dataclasses import dataclass

import numpy as np

from l2bench.arrays import Floats, Ints, Sounds, log, log_sum
from l2bench.exposure.tokens import Tokens
from l2bench.learning.adapter import Listener


@dataclass(frozen=True)
class Identify:
    """Sounds x categories: the evidence that each sound is each category."""

    sounds: Sounds
    categories: tuple[str, ...]

    def __call__(self, listener: Listener) -> Floats:
        return listener.identify(self.sounds, self.categories)

    def only(self, rows: Ints) -> "Identify":
        return Identify(self.sounds[rows], self.categories)


@dataclass(frozen=True)
class Discriminate:
    """Triplets x 2: minus the dissimilarity of x to a, and to b."""

    sounds: Sounds
    triplets: Ints  # rows of x, a and b

    def __call__(self, listener: Listener) -> Floats:
        x, others = np.repeat(self.triplets[:, 0], 2), self.triplets[:, 1:].ravel()
        return -listener.dissimilarity(self.sounds, self.sounds, x, others).reshape(-1, 2)

    def only(self, rows: Ints) -> "Discriminate":
        return Discriminate(self.sounds, self.triplets[rows])


@dataclass(frozen=True)
class Assimilate:
    """Labels x categories: the log share of all tokens with that label and heard as that category."""

    tokens: Tokens
    labels: tuple[str, ...]
    categories: tuple[str, ...]

    def __call__(self, listener: Listener) -> Floats:
        evidence = listener.identify(self.tokens.x, self.categories)
        if not listener.names_categories:  # distances have no scale; the nearest prototype wins
            nearest = evidence == evidence.max(axis=1, keepdims=True)
            evidence = log(nearest / nearest.sum(axis=1, keepdims=True))
        evidence += log(self.tokens.count / self.tokens.count.sum())[:, None]
        shares = np.full((len(self.labels), len(self.categories)), -np.inf)
        for i, label in enumerate(self.labels):
            if (rows := self.tokens.label == label).any():
                shares[i] = log_sum(evidence[rows], axis=0)
        return shares


@dataclass(frozen=True)
class Session:
    """What one human heard in training, and where in the answer the predictions for them go."""

    training: Tokens
    # For each point at which they were tested: the tokens heard by then, and the rows asked.
    tests: tuple[tuple[int, Ints, Ints], ...]  # heard, rows of the question, rows of the answer
    # The training trials that they answered: places in the training, and rows of the answer.
    answered: tuple[Ints, Ints]


@dataclass(frozen=True)
class Relive:
    """A copy of the listener goes through each human's session, in the same order."""

    question: Identify | Discriminate
    sessions: tuple[Session, ...]
    row_of_answer: Ints  # in the question; all that a listener who learns nothing needs

    def __call__(self, listener: Listener) -> Floats:
        answer = self.question(listener)[self.row_of_answer]
        for session in self.sessions:
            if listener.learns_from(session.training).any():
                self._relive(listener.copy(), session, answer)
        return answer

    def _relive(self, listener: Listener, session: Session, answer: Floats) -> None:
        (places, rows), done = session.answered, 0
        stops = {heard: (asked, to) for heard, asked, to in session.tests}
        for stop in sorted({*stops, int(places.max(initial=-1)) + 1} - {0}):
            within = (done <= places) & (places < stop)
            if within.any() and isinstance(self.question, Identify):
                online = listener.online(session.training[done:stop], self.question.categories)
                answer[rows[within]] = online[places[within] - done]
            else:
                listener.hear([session.training[done:stop]])
            if stop in stops:
                answer[stops[stop][1]] = self.question.only(stops[stop][0])(listener)
            done = stop
