"""Any Stochastic OT grammar, trained and evaluated as in Praat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from l2bench._kernels.tableaux import Tableaux
from l2bench.arrays import Floats, Ints
from l2bench.errors import InputError
from l2bench.seeds import generator
from l2bench.tables.table import Table, clean_label

UPDATE_RULE = "Symmetric all"
_BATCH = 1_000_000  # pairs drawn at a time


class Tableau(NamedTuple):
    input: str
    outputs: Sequence[str]
    violations: NDArray[Any]  # candidates x constraints


@dataclass(frozen=True, eq=False, repr=False)
class Grammar:
    constraints: Sequence[str]
    rankings: Floats
    plasticities: Floats  # each constraint's factor
    tableaux: Sequence[Tableau]
    fixed: Sequence[tuple[int, int]] = ()  # the higher and the lower constraint, counted from 0
    leak: float = 0.0
    remark: str = ""  # a comment for the file

    def __repr__(self) -> str:
        return f"<Grammar: {len(self.constraints):,} constraints, {len(self.tableaux):,} tableaux>"

    @cached_property
    def _kernel(self) -> Tableaux:
        return Tableaux(tableau.violations for tableau in self.tableaux)

    def ranking_table(self) -> pd.DataFrame:
        """From the highest constraint down."""
        table = pd.DataFrame({"constraint": self.constraints, "ranking": self.rankings})
        return table.sort_values("ranking", ascending=False, kind="stable")

    def learn(
        self,
        pairs: pd.DataFrame,
        *,
        noise: float = 2.0,
        update_rule: str = UPDATE_RULE,
        plasticity: float = 1.0,
        replications: int = 100_000,
        decrement: float = 0.1,
        plasticities: int = 4,
        plasticity_noise: float = 0.1,
        honour_fixed: bool = True,
        chews: int = 1,
        seed: int = 0,
    ) -> Self:
        """A new grammar, as after Praat's "Learn...", whose defaults these are.

        `pairs` has the columns input, output and weight.
        """
        if update_rule.lower() != UPDATE_RULE.lower():
            raise InputError(
                f"The update rule {update_rule!r} is not implemented, only {UPDATE_RULE!r}."
            )
        if self.leak:
            raise InputError(
                f"Learning with a leak ({self.leak:g}) is not implemented. Set it to 0."
            )
        _positive(plasticity=plasticity, decrement=decrement, chews=chews)
        _positive(replications=replications, plasticities=plasticities)
        if plasticities > 1000:
            raise InputError("There can be at most 1,000 plasticities.")
        if not 0 <= plasticity_noise <= 1 or decrement > 1:
            raise InputError("The plasticity noise and the decrement must be from 0 to 1.")
        rng = _generator(noise, seed)
        inputs, outputs, shares = self._find(pairs)
        for tableau in (self.tableaux[i] for i in np.unique(inputs)):
            if len(set(tableau.outputs)) < len(tableau.outputs):
                raise InputError(
                    "Learning with two candidates of one name is not implemented. Rename one in "
                    f"the tableau of {tableau.input!r}."
                )
        rankings, steps = self.rankings, [plasticity * decrement**i for i in range(plasticities)]
        fixed = self._honourable(steps[-1]) if honour_fixed and self.fixed else None
        for step in steps:
            size = step * self.plasticities
            for start in range(0, replications, _BATCH):
                drawn = _draw(shares, min(_BATCH, replications - start), rng)
                rankings = self._kernel.learn(
                    rankings, inputs[drawn], outputs[drawn], size, size,
                    chews, noise, plasticity_noise, rng, fixed, step,
                )  # fmt: skip
        return replace(self, rankings=rankings)

    def distribution(
        self, draws: int = 100_000, *, noise: float = 2.0, seed: int = 0
    ) -> pd.DataFrame:
        """How often each candidate wins, as in Praat's "To output Distributions..."."""
        wins = np.concatenate(self._wins(range(len(self.tableaux)), draws, noise, seed))
        names = [(t.input, output) for t in self.tableaux for output in t.outputs]
        return pd.DataFrame(names, columns=["input", "output"]).assign(
            weight=wins, share=wins / draws
        )

    def fraction_correct(
        self, pairs: pd.DataFrame, draws: int = 100_000, *, noise: float = 2.0, seed: int = 0
    ) -> float:
        """The chance that the grammar gives a pair's output, with `draws` evaluations per input."""
        inputs, outputs, shares = self._find(pairs)
        used = np.unique(inputs).tolist()
        wins = dict(zip(used, self._wins(used, draws, noise, seed), strict=True))
        right = [
            wins[i][np.array(self.tableaux[i].outputs) == self.tableaux[i].outputs[output]].sum()
            for i, output in zip(inputs.tolist(), outputs.tolist(), strict=True)
        ]
        return float(shares @ right / draws)

    def _wins(self, inputs: Sequence[int], draws: int, noise: float, seed: int) -> list[Any]:
        _positive(draws=draws)
        rng = _generator(noise, seed)
        return [self._kernel.evaluate(self.rankings, i, draws, noise, rng) for i in inputs]

    def _find(self, pairs: pd.DataFrame) -> tuple[Ints, Ints, Floats]:
        """The tableau, candidate and share of each pair that has weight."""
        table = Table.of("The pairs", pairs)
        table.require(["input", "output"])
        weights = table.numbers("weight")
        table.check(weights < 0, "weight", "{} is negative. Correct it")
        if not weights.any():
            raise InputError("No pair has a weight above 0.")
        table = table.where(weights > 0)
        # Reversed, so that the first of two equal names is found, as in Praat.
        places = {clean_label(t.input): i for i, t in reversed(list(enumerate(self.tableaux)))}
        inputs = np.array([places.get(clean_label(x), -1) for x in table.frame["input"].tolist()])
        table.check(inputs < 0, "input", "{} has no tableau in the grammar. Add one")
        candidates = {
            i: {clean_label(x): j for j, x in reversed(list(enumerate(self.tableaux[i].outputs)))}
            for i in set(inputs.tolist())
        }
        asked = zip(inputs.tolist(), table.frame["output"].tolist(), strict=True)
        outputs = np.array([candidates[i].get(clean_label(x), -1) for i, x in asked])
        table.check(outputs < 0, "output", "{} is no candidate for its input. Add it there")
        return inputs, outputs, weights[weights > 0] / weights.sum()

    def _honourable(self, step: float) -> Ints:
        """The fixed rankings, if restoring them by such steps comes to an end."""
        order: TopologicalSorter[int] = TopologicalSorter()
        for higher, lower in self.fixed:
            order.add(lower, higher)
        try:
            order.prepare()
        except CycleError:
            raise InputError("The fixed rankings form a circle. Remove one of them.") from None
        if (
            step * 1e9 < max(np.abs(self.rankings).max(), 1)
            or np.abs(self.plasticities).max() > 1000
        ):
            raise InputError(
                "Restoring the fixed rankings would take too many steps. Raise the last plasticity, "
                "or lower the constraints' own."
            )
        return np.array(self.fixed, np.intp)


def _draw(shares: Floats, count: int, rng: np.random.Generator) -> Ints:
    return rng.permutation(np.repeat(np.arange(len(shares)), rng.multinomial(count, shares)))


def _positive(**values: float) -> None:
    for name, value in values.items():
        if not 0 < value <= 1e12:
            raise InputError(f"The {name} must be above 0 and at most 1e12, not {value}.")


def _generator(noise: float, seed: int) -> np.random.Generator:
    if noise == 0:
        raise InputError("An evaluation noise of 0, with its crucial ties, is not implemented.")
    _positive(noise=noise)
    return generator(seed, "grammar")
