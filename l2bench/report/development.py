"""The results of `develop`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from l2bench.plots.figures import curves_figure
from l2bench.report.prose import describe_learners, describe_study, setup
from l2bench.report.results import Results
from l2bench.report.sheet import Block, Paragraph, Sheet, number, once, p_value, span

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_CURVE = "study l1 l2 curve learner amount total categories order mapping"
COLUMNS = {
    "curves": f"{_CURVE} test exposure l1_tokens l2_tokens accuracy low high".split(),
    "groups": f"""{_CURVE} group test exposure exposure_low exposure_high explained human_accuracy
        rho p""".split(),
    "listeners": f"{_CURVE} group listener exposure proficiency".split(),
}


@dataclass(frozen=True, eq=False, repr=False)
class Development(Results):
    curves: pd.DataFrame
    groups: pd.DataFrame
    listeners: pd.DataFrame

    main_tables = ("curves", "groups")

    def blocks(self, detail: bool = False) -> Iterator[Block]:
        (record,) = self.run["studies"]
        yield from describe_study(record)
        yield describe_learners(self.run, detail)
        for (l1, l2), curves in self.curves.groupby(["l1", "l2"], sort=False):
            on_l2, on_l1 = (curves[curves["test"] == test] for test in ("l2", "l1"))
            who = f"Simulated listeners with L1 {l1}"
            yield _sheet(on_l2, "accuracy", f"{who}: accuracy in L2 {l2}")
            yield _sheet(on_l1, "accuracy", f"{who}: accuracy in L1")
            if (on_l2["categories"] == "separate").any():
                yield _sheet(on_l2, "won_l1", f"{who}: L2 tokens heard as an L1 category")
            if detail:
                yield _sheet(on_l1, "won_l2", f"{who}: L1 tokens heard as an L2 category")
        if len(self.groups):
            yield _groups(self.groups, " (simulated listeners)" * record["simulated"])
        for (l1, l2), curves in self.curves.groupby(["l1", "l2"], sort=False):
            yield Paragraph(_summary(curves, str(l1), str(l2)), strong=True)

    def figures(self) -> "dict[str, Figure]":
        title = f"{self.run['studies'][0]['name']}: curves of simulated listeners"
        groups = self.groups
        if self.run["studies"][0]["simulated"]:
            groups = groups.assign(group=groups["group"].astype(str) + " (simulated)")
        return {
            name: curves_figure(self.curves, groups, title, measure)
            for name, measure in (("curves", "accuracy"), ("answers won", "won_l1"))
        }

    def methods(self) -> str:
        asked = self.run["parameters"]
        regimes = "; ".join(
            f"{r['amount'] or 'all'} tokens a category, "
            f"{'L2 tokens added' if r['total'] == 'added' else 'a fixed total'}, "
            f"{r['categories']} categories, {'mixed' if r['order'] == 'mixed' else 'L1 first'}"
            for r in asked["regimes"]
        )
        shares = ", ".join(f"{x:g}" for x in asked["shares"])
        scored = "all categories" if asked["scored"] == "all" else "those with counterparts"
        return (
            f"{setup(self.run)} Each was trained with L2 shares of {shares} ({regimes}), and "
            "tested on tokens of both languages that it had not heard, from other talkers where "
            f"there are several. Accuracy is the mean over {scored} under the rule "
            f"'{asked['rule']}' and {', '.join(asked['mapping'])} mapping, with 95% t intervals "
            "over simulated listeners, or over held-out blocks. A group's exposure is the share "
            "under which its responses are likeliest, with sharpness and lapse fitted."
        )


def _sheet(curves: pd.DataFrame, measure: str, title: str) -> Sheet:
    table = curves.pivot(index="curve", columns="exposure", values=measure)
    reach = (curves["high"] - curves["low"]).max() / 2
    return Sheet(
        title,
        ["share of L2", *(f"{100 * float(x):.3g}%" for x in table.columns)],
        [[name, *map(number, table.loc[name])] for name in curves["curve"].unique()],
        caption=f"95% intervals reach at most ±{reach:.2f}." if measure == "accuracy" else "",
    )


def _groups(groups: pd.DataFrame, tag: str) -> Sheet:
    rows = [
        [
            row["group"],
            row["curve"],
            f"{number(row['exposure'])} {span(row['exposure_low'], row['exposure_high'])}".strip(),
            number(row["explained"]),
            f"{number(row['rho'])} (p {p_value(row['p'])})" if pd.notna(row["rho"]) else "",
        ]
        for row in groups.sort_values("group", kind="stable").to_dict("records")
    ]
    header = ["group", "curve", "L2 exposure", "explained", "rho with proficiency"]
    return Sheet(f"Where the listeners are on the curves{tag}", header, once(rows), 2).trimmed()


def _summary(curves: pd.DataFrame, l1: str, l2: str) -> str:
    table = curves.pivot(index="exposure", columns=["test", "curve"], values="accuracy")
    early = table.index[abs(table.index.to_numpy()[1:] - 0.15).argmin() + 1]
    mixed = table.index[abs(table.index.to_numpy()[1:] - 0.5).argmin() + 1]
    gain, loss = (
        table["l2"].loc[early] - table["l2"].iloc[0],
        table["l1"].iloc[0] - table["l1"].loc[mixed],
    )
    return (
        f"From {table.index[0]:.0%} to {early:.0%} {l2}, {gain.idxmax()} gains most in {l2} "
        f"({gain.max():+.2f}). By {mixed:.0%}, {loss.idxmax()} has lost most in {l1} ({-loss.max():+.2f})."
    )
