"""The table that pictures of responses read, and how its labels are spelled."""

from collections.abc import Mapping

import pandas as pd

from l2bench.study.config import Config

LISTENERS = "listeners"


def spellings(config: Config) -> dict[str, dict[str, str]]:
    """For each language, the IPA of its labels, and of the buttons that mean them."""
    found = {name: dict(config.language(name).spellings) for name in config.spoken}
    for option in config.responses:
        language, label = config.meaning(option)
        for name in [language] if language in found else found:
            found[name][option] = found[name].get(label, label)
    return found


def responses(
    shares: pd.DataFrame,
    languages: tuple[str, ...] = ("",),
    spelled: Mapping[str, Mapping[str, str]] | None = None,
    simulated: bool = False,
) -> pd.DataFrame:
    """From one group's rows of `predictions`: each `source`'s `share` of each response.

    The sources are the listeners and each learner. `n` is the item's number of responses, and
    `language` and `ipa` describe the response.
    """
    first = (
        shares
        if "learner" not in shares
        else shares[shares["learner"] == shares["learner"].iloc[0]]
    )
    item = [first[column].astype(str) for column in ("stimulus", "a", "b", "condition", "phase")]
    n = first["count"].groupby(item).transform("sum").to_numpy()
    parts = [
        first.assign(source="simulated " * simulated + LISTENERS, share=first["observed"], n=n)
    ]
    if "learner" in shares:
        parts += [
            rows.assign(source=name, share=rows["predicted"], n=n)
            for name, rows in shares.groupby("learner", sort=False)
        ]
    table = pd.concat(parts, ignore_index=True).drop(
        columns=["learner", "predicted", "matching", "observed", "count"], errors="ignore"
    )
    table = table.astype({"response": str, "stimulus": str, "category": str})

    def describe(option: str) -> tuple[str, str]:
        language, _, label = option.partition(":")
        if not (label and language in languages):
            language, label = languages[-1], option
        return language, (spelled or {}).get(language, {}).get(label, label)

    described = {option: describe(option) for option in table["response"].unique()}
    return table.assign(
        language=table["response"].map({k: v[0] for k, v in described.items()}),
        ipa=table["response"].map({k: v[1] for k, v in described.items()}),
    )


def pooled(table: pd.DataFrame, *by: str) -> pd.DataFrame:
    """From rows of `responses`: each response's share at each value of these columns."""
    keys = [table[column] for column in (*by, "response")]
    counts = (table["share"] * table["n"]).groupby(keys).sum().unstack(fill_value=0)
    return counts.div(counts.sum(axis=1), axis=0)
