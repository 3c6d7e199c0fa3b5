"""As which native categories are a foreign language's heard, and which contrasts will be hard?"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from l2bench.analyses.analysis import Analysis, Hearer, stack
from l2bench.analyses.entries import Learners
from l2bench.analyses.material import Material
from l2bench.analyses.run import RunOptions
from l2bench.arrays import Floats, normalise, peak
from l2bench.errors import InputError
from l2bench.exposure.stock import Membership, Withheld
from l2bench.exposure.tokens import Tokens
from l2bench.learning.questions import Assimilate
from l2bench.report.assimilation import COLUMNS, Assimilation
from l2bench.study.config import Group
from l2bench.study.loading import StudySource
from l2bench.study.responses import TRAINING
from l2bench.study.study import Study
from l2bench.tasks.task import item_facts


def assimilate(
    l1: str | Path | None = None,
    l2: str | Path | None = None,
    learners: Learners = "nb",
    *,
    study: StudySource | None = None,
    cues: str | Sequence[str] | None = None,
    normalise: str | Sequence[str] | None = None,
    parameters: Mapping[str, Any] | None = None,
    **options: Unpack[RunOptions],
) -> Assimilation:
    """How a monolingual learner of `l1` hears the categories of `l2`. Nothing is fitted to listeners.

    With a study, the sounds are its stimuli, and its listeners' answers stand beside the prediction.
    """
    matrices, contrasts = [], []
    with Analysis.start("assimilate", learners, parameters, options) as analysis:
        material = analysis.open_languages(study, l1, l2, cues, normalise)
        for name, group in _groups(material):
            observed = _Observed(material.languages.study, name, group)
            for hearer in analysis.hearers(material):
                with analysis.forgiving():
                    matrix = _predict(analysis, material, hearer, name, group, observed.stimuli)
                    where = {
                        "study": material.languages.study.name,
                        "group": name,
                        "learner": hearer.name(),
                    }
                    long = matrix.melt(value_name="predicted", ignore_index=False).reset_index()
                    matrices.append(observed.beside(long).assign(**where))
                    contrasts.append(_contrasts(matrix, observed.shares).assign(**where))
                    analysis.describe_group(where["study"], name, group)
    if not matrices:
        raise analysis.give_up()
    return Assimilation(
        analysis.record(),
        stack(matrices, COLUMNS["matrix"]),
        stack(contrasts, COLUMNS["contrasts"]),
    )


def _groups(material: Material) -> Iterator[tuple[str, Group]]:
    """Those with an L2; else natives, whose stimuli are then the foreign sounds."""
    languages, study = material.languages, material.languages.study
    groups = material.learner_groups
    if not groups and (study.stimuli["category"] == "").all():
        raise InputError(
            "Assimilation needs a group with an l2, or stimuli with a column 'category'."
        )
    for name, group in (groups or study.config.groups).items():
        if group.l2 is None and group.l1 in languages.answered:
            raise InputError(
                f"The language {group.l1!r} would be learned from the very responses that are to be "
                "predicted. Give it exposure rows or an inventory."
            )
        yield name, group


@dataclass
class _Observed:
    """A group's identifications of the stimuli that have an intended category."""

    study: Study
    name: str
    group: Group
    rows: pd.DataFrame = field(init=False)

    def __post_init__(self) -> None:
        rows, config = self.study.responses, self.study.config
        if len(rows):
            rows = rows[
                (rows["group"] == self.name) & (rows["a"] == "") & (rows["phase"] != TRAINING)
            ]
            category = [
                config.split(label)[1] for label in item_facts(self.study, rows)["category"]
            ]
            rows = rows.assign(category=category, response=rows["response"].astype(str))
            rows = rows[rows["category"] != ""]
        self.rows = rows

    @property
    def stimuli(self) -> set[str]:
        return set(self.rows["stimulus"]) if len(self.rows) else set()

    @property
    def shares(self) -> pd.DataFrame:
        """Categories x responses, in whichever language they were given."""
        if not len(self.rows):
            return pd.DataFrame()
        counts = self.rows.groupby(["category", "response"])["count"].sum().unstack(fill_value=0)
        return counts.div(counts.sum(axis=1), axis=0)

    def beside(self, predicted: pd.DataFrame) -> pd.DataFrame:
        """Adds the share and mean goodness of each L1 label, if the group answered with those."""
        if not len(self.rows) or self.group.answer_languages != (self.group.l1,):
            return predicted
        rows = self.rows.assign(
            heard_as=[self.study.config.meaning(x)[1] for x in self.rows["response"]]
        )
        rating = rows["rating"] if "rating" in rows else pd.Series(np.nan, rows.index)
        sums = rows.assign(rated=rows["count"] * rating.notna(), total=rows["count"] * rating)
        cells = sums.groupby(["category", "heard_as"])[["count", "rated", "total"]].sum()
        observed = cells["count"] / cells["count"].groupby("category").transform("sum")
        found = pd.DataFrame(
            {"observed": observed, "rating": cells["total"] / cells["rated"]}
        ).reset_index()
        return predicted.merge(found, how="outer", sort=True).fillna(
            {"observed": 0.0, "predicted": 0.0}
        )


def _predict(
    analysis: Analysis,
    material: Material,
    hearer: Hearer,
    name: str,
    group: Group,
    played: set[str],
) -> pd.DataFrame:
    """Foreign categories x native categories, as shares of each row."""
    languages, study = material.languages, material.languages.study
    own = Membership(stimuli=pd.Series(0, sorted(played), dtype=int))
    withheld = Withheld(blocks=frozenset({0} if group.l1 in languages.recorded else ()))
    exposure = analysis.exposure(material, hearer, Group(l1=group.l1), membership=own)
    foreign = analysis.exposure(material, hearer, group)
    rows = study.stimuli["stimulus"].isin(played).to_numpy()
    intended = np.array([study.config.split(x)[1] for x in study.stimuli["category"][rows]], str)
    if not played and group.l2 is None:
        raise InputError(f"The group {name!r} identified no stimulus that has a category.")
    labels = tuple(np.unique(intended).tolist()) if played else languages.labels[str(group.l2)]

    def ask(listener: int) -> Assimilate:
        if played:
            tokens = Tokens(hearer.space.stimuli[rows], intended, np.ones(len(intended)))
        else:
            tokens = foreign.tokens(str(group.l2), listener, Withheld())
        return Assimilate(tokens, labels, languages.labels[group.l1])

    answers = analysis.cohort(name, hearer, exposure, (0.0,), {"": ask}).answers("", 0.0, withheld)
    shares: Floats = np.mean(
        [normalise(np.exp(answer - peak(answer))) for answer in answers], axis=0
    )
    return pd.DataFrame(
        shares,
        pd.Index(labels, name="category"),
        pd.Index(languages.labels[group.l1], name="heard_as"),
    )


def _overlap(shares: pd.DataFrame, first: Any, second: Any) -> Floats:
    """The share of two categories' responses that is the same."""
    overlap: Floats = np.minimum(
        shares.reindex(first).to_numpy(), shares.reindex(second).to_numpy()
    ).sum(axis=1)
    return overlap


def _contrasts(matrix: pd.DataFrame, observed: pd.DataFrame) -> pd.DataFrame:
    first, second = (matrix.index[rows] for rows in np.triu_indices(len(matrix), 1))
    modal = matrix.idxmax(axis=1)
    table = pd.DataFrame(
        {
            "first": first,
            "second": second,
            "first_as": modal[first].to_numpy(),
            "second_as": modal[second].to_numpy(),
        }
    )
    table["assimilation"] = np.where(
        table["first_as"] == table["second_as"], "single-category", "two-category"
    )
    table["overlap"] = _overlap(matrix, first, second)
    if len(observed):
        table["observed_overlap"] = _overlap(observed, first, second)
    return table.sort_values("overlap", ascending=False, kind="stable")
