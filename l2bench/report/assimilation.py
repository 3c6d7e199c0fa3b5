"""The results of `assimilate`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from l2bench.plots import confusion, panels
from l2bench.report.prose import describe_learners, describe_study, setup, title_of
from l2bench.report.results import Results
from l2bench.report.sheet import Block, Paragraph, Sheet, number
from l2bench.statistics.correlation import spearman

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WHO = "study group learner"
COLUMNS = {
    "matrix": f"{_WHO} category heard_as predicted observed rating".split(),
    "contrasts": f"""{_WHO} first second first_as second_as assimilation overlap
        observed_overlap""".split(),
}
HARDEST = 10


@dataclass(frozen=True, eq=False, repr=False)
class Assimilation(Results):
    matrix: pd.DataFrame
    contrasts: pd.DataFrame

    main_tables = ("matrix", "contrasts")

    def blocks(self, detail: bool = False) -> Iterator[Block]:
        (record,) = self.run["studies"]
        tag = ", simulated listeners" * record["simulated"]
        yield from describe_study(record)
        yield describe_learners(self.run, detail)
        for (group, learner), matrix in self.matrix.groupby(["group", "learner"], sort=False):
            name, l1 = f"{group}{tag}, by {learner}", record["groups"][group]["l1"]
            yield _matrix(matrix, f"{name}: percent heard as each category of {l1}")
            contrasts = self.contrasts[
                (self.contrasts["group"] == group) & (self.contrasts["learner"] == learner)
            ]
            if len(contrasts):
                yield _hardest(contrasts if detail else contrasts.head(HARDEST), name)
                yield Paragraph(_summary(contrasts), strong=True)

    def figures(self) -> "dict[str, Figure]":
        parts = {
            f"{group}: {learner if column == 'predicted' else 'observed'}": rows.assign(
                response=rows["heard_as"], share=rows[column], n=1
            )
            for column in ("predicted", "observed")
            for (group, learner), rows in self.matrix.dropna(subset=column).groupby(
                ["group", "learner"], sort=False
            )
        }
        figure, axes = panels(list(parts), 3, (4, 3.8), title_of(self.run["studies"][0]))
        for ax, rows in zip(axes, parts.values(), strict=True):
            confusion(ax, rows, "foreign category", "heard as")
        return {"assimilation": figure}

    def methods(self) -> str:
        return (
            f"{setup(self.run)} Each was trained on the first language alone, and classified the "
            "foreign tokens under probability matching; nothing was fitted to responses. A "
            "contrast's overlap is the sum, over native categories, of the smaller of its two "
            "members' shares. It is single-category if both are most often heard as the same "
            "native category."
        )


def _matrix(matrix: pd.DataFrame, title: str) -> Sheet:
    def cell(row: "pd.Series[float]") -> str:
        if max(row["predicted"], row["observed"] if pd.notna(row["observed"]) else 0) < 0.005:
            return "."
        observed = f"/{100 * row['observed']:.0f}" if pd.notna(row["observed"]) else ""
        return f"{100 * row['predicted']:.0f}{observed}" + (
            f" ({row['rating']:.1f})" if pd.notna(row["rating"]) else ""
        )

    table = matrix.assign(cell=matrix.apply(cell, axis=1)).pivot(
        index="category", columns="heard_as", values="cell"
    )
    parts = {"observed": "Predicted/observed", "rating": " (mean rating)"}
    caption = "".join(text for column, text in parts.items() if matrix[column].notna().any())
    rows = [[str(name), *row] for name, row in table.iterrows()]
    return Sheet(title, ["", *table.columns], rows, 1, caption)


def _hardest(contrasts: pd.DataFrame, name: str) -> Sheet:
    rows = [
        [
            f"{row['first']} - {row['second']}",
            row["assimilation"],
            ", ".join(dict.fromkeys([row["first_as"], row["second_as"]])),
            number(row["overlap"]),
            number(row["observed_overlap"]),
        ]
        for row in contrasts.to_dict("records")
    ]
    header = ["contrast", "assimilation", "heard as", "overlap", "observed"]
    caption = "Overlap is the share of answers that the two have in common."
    return Sheet(f"{name}: the hardest contrasts", header, rows, 3, caption).trimmed()


def _summary(contrasts: pd.DataFrame) -> str:
    top, single = contrasts.iloc[0], int((contrasts["assimilation"] == "single-category").sum())
    rho, _ = spearman(
        contrasts["overlap"].to_numpy(), contrasts["observed_overlap"].to_numpy(float)
    )
    agreement = (
        f" Predicted and observed overlaps correlate at rho = {rho:.2f}." if pd.notna(rho) else ""
    )
    return (
        f"{top['first']} - {top['second']} should be hardest (overlap {top['overlap']:.2f}). "
        f"{single} of {len(contrasts)} contrasts fall into a single category.{agreement}"
    )
