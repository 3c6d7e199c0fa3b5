"""The results of `recover`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from l2bench.plots import confusion, panels
from l2bench.report.prose import describe_learners, describe_study, setup
from l2bench.report.results import Results
from l2bench.report.sheet import Block, Paragraph, Sheet, once

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DESIGN = ["study", "group", "listeners", "source"]
POWER, MIN_RUNS = 0.8, 10


def _size(listeners: Any) -> str:
    return "pooled" if pd.isna(listeners) else f"{listeners:.0f}"


@dataclass(frozen=True, eq=False, repr=False)
class Recovery(Results):
    """For listeners simulated from each `source`: the share of runs in which each `learner` ranks
    `first`, and is named the `winner`. `experiments` has each run's scores."""

    recovery: pd.DataFrame
    experiments: pd.DataFrame

    main_tables = ("recovery",)

    @classmethod
    def of(cls, run: dict[str, Any], experiments: pd.DataFrame) -> Self:
        """Learners that tie for first place share it."""
        runs = [experiments[column].fillna(0) for column in (*DESIGN, "run")]
        top = experiments["log_likelihood"].groupby(runs).rank("min", ascending=False) == 1
        experiments = experiments.assign(
            first=top / top.groupby(runs).transform("sum"), simulated=True
        )
        cells = experiments.groupby([*DESIGN, "learner", "simulated"], sort=False, dropna=False)
        return cls(run, cells[["first", "winner"]].mean().reset_index(), experiments)

    def blocks(self, detail: bool = False) -> Iterator[Block]:
        yield from describe_study(self.run["studies"][0])
        yield describe_learners(self.run, detail)
        for group, table in self.recovery.groupby("group", sort=False):
            learners, rows = list(table["learner"].unique()), []
            for (size, source), own in table.groupby(DESIGN[2:], sort=False, dropna=False):
                first, won = (own.set_index("learner")[c] for c in ("first", "winner"))
                right = won.get(source, 0.0)
                shares = [*first.reindex(learners, fill_value=0), right, won.sum() - right]
                rows.append([_size(size), str(source), *(f"{x:z.0%}" for x in shares)])
            yield Sheet(
                f"{group}, simulated listeners: how often each learner ranks first",
                ["listeners", "source", *learners, "source wins", "another wins"],
                once(rows),
                2,
                f"Of {self.run['parameters']['runs']} runs. A winner beats every other learner "
                "significantly, by listener and by item.",
            )
            yield Paragraph(_summary(table, self.run["parameters"]["runs"]), strong=True)

    def figures(self) -> "dict[str, Figure]":
        parts = list(self.recovery.groupby(["group", "listeners"], sort=False, dropna=False))
        titles = [f"{group}, {_size(size)} simulated listeners" for (group, size), _ in parts]
        figure, axes = panels(titles, 3, (3.6, 3.2), f"{self.run['studies'][0]['name']}: recovery")
        for ax, (_, rows) in zip(axes, parts, strict=True):
            cells = rows.assign(category=rows["source"], response=rows["learner"])
            confusion(ax, cells.assign(share=rows["first"], n=1), "source", "ranked first (%)")
        return {"recovery": figure}

    def methods(self) -> str:
        return (
            f"{setup(self.run)} Each learner was fitted to all responses, and then answered the "
            "trials of the study's listeners as simulated listeners, who differ by chance alone. "
            f"Each of {self.run['parameters']['runs']} such experiments was scored with every "
            "learner, trained afresh, on held-out responses."
        )


def _summary(table: pd.DataFrame, runs: int) -> str:
    own = table[table["source"] == table["learner"]]
    worst = own.groupby("listeners", dropna=False)[["first", "winner"]].min()
    enough = worst.index[worst["winner"] >= POWER]
    size = enough[0] if len(enough) else worst.index[-1]
    who = "the study's pooled counts" if pd.isna(size) else f"{size:.0f} simulated listeners"
    first, won = worst.loc[size]
    power = f"That is {'' if len(enough) else 'not '}enough for a power of {POWER:.0%}."
    return (
        f"With {who}, the least recognisable source ranks first in {first:.0%} of runs and wins "
        f"{won:.0%}. {power if runs >= MIN_RUNS else 'These are too few runs to judge the power.'}"
    )
