"""Which category each response option stands for."""

from dataclasses import dataclass

import numpy as np

from l2bench.arrays import Bools, Floats
from l2bench.errors import InputError, listing
from l2bench.exposure.languages import Languages
from l2bench.exposure.schedule import Category
from l2bench.tasks.trials import Trials


@dataclass(frozen=True)
class Meanings:
    targets: tuple[Category, ...]  # the categories that have an option
    of_option: list[int]

    @property
    def buttons(self) -> Floats:
        """Options x targets: 1 where the option means the target."""
        return np.eye(len(self.targets))[self.of_option]

    def available(self, offered: Bools) -> Floats:
        """Buttons that mean one category share it, among those that a trial offers."""
        if len(self.targets) == len(self.of_option):
            return offered.astype(np.float64)
        same = np.equal.outer(self.of_option, self.of_option).astype(np.float64)
        shares: Floats = offered / np.maximum(offered @ same, 1)
        return shares


def meanings_of(trials: Trials, languages: Languages, notes: list[str]) -> Meanings:
    study, labels, spoken = languages.study, languages.labels, trials.group.answer_languages
    config, table = study.config, study.tables["responses"]
    meant, unheard = [], []
    for option in trials.options:
        language, label = config.meaning(option)
        homes = [x for x in ([language] if language else spoken) if label in labels[x]]
        if len(homes) > 1 or (not homes and not language and len(spoken) > 1):
            raise InputError(
                f"The group {trials.name!r} answers in both languages, and the option {option!r} "
                f'could be of either. Say which under [responses]: "{option}" = "{spoken[0]}:{label}".'
            )
        language = homes[0] if homes else language or spoken[0]
        if language not in trials.group.languages:
            raise InputError(
                f"The option {option!r} is in {language}, which {trials.name!r} lacks."
            )
        meant.append((language, label))
        if labels[language] and not homes:
            unheard.append(option)
            if option not in trials.declared and option not in config.responses:
                table.fail(
                    table.labels("response", optional=True) == option,
                    "response",
                    f"{option!r} is no category of {language} ({listing(labels[language])}). "
                    "Correct it, empty the cell if it means no response, or give its category "
                    "under [responses] in study.toml",
                )
    if len(unheard) == len(meant):
        raise InputError(
            f"None of the options of {trials.name!r} ({listing(unheard)}) is a category of the "
            f"exposure ({listing(labels[spoken[0]])}). Link them under [responses] in study.toml."
        )
    if unheard:
        notes.append(f"{trials.name}: no learner is exposed to the option(s) {listing(unheard)}.")
    number = {category: i for i, category in enumerate(dict.fromkeys(meant))}
    return Meanings(tuple(number), [number[category] for category in meant])
