"""From the steps that participants did to the tables of a study."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from l2bench.experiment.script import Classroom, Consent, Game, Identification, Script
from l2bench.report.formats import csv_file
from l2bench.study.responses import TRAINING

COLUMNS = "group listener trial phase stimulus a b options response side_of_a first_side rt time"


@dataclass(frozen=True, eq=False)
class Collected:
    responses: pd.DataFrame
    listeners: pd.DataFrame
    notes: list[str]

    def files(self) -> dict[str, bytes]:
        return {f"{name}.csv": csv_file(getattr(self, name)) for name in ("responses", "listeners")}


def collect(script: Script, steps: pd.DataFrame) -> Collected:
    """`steps` is as `Store.steps` gives it."""
    notes = []
    steps = steps.assign(done=steps["time"].notna()).rename(columns={"condition": "group"})
    consents = [name for name, phase in script.phases.items() if isinstance(phase, Consent)]
    unwilling = set(steps["listener"][steps["phase"].isin(consents) & ~steps["done"]])
    if unwilling:
        notes.append(f"{len(unwilling)} participant(s) have not given consent, and are left out.")
    steps = steps[~steps["listener"].isin(unwilling)]

    listeners = steps.groupby(["listener", "group"], sort=False, as_index=False).agg(
        finished=("done", "all")
    )
    if unfinished := int((~listeners["finished"]).sum()):
        notes.append(
            f"{unfinished} participant(s) have not finished. Their answers are kept; to leave "
            "them out, write yes under exclude in listeners.csv."
        )
    listeners = listeners.assign(
        finished=np.where(listeners["finished"], "yes", "no"), exclude="no"
    )
    heard = steps[steps["done"] & steps["stimulus"].notna()]
    return Collected(_responses(script, heard), listeners, notes)


def _responses(script: Script, heard: pd.DataFrame) -> pd.DataFrame:
    rows = heard.reset_index(drop=True).assign(a="", b="", options="", response="")
    rows["trial"] = rows.groupby("listener").cumcount() + 1
    rows["rt"] = rows["rt"].astype("Int64")
    for name, phase in script.phases.items():
        own = heard["phase"].to_numpy() == name
        if isinstance(phase, Classroom):
            rows.loc[own, ["a", "b"]] = phase.prototypes
            # By id: "a" would be misread where the second prototype is itself called a.
            chose_a = (rows["choice"] == rows["side_of_a"])[own]
            rows.loc[own, "response"] = np.where(chose_a, *phase.prototypes)
        elif isinstance(phase, Identification):
            # With an empty first part, a first option such as @ does not start a formula.
            guard = [""] * (phase.options[0] in "=+-@")
            rows.loc[own, "options"] = "|".join([*guard, *phase.options])
            rows.loc[own, "response"] = rows["choice"][own].astype(str)
        elif isinstance(phase, Game):
            rows.loc[own, "phase"] = TRAINING
    return rows[COLUMNS.split()]
