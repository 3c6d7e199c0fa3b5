"""Vowel inventories from published means and spreads."""

from pathlib import Path

import numpy as np
import pandas as pd

from l2bench import Inventory

SECOND_HAND = (
    "The figures come from a transcription that was not checked against the printed paper."
)
UNITS = {"duration": "ms", "f0": "Hz", "f1": "Hz", "f2": "Hz", "f3": "Hz"}
# The assumed SD of a token's log value, where a source has none or only that between talkers.
# Close to the median spreads in Hillenbrand et al. (1995) and Pols et al. (1973).
LOG_SD = {"duration": 0.15, "f0": 0.10, "f1": 0.10, "f2": 0.08, "f3": 0.07}


def figures(name: str, **selection: str) -> pd.DataFrame:
    table = pd.read_csv(Path(__file__).parent / "figures" / f"{name}.csv", encoding="utf-8")
    for column, value in selection.items():
        table = table[table[column] == value]
    return table


def _inventory(rows: pd.DataFrame, citation: str) -> Inventory:
    wide = rows.set_index(["category", "cue"])[["mean", "sd"]].unstack()
    table = pd.concat([wide["mean"], wide["sd"].add_suffix("_sd")], axis=1)
    return Inventory(table.rename_axis(columns=None).reset_index(), UNITS, citation)


def _from_geometric(rows: pd.DataFrame, citation: str) -> Inventory:
    variance = np.maximum(np.log(rows["sd_ratio"]), rows["cue"].map(LOG_SD)) ** 2
    mean = rows["geometric_mean"] * np.exp(variance / 2)
    moments = rows.assign(mean=mean, sd=mean * np.sqrt(np.expm1(variance)))
    return _inventory(moments, f"{citation} {SECOND_HAND}")


def english(talkers: str) -> Inventory:
    return _inventory(
        figures("hillenbrand1995", talkers=talkers),
        "Hillenbrand, Getty, Clark & Wheeler (1995), JASA 97, 3099-3111.",
    )


def dutch(talkers: str, variety: str) -> Inventory:
    rows = figures("adank2004", talkers=talkers, variety=variety)
    return _inventory(
        rows.assign(sd=rows["mean"] * rows["cue"].map(LOG_SD)),
        f"Adank, Van Hout & Smits (2004), JASA 116, 1729-1738, Table I. {SECOND_HAND}",
    )


def spanish(talkers: str, variety: str) -> Inventory:
    return _from_geometric(
        figures("chladkova2011", talkers=talkers, variety=variety),
        "Chládková, Escudero & Boersma (2011), JASA 130, Table I.",
    )


def portuguese(talkers: str) -> Inventory:
    return _from_geometric(
        figures("escudero2009", talkers=talkers),
        "Escudero, Boersma, Rauber & Bion (2009), JASA 126, 1379-1393, Table I of the preprint.",
    )
