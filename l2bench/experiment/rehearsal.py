"""Reads the export of simulated participants as `compare` would, before real ones take part."""

import os
from dataclasses import asdict
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pandas as pd

from l2bench.errors import InputError, listing
from l2bench.experiment.answers import collect
from l2bench.experiment.design import Design
from l2bench.experiment.plan import choices, draw_plan
from l2bench.experiment.script import Script
from l2bench.exposure.languages import Languages
from l2bench.plugin.registry import Registry
from l2bench.report.folder import write_folder
from l2bench.study.loading import load_study
from l2bench.tasks.meanings import meanings_of
from l2bench.tasks.trials import trials_of


def rehearse(design: Design, config: Path) -> None:
    collected = collect(design.script, _simulated_steps(design.script))
    with TemporaryDirectory() as temporary:
        folder = Path(temporary) / "study"
        write_folder(folder, design.files | collected.files())
        try:
            _check(Languages(load_study(folder), Registry()))
        except InputError as error:
            problem = str(error).replace(f"{folder}{os.sep}", "")
            raise InputError(
                f"{config}: its export could not be scored. {problem} "
                "(The settings of study.toml go under [study].)"
            ) from None


def _simulated_steps(script: Script) -> pd.DataFrame:
    rng, rows = Random(0), []
    for condition in script.conditions:
        for number, step in enumerate(draw_plan(script, condition, rng)):
            offered = choices(script.phases[step.phase])
            rows.append(
                asdict(step) | {"condition": condition, "choice": offered[number % len(offered)]}
            )
    return pd.DataFrame(rows).assign(listener=lambda rows: rows["condition"], rt=0, time="")


def _check(languages: Languages) -> None:
    for name in languages.study.config.spoken:
        if not languages.is_known(name):
            raise InputError(
                f"Nothing is known of the language {name!r}. Give it rows in an exposure table, "
                f"or an inventory under [study.languages.{name}]: a table, or one of "
                f"{listing(languages.registry.names('inventory'))}."
            )
    languages.check_units()
    for trials in trials_of(languages.study):
        if not trials.is_abx:
            meanings_of(trials, languages, [])
