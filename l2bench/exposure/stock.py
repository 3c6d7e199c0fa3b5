"""The recorded tokens of a language, from which those that must not shape a model are withheld."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from l2bench.arrays import Floats, Ints, sum_by
from l2bench.exposure.languages import Languages
from l2bench.exposure.space import Space
from l2bench.exposure.tokens import Tokens
from l2bench.tables.rows import number_rows
from l2bench.tables.table import as_labels, codes

FOLDS = 5


@dataclass(frozen=True)
class Withheld:
    """One fold of listeners, and some blocks of stimuli, talkers or tokens."""

    listeners: int | None = None
    blocks: frozenset[int] = frozenset()


def _nobody() -> "pd.Series[int]":
    return pd.Series(dtype=int)


@dataclass(frozen=True)
class Membership:
    """The fold of each listener, and the block of each stimulus, talker and exposure row."""

    listeners: "pd.Series[int]" = field(default_factory=_nobody)
    stimuli: "pd.Series[int]" = field(default_factory=_nobody)
    talkers: "pd.Series[int]" = field(default_factory=_nobody)
    rows: "pd.Series[int]" = field(default_factory=_nobody)


def deal(strata: Ints, rng: np.random.Generator, folds: int = FOLDS) -> Ints:
    """Deals things out to the folds in turn, one shuffled stratum after the other."""
    fold = np.empty(len(strata), np.intp)
    fold[np.lexsort((rng.random(len(strata)), strata))] = np.arange(len(strata)) % folds
    return fold


def _look_up(names: "pd.Series[str]", folds: "pd.Series[int]") -> Ints:
    labels = names.astype("category")
    return np.asarray(folds.reindex(labels.cat.categories, fill_value=-1), np.intp)[codes(labels)]


@dataclass(frozen=True)
class Stock:
    tokens: Tokens
    block: Ints
    by_listener_fold: dict[int, Floats] = field(default_factory=dict)

    def without(self, withheld: Withheld) -> Tokens:
        count = self.tokens.count
        if withheld.listeners in self.by_listener_fold:
            count = count - self.by_listener_fold[withheld.listeners]
        for block in withheld.blocks:
            count = count * (self.block != block)
        return self.tokens.recounted(count)


def recorded_stock(
    languages: Languages, space: Space, language: str, membership: Membership
) -> Stock:
    rows = languages.recorded[language]
    tokens = Tokens(
        space.recorded(language), rows["category"].to_numpy(str), rows["count"].to_numpy()
    )
    if "phones" in rows:
        tokens = replace(tokens, phones=as_labels(rows["phones"]).to_numpy(str))
    blocks = [
        _look_up(rows["is_stimulus"], membership.stimuli),
        _look_up(rows["talker"], membership.talkers),
        membership.rows.reindex(rows.index, fill_value=-1),
    ]
    return Stock(tokens, np.max(np.array(blocks), axis=0))


def answered_stock(
    languages: Languages, space: Space, language: str, membership: Membership
) -> Stock:
    """Each stimulus with each label that native listeners gave it."""
    rows = languages.answered[language]
    pair, first = number_rows(rows[["stimulus", "category"]])
    pairs = rows.iloc[first]
    x = space.stimuli[languages.study.stimulus_ids.get_indexer(pd.Index(pairs["stimulus"]))]
    fold = _look_up(rows["listener"], membership.listeners) + 1
    counts = sum_by(
        fold * len(first) + pair, rows["count"].to_numpy(), (fold.max() + 1) * len(first)
    )
    by_fold = counts.reshape(-1, len(first))
    return Stock(
        Tokens(x, pairs["category"].to_numpy(str), by_fold.sum(axis=0)),
        _look_up(pairs["stimulus"], membership.stimuli),
        dict(enumerate(by_fold[1:])),
    )


def split_for_testing(
    languages: Languages, pair: tuple[str, ...], rng: np.random.Generator
) -> tuple[Membership, int]:
    """Blocks of the exposure itself, and their number: talkers where there are some, else tokens."""
    recorded = [languages.recorded[name] for name in pair if name in languages.recorded]
    talkers = [set(rows["talker"]) for rows in recorded]
    named = [names for names in talkers if len(names) > 1 and "" not in names]
    # Those who speak both languages are dealt first, so that each block has some of each language.
    everyone = sorted(set().union(*named))
    shared = set.intersection(*named) if len(named) > 1 else set()
    folds = min([FOLDS, *map(len, named)])
    blocks: dict[str, int] = {}
    for names in [shared, *named]:
        fresh = sorted(names - blocks.keys())
        dealt = (deal(np.zeros(len(fresh), int), rng, folds) + len(names) - len(fresh)) % folds
        blocks |= zip(fresh, dealt.tolist(), strict=True)
    rows = [
        pd.Series(deal(codes(table["category"]), rng, folds), table.index)
        for table, names in zip(recorded, talkers, strict=True)
        if names not in named
    ]
    ids = (
        languages.study.stimulus_ids
        if any(name in languages.answered for name in pair)
        else pd.Index([])
    )
    membership = Membership(
        stimuli=pd.Series(deal(np.zeros(len(ids), int), rng, folds), ids),
        talkers=pd.Series([blocks[name] for name in everyone], everyone, int),
        rows=pd.concat(rows) if rows else _nobody(),
    )
    return membership, folds
