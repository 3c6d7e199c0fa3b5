"""The results of `compare`, and how they are laid out for reading."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from l2bench.errors import unknown
from l2bench.plots.figures import Look, response_figure, scores_figure
from l2bench.plots.labels import responses
from l2bench.report.continuum import boundary_blocks
from l2bench.report.leaderboard import leaderboard
from l2bench.report.prose import describe_learners, describe_study, setup, title_of
from l2bench.report.results import Results
from l2bench.report.sheet import Block, Paragraph, Sheet, number, once, p_value, span, text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WHO = "study group learner"
COLUMNS = {
    "scores": f"""{_WHO} log_likelihood chance ceiling explained explained_low explained_high match
        fitted sharpness lapse exposure exposure_low exposure_high accuracy human_accuracy
        rank_correlation phase likeness normalise mapping baseline simulated listeners items
        responses""".split(),
    "anova": "study measure unit effect df1 df2 F p eta_squared epsilon".split(),
    "contrasts": f"{_WHO} against unit difference low high t df p p_holm baseline".split(),
    "verdicts": "study group winner verdict".split(),
    "likeness": f"""{_WHO} response cue measure listeners difference low high p_zero p_equivalent
        p_different""".split(),
    "boundaries": f"{_WHO} condition phase cue observed predicted error".split(),
    "parameters": f"{_WHO} fold parameter value".split(),
    "units": f"{_WHO} phase unit id log_likelihood".split(),
    "predictions": f"""{_WHO} stimulus a b condition phase response count observed predicted
        matching""".split(),
}
# Longer lists of contrasts are cut down to those of the best learner.
MAX_CONTRASTS = 6
MAX_GROUPS = 6  # in a figure
MAX_STUDIES = 2  # more are shown as a leaderboard


def _rows(table: pd.DataFrame) -> list[Any]:
    return list(table.itertuples(index=False))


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
            sheets = [
                _scores(
                    rows,
                    ", ".join(filter(None, [str(name), text(phase)])) + tag,
                    record["groups"][name],
                )
                for (name, phase), rows in own["scores"].groupby(
                    ["group", "phase"], sort=False, dropna=False
                )
            ]
            sheets += [_anova(own["anova"], tag), _contrasts(own["contrasts"], tag, detail)]
            if detail:
                margin = self.run["parameters"]["margin"]
                sheets += [_estimates(own["scores"], tag), _likeness(own["likeness"], tag, margin)]
            yield from (sheet.trimmed() for sheet in sheets if sheet.rows)
            yield from boundary_blocks(own["boundaries"], tag)
            if detail:
                yield from (Paragraph(f"Source: {citation}") for citation in record["citations"])
            for row in _rows(own["verdicts"]):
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
            best = (
                learners.sort_values("log_likelihood")
                .groupby("group")
                .tail(3)
                .groupby("group")["learner"]
                .agg(list)
            )
            groups = {
                group: table[~table["source"].isin(set(learners["learner"]) - set(best[group]))]
                for group in [
                    g
                    for g, about in record["groups"].items()
                    if about["task"] != "ABX" and g in best
                ][:MAX_GROUPS]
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


def _scores(scores: pd.DataFrame, name: str, group: dict[str, Any]) -> Sheet:
    rows = _rows(scores.sort_values(["baseline", "log_likelihood"], ascending=[True, False]))
    first = rows[0]
    who = (
        "pooled counts"
        if pd.isna(first.listeners)
        else f"{first.listeners:,.0f} listener" + "s" * (first.listeners != 1)
    )
    languages = f"L1 {group['l1']}, L2 {group['l2']}; " if group["l2"] else ""
    abx = f" Listeners: {first.human_accuracy:.2f} correct; rho ranks the triplets." * pd.notna(
        first.accuracy
    )
    scale = (
        f"Explained: 0 is chance ({first.chance:.3f}), 1 the ceiling ({first.ceiling:.3f})."
        if pd.notna(first.explained)
        else f"Chance is {first.chance:.3f}."
    )
    return Sheet(
        f"{name}: {languages}{who}, {first.items:,} items, {first.responses:,} responses",
        [
            "learner",
            "explained",
            "95% CI",
            "log lik.",
            "match",
            "L2 exposure",
            "vs. humans",
            "correct",
            "rho",
        ],
        [
            [
                f"({row.learner})" if row.baseline else row.learner,
                number(row.explained),
                span(row.explained_low, row.explained_high),
                number(row.log_likelihood, 3),
                number(row.match) if pd.isna(row.accuracy) else "",
                f"{number(row.exposure)} {span(row.exposure_low, row.exposure_high)}".strip(),
                text(row.likeness),
                number(row.accuracy),
                number(row.rank_correlation),
            ]
            for row in rows
        ],
        caption=f"Held-out {' and '.join(group['held_out'])}. {scale}{abx}",
    )


def _anova(anova: pd.DataFrame, tag: str) -> Sheet:
    rows = [
        [
            r.unit,
            r.effect,
            f"{r.df1:.1f}, {r.df2:.1f}",
            number(r.F),
            p_value(r.p),
            number(r.eta_squared),
        ]
        for r in _rows(anova)
    ]
    title = f"ANOVA on log likelihood, Greenhouse-Geisser corrected{tag}"
    return Sheet(title, ["by", "effect", "df", "F", "p", "partial η²"], once(rows), 2)


def _contrasts(contrasts: pd.DataFrame, tag: str, detail: bool) -> Sheet:
    rows = []
    for _, own in contrasts.groupby("group", sort=False):
        if not detail:
            own = own[~own["baseline"]]
            if len(own) > MAX_CONTRASTS:
                own = own[own["learner"] == own["learner"].iloc[0]]
        rows += [
            [
                r.group if contrasts["group"].nunique() > 1 else "",
                r.unit,
                f"{r.learner} - {r.against}",
                number(r.difference, 3),
                span(r.low, r.high, 3),
                p_value(r.p_holm),
            ]
            for r in _rows(own)
        ]
    header = ["group", "by", "contrast", "difference", "95% CI", "p (Holm)"]
    return Sheet(f"Paired contrasts of log likelihood{tag}", header, once(rows, 2), 3)


def _estimates(scores: pd.DataFrame, tag: str) -> Sheet:
    columns = [
        "sharpness",
        "lapse",
        "exposure",
        *(x for x in scores.columns if x not in COLUMNS["scores"]),
    ]
    scores = scores[scores["phase"].isna()]
    rows = [
        [
            row["group"],
            row["learner"],
            str(row["fitted"]),
            ", ".join(f"{x} {row[x]:.3g}" for x in columns if pd.notna(row[x])),
        ]
        for row in scores.to_dict("records")
    ]
    header, caption = (
        ["group", "learner", "fitted", "values"],
        "The scores use each fold's own estimates.",
    )
    return Sheet(f"Parameters, fitted to all responses{tag}", header, once(rows), 4, caption)


def _likeness(likeness: pd.DataFrame, tag: str, margin: float) -> Sheet:
    order = likeness["difference"].abs().sort_values(ascending=False).index
    worst = likeness.loc[order].groupby(["group", "learner"]).head(3)
    rows = [
        [
            r.group,
            r.learner,
            f"{r.response} {r.cue} {r.measure}",
            number(r.difference),
            span(r.low, r.high),
        ]
        for r in _rows(worst.sort_values(["group", "learner"], kind="stable"))
    ]
    return Sheet(
        f"Largest differences, listeners minus learner{tag}",
        ["group", "learner", "measure", "difference", "95% CI"],
        once(rows, 2),
        3,
        f"In SDs of the stimuli's cue. The margin of equivalence is {margin:g}.",
    )
