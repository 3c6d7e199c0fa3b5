"""Weiand & Kastelein (2006): three supervised learners, from Spanish to Dutch."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.stats import f_oneway

from l2bench import Claim, Comparison, InputError, Replay, Study, compare, make_study, plots
from l2bench_datasets.weiand2006 import LISTENERS, NATIVES, PROFICIENCY, TABLE, parts

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LEARNERS = ["knn", "nb", "ot"]
PAPER_OT = {"ot.replications": 100_000, "ot.chews": 10}
TABLE_5 = pd.DataFrame(
    [[0.499, 0.744, 0.605], [0.618, 0.823, 0.701], [0.554, 0.782, 0.697]], LEARNERS, list(NATIVES)
)
# Fractions of the Dutch data that are added to all of the Spanish, which is as large.
ADDED = {"0% Dutch": 0.0, "30% Dutch": 0.3, "60% Dutch": 0.6}
DESCRIPTION = (
    "The paper's listeners were never published, so these are simulated listeners: each takes the "
    "prototype nearest to a noisy percept, which none of the learners does. They have no spelling, "
    "and their proficiency is planted. The learners hear one set of simulated natives and are scored "
    "on another, whereas the paper trained and tested on the same data. Spanish is mapped onto "
    "Dutch by its Table 6, and OT takes its 4 x 100,000 x 10 steps."
)


def design() -> Study:
    """The study, and a group for each amount of Dutch, which is scored on the Dutch natives."""
    settings, tables = parts()
    groups, responses = settings["groups"], tables["responses"]
    shares = {name: added / (1 + added) for name, added in ADDED.items()}
    shares |= {"beginners": 0.0, "advanced": shares["30% Dutch"]}
    groups |= {name: groups["beginners"] | {"exposure": share} for name, share in shares.items()}
    copies = [responses[responses["group"] == "dutch"].assign(group=name) for name in ADDED]
    return make_study(settings, **tables | {"responses": pd.concat([responses, *copies])})


def replay(study: object, **options: Any) -> Replay:
    if study is not None:
        raise InputError("This replay has its own design. Use compare and develop on your study.")
    data = design()
    result = compare(data, LEARNERS, mapping="table", parameters=PAPER_OT, **options)
    scores = result.scores.set_index(["learner", "group"])
    match, explained = (scores[column].unstack() for column in ("match", "explained"))
    match, ours = match.loc[LEARNERS], match.loc[LEARNERS, list(NATIVES)]
    growth = match[[*ADDED, "dutch"]].rename(columns={"dutch": "only Dutch"})
    anova = _papers_anova(result, data, np.random.default_rng(result.run["seed"]))
    anova["our test"] = scores["likeness"].unstack()["spanish"]
    table_5 = pd.concat({"ours": ours, "paper": TABLE_5}).swaplevel().sort_index()
    table_6 = pd.DataFrame(TABLE).fillna(0).pipe(lambda counts: counts / counts.sum())
    exhibits = {
        "table5": ("Table 5: match with simulated natives", table_5.rename_axis(["learner", "by"])),
        "table6": ("Table 6: from Spanish (columns) to Dutch", table_6.rename_axis("to")),
        "growth": ("Spanish learners' match with simulated Dutch natives", growth),
        "anova": ("Learners against simulated Spanish natives", anova.rename_axis("learner")),
    }
    return Replay.of(
        "weiand2006",
        "Weiand & Kastelein (2006), on simulated listeners",
        DESCRIPTION,
        _claims(ours, growth, explained, anova["p"], _proficiency(data)),
        {k: (title, table.reset_index()) for k, (title, table) in exhibits.items()}
        | {"scores": ("", result.scores)},
        partial(_figures, result),
        [result],
    )


def _listed(values: "pd.Series[float]", form: str = ".2f") -> str:
    return ", ".join(f"{name} {value:{form}}" for name, value in values.items())


def _claims(
    match: pd.DataFrame,
    growth: pd.DataFrame,
    explained: pd.DataFrame,
    p: "pd.Series[float]",
    effect: Any,
) -> list[Claim]:
    def falls(table: pd.DataFrame) -> bool:
        return bool((table.diff(axis=1).iloc[:, 1:] < 0).all(axis=None))

    start, native = growth["0% Dutch"], growth["only Dutch"]
    pace, beginners = (growth["30% Dutch"] - start) / (native - start), explained["beginners"]
    likeness = explained.loc[LEARNERS, list(PROFICIENCY)].mean(axis=1)
    return [
        Claim(
            "Each learner matches Spanish best, then Portuguese, then Dutch.",
            f"mean match {_listed(match.mean())}",
            falls(match[["spanish", "portuguese", "dutch"]]),
        ),
        Claim(
            "In each language naive Bayes matches best, then OT, then 3-NN.",
            f"mean match {_listed(match.mean(axis=1))}",
            falls(match.T[["nb", "ot", "knn"]]),
        ),
        Claim(
            "Mapped Spanish resembles beginners.",
            f"explained {_listed(beginners)}",
            bool((beginners[LEARNERS] > beginners["frequencies"]).all()),
        ),
        Claim(
            "With 30% and 60% Dutch, each learner moves toward native Dutch.",
            f"mean match {_listed(growth[list(ADDED)].mean())}",
            falls(-growth[list(ADDED)]),
        ),
        Claim(
            "OT gets there fastest.",
            f"share of the way after 30% Dutch, {_listed(pace)}",
            pace.idxmax() == "ot",
        ),
        Claim(
            "An ANOVA tells no learner from the listeners.",
            f"p for {_listed(p, '.3f')}; a large p is no evidence of likeness",
            bool((p >= 0.05).all()),
        ),
        Claim(
            "OT is most like the learners of Dutch.",
            f"mean explained {_listed(likeness)}",
            likeness.idxmax() == "ot",
        ),
        Claim(
            "Proficiency has an effect (here a planted one).",
            f"F = {effect.statistic:.0f} on agreement with the Dutch majority",
            bool(effect.pvalue < 0.05),
        ),
    ]


def _papers_anova(result: Comparison, study: Study, rng: np.random.Generator) -> pd.DataFrame:
    """The listeners against as many drawn from each learner. The paper does not name its measure;
    ours is a listener's mean F1 of each vowel, averaged over the vowels."""

    def centres(rows: pd.DataFrame) -> "pd.Series[float]":
        by_vowel = rows.groupby(["listener", "response"], observed=True)["f1"].mean()
        return by_vowel.groupby("listener", observed=True).mean()

    heard = study.responses[study.responses["group"] == "spanish"].merge(
        study.stimuli, on="stimulus"
    )
    tests, table = {}, result.responses("spanish", matching=True)
    for name in LEARNERS:
        p = table[table["source"] == name].pivot(
            index=["stimulus", "f1"], columns="response", values="share"
        )
        drawn = rng.multinomial(1, p.div(p.sum(axis=1), axis=0), (LISTENERS, len(p))).argmax(axis=2)
        rows = [p.index.to_frame(False).assign(listener=i, response=x) for i, x in enumerate(drawn)]
        test = f_oneway(centres(heard), centres(pd.concat(rows)))
        tests[name] = {"F": test.statistic, "p": test.pvalue}
    return pd.DataFrame(tests).T


def _proficiency(study: Study) -> Any:
    rows = study.responses.astype({"response": str, "stimulus": str, "listener": str})
    natives = rows[rows["group"] == "dutch"].groupby("stimulus")["response"]
    agrees = rows["response"] == rows["stimulus"].map(natives.agg(lambda said: said.mode().iloc[0]))
    return f_oneway(
        *(agrees[rows["group"] == g].groupby(rows["listener"]).mean() for g in PROFICIENCY)
    )


def _figures(result: Comparison) -> "dict[str, Figure]":
    """As in the paper: borders at the shortest duration, and ellipses of the corner vowels."""
    figures = {}
    for group in ("spanish", "beginners", "30% Dutch", "60% Dutch"):
        table = result.responses(group, matching=True)
        sources = dict(list(table[table["duration"] == 100].groupby("source", sort=False)))
        titles = ["simulated Dutch natives" if group in ADDED else f"simulated {group}", *LEARNERS]
        figures[group], axes = plots.panels(titles, 2, title=f"{group}, at 100 ms")
        for ax, name in zip(axes, ["simulated listeners", *LEARNERS], strict=True):
            plots.borders(ax, sources[name])
    title = "Corner vowels at 100 ms"
    figures["ellipses"], axes = plots.panels(list(PROFICIENCY), 2, (5.6, 3.8), title)
    for ax, group in zip(axes, PROFICIENCY, strict=True):
        table = result.responses(group, matching=True)
        plots.ellipses(ax, table[table["duration"] == 100], vowels=["i", "a", "u"])
    return figures
