"""What one group's simulated listeners hear, given their share of L2 and what is held out."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from l2bench.arrays import Floats, Ints, sum_by
from l2bench.errors import InputError
from l2bench.exposure.languages import Languages
from l2bench.exposure.space import Space
from l2bench.exposure.tokens import Tokens
from l2bench.seeds import generator
from l2bench.study.config import Group
from l2bench.study.rows import number_rows
from l2bench.study.table import as_labels, codes

# The shares of L2 among which a group's exposure is fitted.
SHARES = (0.0, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 1.0)
# Stages, heard one after the other.
Schedule = tuple[Tokens, ...]


@dataclass(frozen=True)
class Withheld:
    """What must not shape a model: one fold of listeners, and some blocks of stimuli."""

    listeners: int | None = None
    blocks: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Membership:
    """The fold of each scored listener, and the block of each scored stimulus and talker."""

    listeners: "pd.Series[int]" = field(default_factory=lambda: pd.Series(dtype=int))
    stimuli: "pd.Series[int]" = field(default_factory=lambda: pd.Series(dtype=int))
    talkers: "pd.Series[int]" = field(default_factory=lambda: pd.Series(dtype=int))


def _look_up(names: "pd.Series[str]", folds: "pd.Series[int]") -> Ints:
    labels = names.astype("category")
    return np.asarray(folds.reindex(labels.cat.categories, fill_value=-1), np.intp)[codes(labels)]


@dataclass(frozen=True)
class _Store:
    tokens: Tokens
    block: Ints
    by_listener_fold: dict[int, Floats] = field(default_factory=dict)

    def without(self, withheld: Withheld) -> Tokens:
        count = self.tokens.count
        if withheld.listeners in self.by_listener_fold:
            count = count - self.by_listener_fold[withheld.listeners]
        return self.tokens.recounted(count * ~np.isin(self.block, list(withheld.blocks)))


@dataclass(frozen=True)
class Exposure:
    """Labels are written language:label for listeners who have two languages."""

    languages: Languages
    space: Space
    group: Group
    seed: int
    membership: Membership = Membership()
    _drawn: dict[tuple[str, int], Tokens] = field(default_factory=dict, init=False)

    def name(self, language: str, label: str) -> str:
        return f"{language}:{label}" if self.group.l2 and label else label

    @cached_property
    def categories(self) -> dict[str, tuple[str, str]]:
        """The language and label of each category that a learner may come to have."""
        return {
            self.name(language, label): (language, label)
            for language in self.group.languages
            for label in self.languages.labels[language]
        }

    @property
    def shares(self) -> tuple[float, ...]:
        if self.group.l2 is None:
            return (0.0,)
        return SHARES if self.group.exposure is None else (self.group.exposure,)

    def is_random(self, shares: tuple[float, ...]) -> bool:
        """Whether two simulated listeners hear different tokens."""
        drawn = any(name in self.languages.populations for name in self.group.languages)
        return drawn or any(0 < share < 1 for share in shares)

    def tokens(self, language: str, listener: int, withheld: Withheld) -> Tokens:
        """All that this simulated listener can hear of a language."""
        if language in self.languages.populations:
            if (language, listener) not in self._drawn:
                size = self.languages.study.config.language(language).tokens
                tokens = self.space.drawn(language, size, generator(self.seed, language, listener))
                self._drawn[language, listener] = self._named(language, tokens)
            return self._drawn[language, listener]
        if language not in self._stores:
            raise InputError(
                f"Nothing is known of the language {language!r}. Give it rows in exposure.csv, an "
                "inventory in study.toml, or a native group that labels the stimuli."
            )
        tokens = self._stores[language].without(withheld)
        if not len(tokens):
            raise InputError(
                f"Nothing of the language {language!r} is left to learn from once the scored "
                "stimuli are held out. Give it exposure rows or an inventory, or more stimuli."
            )
        return tokens

    def schedule(self, share: float, listener: int, withheld: Withheld) -> Schedule:
        """As many tokens as the share allows: all of one language, and part of the other."""
        wanted = {
            language: part
            for language, part in zip(self.group.languages, (1 - share, share), strict=False)
            if part > 0
        }
        stock = {language: self.tokens(language, listener, withheld) for language in wanted}
        supply = {language: stock[language].count.sum() / wanted[language] for language in wanted}
        heard = Tokens.join(
            [
                tokens.thinned(
                    min(supply.values()) / supply[language],
                    generator(self.seed, "thinning", language, listener),
                )
                for language, tokens in stock.items()
            ]
        )
        config = self.languages.study.config
        if len(wanted) > 1 or config.language(next(iter(wanted))).shuffle:
            heard = heard[generator(self.seed, "order", listener).permutation(len(heard))]
        return (heard,)

    def _named(self, language: str, tokens: Tokens) -> Tokens:
        return tokens.renamed(lambda label: self.name(language, label))

    @cached_property
    def _stores(self) -> dict[str, _Store]:
        stores = {}
        for language in self.group.languages:
            if language in self.languages.recorded:
                stores[language] = self._recorded(language)
            elif language in self.languages.answered:
                stores[language] = self._answered(language)
        return {k: replace(s, tokens=self._named(k, s.tokens)) for k, s in stores.items()}

    def _recorded(self, language: str) -> _Store:
        rows = self.languages.recorded[language]
        tokens = Tokens(
            self.space.recorded(language), rows["category"].to_numpy(str), rows["count"].to_numpy()
        )
        if "phones" in rows:
            tokens = replace(tokens, phones=as_labels(rows["phones"]).to_numpy(str))
        block = np.maximum(
            _look_up(rows["is_stimulus"], self.membership.stimuli),
            _look_up(rows["talker"], self.membership.talkers),
        )
        return _Store(tokens, block)

    def _answered(self, language: str) -> _Store:
        rows = self.languages.answered[language]
        pair, first = number_rows(rows[["stimulus", "category"]])
        pairs, count = rows.iloc[first], rows["count"].to_numpy()
        x = self.space.stimuli[
            self.languages.study.stimulus_ids.get_indexer(pd.Index(pairs["stimulus"]))
        ]
        fold = _look_up(rows["listener"], self.membership.listeners) + 1
        by_fold = sum_by(fold * len(first) + pair, count, (fold.max() + 1) * len(first))
        by_fold = by_fold.reshape(-1, len(first))
        return _Store(
            Tokens(x, pairs["category"].to_numpy(str), by_fold.sum(axis=0)),
            _look_up(pairs["stimulus"], self.membership.stimuli),
            dict(enumerate(by_fold[1:])),
        )
