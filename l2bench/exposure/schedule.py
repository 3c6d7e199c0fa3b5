"""What one group's simulated listeners hear, given their share of L2 and what is held out."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Literal, get_args

import numpy as np

from l2bench.errors import InputError, unknown
from l2bench.exposure.languages import Languages
from l2bench.exposure.space import Space
from l2bench.exposure.stock import Membership, Stock, Withheld, answered_stock, recorded_stock
from l2bench.exposure.tokens import Lottery, Tokens
from l2bench.seeds import generator
from l2bench.study.config import Group

# The shares of L2 among which a group's exposure is fitted.
SHARES = (0.0, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 1.0)
TEST_TOKENS = 50  # drawn from an inventory, per category
Schedule = tuple[Tokens, ...]  # stages, heard one after the other
Category = tuple[str, str]  # language and label


@dataclass(frozen=True)
class Regime:
    """How two languages are combined."""

    amount: int | None = None  # the most tokens of a category; None for all there are
    total: Literal["added", "fixed"] = "added"
    categories: Literal["separate", "blended"] = "separate"
    order: Literal["mixed", "l1-first"] = "mixed"

    def __post_init__(self) -> None:
        if self.amount is not None and not 1 <= self.amount <= 1_000_000:
            raise InputError("An amount is a number of tokens per category, from 1 to 1,000,000.")
        for name in ("total", "categories", "order"):
            if getattr(self, name) not in (choices := get_args(self.__annotations__[name])):
                raise unknown(f"value for {name}:", getattr(self, name), choices)


@dataclass(frozen=True)
class Exposure:
    """Labels are written language:label for listeners who have two languages."""

    languages: Languages
    space: Space
    group: Group
    seed: int
    membership: Membership = field(default_factory=Membership)
    regime: Regime = Regime()
    # If not 0, each simulated listener keeps one of this many blocks back, to be tested on.
    test_blocks: int = 0
    _drawn: dict[tuple[str, int], Tokens] = field(default_factory=dict, init=False)
    _lotteries: dict[tuple[str, int, Withheld], Lottery] = field(default_factory=dict, init=False)

    def name(self, language: str, label: str) -> str:
        if language == self.group.l1 and label in self._blends:
            return f"{self.group.l2}:{self._blends[label]}"
        return f"{language}:{label}" if self.group.l2 else label

    @cached_property
    def _blends(self) -> dict[str, str]:
        if self.regime.categories == "separate" or self.group.l2 is None:
            return {}
        return dict(reversed(self.languages.counterparts(self.group.l1, self.group.l2)))

    @cached_property
    def categories(self) -> dict[str, list[Category]]:
        """What each category that a learner may come to have stands for; a blend, for several."""
        found: dict[str, list[Category]] = {}
        for language in self.group.languages:
            for label in self.languages.labels[language]:
                found.setdefault(self.name(language, label), []).append((language, label))
        return found

    @property
    def shares(self) -> tuple[float, ...]:
        if self.group.l2 is None:
            return (0.0,)
        return SHARES if self.group.exposure is None else (self.group.exposure,)

    def is_random(self, shares: tuple[float, ...]) -> bool:
        """Whether two simulated listeners hear different tokens."""
        drawn = any(name in self.languages.populations for name in self.group.languages)
        thinned = self.regime.amount or self.test_blocks or any(0 < share < 1 for share in shares)
        return drawn or bool(thinned)

    def tokens(self, language: str, listener: int, withheld: Withheld) -> Tokens:
        """All that this simulated listener can hear of a language, with bare labels."""
        if language in self.languages.populations:
            if (language, listener) not in self._drawn:
                size = self.regime.amount or self.languages.study.config.language(language).tokens
                rng = generator(self.seed, language, listener)
                self._drawn[language, listener] = self.space.drawn(language, size, rng)
            return self._drawn[language, listener]
        if self.test_blocks:
            withheld = replace(withheld, blocks=withheld.blocks | {listener % self.test_blocks})
        tokens = self._stock(language).without(withheld)
        if not len(tokens):
            raise InputError(
                f"Nothing of the language {language!r} is left to learn from once the scored "
                "stimuli are held out. Give it exposure rows or an inventory, or more stimuli."
            )
        return tokens

    def test_tokens(self, language: str, listener: int) -> Tokens:
        """Labelled tokens that this simulated listener never hears."""
        if language in self.languages.populations:
            return self.space.drawn(
                language, TEST_TOKENS, generator(self.seed, "test", language, listener)
            )
        stock = self._stock(language)
        tokens = stock.tokens[
            (stock.block == listener % self.test_blocks) & (stock.tokens.label != "")
        ]
        if not len(tokens):
            raise InputError(f"The language {language!r} has too few labelled tokens to test on.")
        return tokens

    def heard(self, share: float, listener: int, withheld: Withheld) -> dict[str, Tokens]:
        """Each language's tokens. Added: as many as the share allows, so all of one language.
        Fixed: as many in all as the smaller language has."""
        parts = dict(zip(self.group.languages, (1 - share, share), strict=False))
        needed = [name for name, part in parts.items() if part > 0 or self.regime.total == "fixed"]
        stock = {name: self._lottery(name, listener, withheld) for name in needed}
        total = min(
            stock[x].total / (1 if self.regime.total == "fixed" else parts[x]) for x in needed
        )
        return {
            name: lottery.draw(round(total * parts[name] / lottery.total, 12))
            for name, lottery in stock.items()
            if parts[name] > 0
        }

    def _lottery(self, language: str, listener: int, withheld: Withheld) -> Lottery:
        """With two languages it is kept, as every share of L2 draws from it."""
        if (key := (language, listener, withheld)) in self._lotteries:
            return self._lotteries[key]
        tokens, rng = self.tokens(*key), generator(self.seed, "thinning", language, listener)
        lottery = Lottery(tokens, tokens.label, rng, self.regime.amount or np.inf)
        if self.group.l2:
            named = tokens.renamed(partial(self.name, language))
            lottery = self._lotteries[key] = replace(lottery, tokens=named)
        return lottery

    def schedule(self, share: float, listener: int, withheld: Withheld) -> Schedule:
        config, rng = self.languages.study.config, generator(self.seed, "order", listener)
        heard = self.heard(share, listener, withheld)
        stages = list(heard.values())
        shuffled = [config.language(name).shuffle for name in heard]
        if len(stages) > 1 and self.regime.order == "mixed":
            stages, shuffled = [Tokens.join(stages)], [True]
        return tuple(
            stage[rng.permutation(len(stage))] if shuffle else stage
            for stage, shuffle in zip(stages, shuffled, strict=True)
            if len(stage)
        )

    def _stock(self, language: str) -> Stock:
        if language not in self._stocks:
            raise InputError(
                f"Nothing is known of the language {language!r}. Give it rows in exposure.csv, an "
                "inventory in study.toml, or a native group that labels the stimuli."
            )
        return self._stocks[language]

    @cached_property
    def _stocks(self) -> dict[str, Stock]:
        sources = (
            (self.languages.recorded, recorded_stock),
            (self.languages.answered, answered_stock),
        )
        return {
            language: make(self.languages, self.space, language, self.membership)
            for known, make in sources
            for language in self.group.languages
            if language in known
        }
