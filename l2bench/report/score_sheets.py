"""The tables of a comparison: their columns, and each laid out for reading."""

from typing import Any

import pandas as pd

from l2bench.report.sheet import Sheet, number, once, p_value, span, text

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


def _rows(table: pd.DataFrame) -> list[Any]:
    return list(table.itertuples(index=False))


def scores_sheet(scores: pd.DataFrame, name: str, group: dict[str, Any]) -> Sheet:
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


def anova_sheet(anova: pd.DataFrame, tag: str) -> Sheet:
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


def contrasts_sheet(contrasts: pd.DataFrame, tag: str, detail: bool) -> Sheet:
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


def estimates_sheet(scores: pd.DataFrame, tag: str) -> Sheet:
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


def likeness_sheet(likeness: pd.DataFrame, tag: str, margin: float) -> Sheet:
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
