"""The results of `compare`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from l2bench.errors import unknown
from l2bench.plots.figures import Look, response_figure, scores_figure
from l2bench.plots.labels import responses
from l2bench.report import score_sheets as sheets
from l2bench.report.continuum import boundary_blocks
from l2bench.report.leaderboard import leaderboard
from l2bench.report.prose import describe_learners, describe_study, setup, title_of
from l2bench.report.results import Results
from l2bench.report.sheet import Block, Paragraph, text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_GROUPS, MAX_LEARNERS = 6, 3  # in a figure
MAX_STUDIES = 2  # more are shown as a leaderboard


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Results):
    scores: pd.DataFrame
    anova: pd.DataFrame
    contrasts: pd.DataFrame
    verdicts: pd.DataFrame
    likeness: pd.DataFrame
    boundaries: pd.DataFrame
    parameters: pd.DataFrame
    units: pd.DataFrame
    predictions: pd.DataFrame

    main_tables = ("scores", "anova", "contrasts")

    def blocks(self, detail: bool = False) -> Iterator[Block]:
        if len(self.run["studies"]) > MAX_STUDIES and not detail:
            yield from leaderboard(self.scores, self.verdicts)
            return
        for record in self.run["studies"]:
            own = {
                k: t[t["study"] == record["name"]]
                for k, t in self.tables.items()
                if k not in ("units", "predictions")
            }
            tag = ", simulated listeners" if record["simulated"] else ""
            yield from describe_study(record)
            yield describe_learners(self.run, detail)
            shown = [
                sheets.scores_sheet(
                    rows,
                    ", ".join(filter(None, [str(name), text(phase)])) + tag,
                    record["groups"][name],
                )
                for (name, phase), rows in own["scores"].groupby(
                    ["group", "phase"], sort=False, dropna=False
                )
            ]
            shown += [
                sheets.anova_sheet(own["anova"], tag),
                sheets.contrasts_sheet(own["contrasts"], tag, detail),
            ]
            if detail:
                margin = self.run["parameters"]["margin"]
                shown += [
                    sheets.estimates_sheet(own["scores"], tag),
                    sheets.likeness_sheet(own["likeness"], tag, margin),
                ]
            yield from (sheet.trimmed() for sheet in shown if sheet.rows)
            yield from boundary_blocks(own["boundaries"], tag)
            if detail:
                yield from (Paragraph(f"Source: {citation}") for citation in record["citations"])
            for row in own["verdicts"].itertuples():
                yield Paragraph(f"{row.group}{tag}: {row.verdict}", strong=True)

    def responses(
        self, group: str, study: str | None = None, matching: bool = False
    ) -> pd.DataFrame:
        """The listeners' and learners' shares of each response, for the functions of `l2bench.plots`.

        The learners follow the fitted rule, or with `matching` their own probabilities.
        """
        record = next(r for r in self.run["studies"] if study in (None, r["name"]))
        if group not in record["groups"]:
            raise unknown("group", group, record["groups"])
        rows, learners = self.predictions, self.scores["learner"][~self.scores["baseline"]]
        rows = rows[
            (rows["study"] == record["name"])
            & (rows["group"] == group)
            & rows["learner"].isin(learners)
        ]
        return responses(
            rows.assign(predicted=rows["matching"]) if matching else rows,
            tuple(record["groups"][group]["answers"]),
            record["spellings"],
            record["simulated"],
        )

    def figures(self) -> "dict[str, Figure]":
        figures = {}
        for record in self.run["studies"]:
            name, title = record["name"], title_of(record)
            scores = self.scores[self.scores["study"] == name]
            figures[f"{name} scores"] = scores_figure(scores, title)
            learners = scores[~scores["baseline"] & scores["phase"].isna()]
            ranked = learners.groupby("learner")["log_likelihood"].mean().sort_values()
            labelled = [k for k, about in record["groups"].items() if about["task"] != "ABX"]
            groups = {
                group: table[~table["source"].isin(ranked.index[:-MAX_LEARNERS])]
                for group in labelled[:MAX_GROUPS]
                if (learners["group"] == group).any()
                for table in [self.responses(group, name)]
            }
            for kind in _suitable(pd.concat(groups.values()), record) if groups else ():
                figures[f"{name} {kind}"] = response_figure(
                    kind, groups, record["cues"], Look(), title
                )
        return figures

    def methods(self) -> str:
        asked = self.run["parameters"]
        rule = {
            "fitted": "a sharpness and a lapse rate, both fitted by maximum likelihood",
            "matching": "probability matching with a fitted lapse rate",
            "best-guess": "the best guess with a fitted lapse rate",
        }[asked["rule"]]
        groups = [group for record in self.run["studies"] for group in record["groups"].values()]
        held_out = " and ".join(dict.fromkeys(x for group in groups for x in group["held_out"]))
        mapping = (
            f"L1 categories were mapped onto L2 labels by {', '.join(asked['mapping'])} mapping, "
            "and a share of L2 exposure that the study does not state was fitted. "
        ) * any(group["l2"] for group in groups)
        return (
            f"{setup(self.run)} {mapping}Responses were predicted through {rule}. All that was "
            f"fitted to responses was fitted within five folds, which held out {held_out}. The "
            "score 'explained' scales the held-out log likelihood from chance (0) to a ceiling (1) "
            "at which other listeners' responses are the prediction; its 95% interval is a "
            "bootstrap over listeners, or over items where counts are pooled. Learners were "
            "compared by listener and by item with Greenhouse-Geisser corrected ANOVAs, and with "
            "Holm-corrected paired t tests that include the jackknife variance over simulated "
            "listeners."
        )


def _suitable(table: pd.DataFrame, record: dict[str, Any]) -> list[str]:
    """The kinds of picture that say something about these responses."""
    kinds = (
        ["confusion"] if (table["category"] != "").all() and table["response"].nunique() > 2 else []
    )
    if record["stand_ins"] or not record["cues"]:
        return kinds
    if len(record["cues"]) == 1 or table["response"].nunique() == 2:
        return [*kinds, "identification"]
    return kinds + ["borders", "ellipses"] * (not kinds and table["stimulus"].nunique() <= 2000)
