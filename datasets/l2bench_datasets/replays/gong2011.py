"""The simulations of Gong, Cooke & García Lecumberri (2011), on synthetic or real recordings."""

from functools import partial
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import l2bench
from l2bench import InputError, Replay, Study
from l2bench_datasets.replays import espeak
from l2bench_datasets.replays.gong2011_claims import MARGIN, claims

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TITLE = "Gong, Cooke & García Lecumberri (2011)"
MOST = 100  # tokens a category; the paper also has a half and a quarter of that
RATIOS = np.array([0, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, np.inf])  # L2 to L1, per category
# The paper has 4 Gaussians a state even with 25 tokens, so they are split on little data.
MODEL = {"hmm.split": 40}
DESIGNS: dict[str, dict[str, Any]] = {
    "blended": {"categories": "blended", "parameters": MODEL},
    "fixed total": {"categories": "blended", "total": "fixed", "parameters": MODEL},
    "separate": {"categories": "separate", "parameters": MODEL},
    "adapted": {
        "categories": "blended",
        "order": "l1-first",
        "parameters": MODEL | {"hmm.adaptation": "map"},
    },
}


def replay(study: Any = None, **options: Any) -> Replay:
    if study is not None:
        return _replay(l2bench.load_study(study, plugins=options.get("plugins", ())), options)
    with TemporaryDirectory() as folder:
        return _replay(espeak.study(Path(folder)), options)


def _replay(study: Study, options: dict[str, Any]) -> Replay:
    l1, l2 = _languages(study)
    study = study.learning(l1, l2)
    counts = [_counts(study, language) for language in (l1, l2)]
    most = min(MOST, *map(_left_to_learn_from, counts))
    if most < 4:
        raise InputError(
            f"Once test talkers are held out, a category of {study.name} has only {most} token(s). "
            "The design needs 4. Add some, or leave that category out."
        )
    amounts = [most // 4, most // 2, most]
    with np.errstate(divide="ignore"):
        shares = 1 / (1 + len(counts[0]) / (RATIOS * len(counts[1])))
    develop = partial(
        l2bench.develop,
        study,
        "hmm",
        shares=shares,
        mapping="counterpart",
        rule="best-guess",
        scored="counterparts",
        **options,
    )
    results = {
        name: develop(amounts=amounts[:1] if name == "adapted" else amounts, **design)
        for name, design in DESIGNS.items()
    }
    curves = pd.concat([r.curves.assign(design=k) for k, r in results.items()], ignore_index=True)
    curves["ratio"] = RATIOS[np.searchsorted(shares, curves["exposure"])]
    description = (
        f"{study.config.description} Simulated listeners with L1 {l1} learn {l2} from up to "
        f"{amounts[0]}, {amounts[1]} or {most} tokens a category, and are tested on talkers they "
        "never heard. Categories with counterparts are scored while all compete; a winner of the "
        f"other language that has none counts as a guess. A difference counts from {MARGIN}."
    )
    exhibits = {
        f"{test}_accuracy": (f"Accuracy in {language}, by L1:L2 tokens", _table(curves, test))
        for test, language in (("l2", l2), ("l1", l1))
    }
    return Replay.of(
        "gong2011",
        f"{TITLE} on {study.name}",
        description.strip(),
        claims(curves),
        exhibits | {"curves": ("", curves)},
        partial(_figures, curves, f"{study.name}, simulated listeners"),
        list(results.values()),
    )


def _languages(study: Study) -> tuple[str, str]:
    """Those of the first group that has two, else the study's first two."""
    config = study.config
    pair = next((g.languages for g in config.groups.values() if g.l2), config.spoken[:2])
    if len(pair) < 2 or not study.has_frames or set(pair) - set(study.exposure["language"]):
        raise InputError(
            f"This replay needs recordings or feature matrices of two languages in exposure.csv, "
            f"which {study.name} lacks. Try --study millet2019, or no study."
        )
    return pair[0], pair[1]


def _counts(study: Study, language: str) -> pd.DataFrame:
    """Categories x talkers."""
    rows = study.exposure[study.exposure["language"] == language]
    if rows["talker"].nunique() < 2 or (rows["talker"] == "").any():
        raise InputError(
            f"Test talkers must not be training talkers, so {language} needs at least two. Name "
            "each token's in the column 'talker' of exposure.csv."
        )
    by_talker = rows[rows["category"] != ""].groupby(["category", "talker"], observed=True)
    return by_talker["count"].sum().unstack(fill_value=0)


def _left_to_learn_from(counts: pd.DataFrame) -> int:
    """The fewest tokens that any category has without any fifth of the talkers."""
    return int(np.sort(counts)[:, : -ceil(counts.shape[1] / 5)].sum(axis=1).min())


def _table(curves: pd.DataFrame, test: str) -> pd.DataFrame:
    names = {0: "L1", 1 / 16: "16:1", 1 / 4: "4:1", 1: "1:1", 4: "1:4", np.inf: "L2"}
    rows = curves[(curves["test"] == test) & curves["ratio"].isin(names)]
    table = rows.pivot_table("accuracy", ["design", "amount"], "ratio", sort=False)
    return table.rename(columns=names).rename_axis(columns=None).reset_index()


def _figures(curves: pd.DataFrame, source: str) -> "dict[str, Figure]":
    def by_amount(design: str, test: str) -> pd.DataFrame:
        rows = curves[(curves["design"] == design) & (curves["test"] == test)]
        return rows.assign(curve=rows["amount"].astype(str) + " tokens")

    few = curves[curves["amount"] == curves["amount"].min()]
    separate = few[(few["design"] == "separate") & (few["test"] == "l2")]
    parts = [separate.assign(curve="all")]
    for side in ("l1", "l2"):
        won = separate["accuracy"] * separate[f"right_{side}"].fillna(0)
        name = f"by {separate[side].iloc[0]} models"
        parts.append(separate.assign(curve=name, accuracy=won, low=won, high=won))
    names = {"blended": "retrained", "adapted": "adapted (MAP)"}
    adapted = few.assign(curve=few["design"].map(names)).dropna(subset="curve")
    plan = {
        "Figure 1: L2 tokens, blended categories": {
            "L2 tokens added": by_amount("blended", "l2"),
            "fixed total": by_amount("fixed total", "l2"),
        },
        "Figure 2: L2 tokens, separate categories": {
            "L2 tokens added": by_amount("separate", "l2"),
            f"right answers with {few['amount'].iloc[0]} tokens": pd.concat(parts),
        },
        "Figure 3: L1 tokens": {name: by_amount(name, "l1") for name in ("blended", "separate")},
        "Beyond the paper: adapting the L1 models": {
            f"{test.upper()} tokens": adapted[adapted["test"] == test] for test in ("l2", "l1")
        },
    }
    figures = {}
    for title, panels in plan.items():
        figures[title], axes = l2bench.plots.panels(
            list(panels), 2, (4.2, 3.4), f"{title} ({source})"
        )
        for ax, rows in zip(axes, panels.values(), strict=True):
            l2bench.plots.curves(ax, rows)
    return figures
