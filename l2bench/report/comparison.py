"""The results of `compare`, and how they are laid out for reading."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from l2bench.report.results import Results
from l2bench.report.sheet import Block, Heading, Paragraph, Sheet, number, once, p_value, span, text

_WHO = ["study", "group", "learner"]
COLUMNS = {
    "scores": [
        *_WHO,
        *("log_likelihood", "chance", "ceiling", "explained", "explained_low", "explained_high"),
        *("match", "fitted", "sharpness", "lapse", "exposure", "exposure_low", "exposure_high"),
        *("likeness", "normalise", "mapping", "baseline", "simulated"),
        *("listeners", "items", "responses"),
    ],
    "anova": [
        "study",
        "measure",
        "unit",
        "effect",
        "df1",
        "df2",
        "F",
        "p",
        "eta_squared",
        "epsilon",
    ],
    "contrasts": [
        *_WHO,
        "against",
        "unit",
        "difference",
        "low",
        "high",
        "t",
        "df",
        "p",
        "p_holm",
        "baseline",
    ],
    "verdicts": ["study", "group", "winner", "verdict"],
    "likeness": [
        *_WHO,
        *("response", "cue", "measure", "listeners", "difference", "low", "high"),
        *("p_zero", "p_equivalent", "p_different"),
    ],
    "parameters": [*_WHO, "fold", "parameter", "value"],
    "units": [*_WHO, "unit", "id", "log_likelihood"],
    "predictions": [
        *_WHO,
        "stimulus",
        "a",
        "b",
        "condition",
        "phase",
        "response",
        "count",
        "observed",
        "predicted",
    ],
}
# Longer lists of contrasts are cut down to those of the best learner.
MAX_CONTRASTS = 6


def _rows(table: pd.DataFrame) -> list[Any]:
    return list(table.itertuples(index=False))


def describe_study(record: dict[str, Any], run: dict[str, Any]) -> Iterator[Block]:
    yield Heading(record["name"] + (" (simulated listeners)" if record["simulated"] else ""))
    if record["description"]:
        yield Paragraph(record["description"])
    if record["stand_ins"]:
        yield Paragraph("The stimuli are stand-ins: the cues of the sounds played are not known.")
    if record["cues"]:
        yield Paragraph(
            f"Cues: {', '.join(record['cues'])} ({'; '.join(record['normalise'].values())})."
        )


def describe_learners(run: dict[str, Any], detail: bool) -> Paragraph:
    def shown(settings: dict[str, Any]) -> str:
        listed = list(settings.items())[: None if detail else 2]
        return ", ".join(f"{name}={value}" for name, value in listed)

    learners = run["parameters"]["learners"].items()
    parts = [f"{name} ({shown(settings)})" if settings else name for name, settings in learners]
    return Paragraph(f"Learners: {'; '.join(parts)}.")


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Results):
    scores: pd.DataFrame
    anova: pd.DataFrame
    contrasts: pd.DataFrame
    verdicts: pd.DataFrame
    likeness: pd.DataFrame
    parameters: pd.DataFrame
    units: pd.DataFrame
    predictions: pd.DataFrame

    main_tables = ("scores", "anova", "contrasts")

    def blocks(self, detail: bool = False) -> Iterator[Block]:
        for record in self.run["studies"]:
            own = {
                k: t[t["study"] == record["name"]]
                for k, t in self.tables.items()
                if k not in ("units", "predictions")
            }
            tag = ", simulated listeners" if record["simulated"] else ""
            yield from describe_study(record, self.run)
            yield describe_learners(self.run, detail)
            sheets = [
                _scores(own["scores"][own["scores"]["group"] == name], name + tag, group)
                for name, group in record["groups"].items()
            ]
            sheets += [_anova(own["anova"], tag), _contrasts(own["contrasts"], tag, detail)]
            if detail:
                margin = self.run["parameters"]["margin"]
                sheets += [_estimates(own["scores"], tag), _likeness(own["likeness"], tag, margin)]
            yield from (sheet.trimmed() for sheet in sheets if sheet.rows)
            if detail:
                yield from (Paragraph(f"Source: {citation}") for citation in record["citations"])
            for row in _rows(own["verdicts"]):
                yield Paragraph(f"{row.group}{tag}: {row.verdict}", strong=True)


def _scores(scores: pd.DataFrame, name: str, group: dict[str, Any]) -> Sheet:
    rows = _rows(scores.sort_values(["baseline", "log_likelihood"], ascending=[True, False]))
    first = rows[0]
    who = "pooled counts" if pd.isna(first.listeners) else f"{first.listeners:,.0f} listeners"
    languages = f"L1 {group['l1']}, L2 {group['l2']}; " if group["l2"] else ""
    return Sheet(
        f"{name}: {languages}{who}, {first.items:,} items, {first.responses:,} responses",
        ["learner", "explained", "95% CI", "log lik.", "match", "L2 exposure", "vs. humans"],
        [
            [
                f"({row.learner})" if row.baseline else row.learner,
                number(row.explained),
                span(row.explained_low, row.explained_high),
                number(row.log_likelihood, 3),
                number(row.match),
                f"{number(row.exposure)} {span(row.exposure_low, row.exposure_high)}".strip(),
                text(row.likeness),
            ]
            for row in rows
        ],
        caption=f"Held-out {' and '.join(group['held_out'])}. Explained: 0 is chance "
        f"({first.chance:.3f}), 1 the ceiling ({first.ceiling:.3f}).",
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
    def shown(value: Any) -> str:
        return "" if pd.isna(value) else f"{value:.3g}"

    extra = [column for column in scores.columns if column not in COLUMNS["scores"]]
    columns = ["sharpness", "lapse", "exposure", *extra]
    rows = [
        [
            str(row["group"]),
            str(row["learner"]),
            str(row["fitted"]),
            *(shown(row[c]) for c in columns),
        ]
        for row in scores.to_dict("records")
    ]
    title = f"Parameters, fitted to all responses{tag}"
    return Sheet(
        title,
        ["group", "learner", "fitted", *columns],
        once(rows),
        2,
        "The scores use each fold's own estimates.",
    )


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
