"""The results of `replay`: a paper's claims beside what was measured."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from l2bench.report.results import Results
from l2bench.report.sheet import Block, Heading, Paragraph, Sheet, number, text

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Claim(NamedTuple):
    claim: str
    measured: str
    reproduced: bool


@dataclass(frozen=True, eq=False, repr=False)
class Replay(Results):
    title: str
    description: str
    claims: pd.DataFrame
    # By name: a title, and the table. Those without a title are saved but not shown.
    exhibits: Mapping[str, tuple[str, pd.DataFrame]]
    draw: Callable[[], "dict[str, Figure]"]

    @classmethod
    def of(
        cls,
        name: str,
        title: str,
        description: str,
        claims: Sequence[Claim],
        exhibits: Mapping[str, tuple[str, pd.DataFrame]],
        draw: Callable[[], "dict[str, Figure]"],
        results: Sequence[Results] = (),
    ) -> "Replay":
        """`results` are the analyses that it rests on; their records make up its own."""
        runs = [result.run for result in results]
        run = next(iter(runs), {}) | {
            "command": f"replay {name}",
            "studies": list(
                {study["name"]: study for run in runs for study in run["studies"]}.values()
            ),
            "analyses": [{"command": run["command"], **run["parameters"]} for run in runs],
            **{
                key: list(dict.fromkeys(x for run in runs for x in run[key]))
                for key in ("notes", "failures")
            },
        }
        return cls(
            run,
            title,
            description,
            pd.DataFrame(claims).astype({"reproduced": bool}),
            exhibits,
            draw,
        )

    @property
    def main_tables(self) -> tuple[str, ...]:  # type: ignore[override]
        return ("claims", *(name for name, (title, _) in self.exhibits.items() if title))

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {"claims": self.claims} | {name: table for name, (_, table) in self.exhibits.items()}

    def blocks(self, detail: bool = False) -> Iterator[Block]:
        def cell(value: Any) -> str:
            return number(value) if isinstance(value, float) else text(value)

        yield Heading(self.title)
        yield Paragraph(self.description)
        for title, table in self.exhibits.values():
            if title:
                rows = [list(map(cell, row)) for row in table.itertuples(index=False)]
                labels = next(
                    (i for i, kind in enumerate(table.dtypes) if kind.kind in "if"), table.shape[1]
                )
                yield Sheet(title, list(map(str, table.columns)), rows, labels)
        rows = [
            ["yes" if c["reproduced"] else "no", f"{c['claim']} Measured: {c['measured']}."]
            for c in self.claims.to_dict("records")
        ]
        yield Sheet("The paper's claims", ["holds", "claim"], rows, 2)
        yield Paragraph(
            f"{self.claims['reproduced'].sum()} of {len(self.claims)} claims are reproduced.",
            strong=True,
        )

    def figures(self) -> "dict[str, Figure]":
        return self.draw()

    def methods(self) -> str:
        version, seed = self.run["versions"]["l2bench"], self.run["seed"]
        return f"We replayed {self.title} with l2bench {version} (seed {seed}). {self.description}"
