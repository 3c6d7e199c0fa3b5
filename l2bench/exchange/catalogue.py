"""Which studies there are, and what is in one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from l2bench.analyses.entries import names
from l2bench.errors import listing, unknown
from l2bench.exposure.languages import Languages
from l2bench.plugin.registry import Plugin, Registry
from l2bench.report.formats import to_text
from l2bench.report.prose import title_of
from l2bench.report.sheet import Block, Heading, Paragraph, Sheet, text
from l2bench.study.loading import StudySource, open_study
from l2bench.study.study import Study

_COUNTED = ["group", "listener", "stimulus", "response", "count", "option_set"]


@dataclass(frozen=True, eq=False, repr=False)
class Summary:
    study: Study
    groups: pd.DataFrame
    cues: pd.DataFrame
    languages: pd.DataFrame
    responses: pd.DataFrame  # how often each group chose each option
    notes: list[str]

    def blocks(self) -> Iterator[Block]:
        config = self.study.config
        yield Heading(title_of({"name": config.name, "simulated": config.simulated}))
        yield from map(
            Paragraph, filter(None, [config.description, config.citation, config.licence])
        )
        chosen = [
            [str(group), listing((f"{r.response} ({r.count:,})" for r in rows.itertuples()), 40)]
            for group, rows in self.responses.groupby("group", sort=False)
        ]
        yield _sheet("Groups", self.groups, labels=3)
        if chosen:
            yield Sheet("Responses", ["group", "options"], chosen, labels=2)
        if len(self.cues):
            yield _sheet(f"Cues of the stimuli (normalisation: {config.normalise})", self.cues, 2)
        yield _sheet("Languages", self.languages, labels=3)

    def __repr__(self) -> str:
        return to_text(self.blocks())


def _sheet(title: str, table: pd.DataFrame, labels: int) -> Sheet:
    def cell(value: Any) -> str:
        if isinstance(value, str) or pd.isna(value):
            return text(value)
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"

    rows = [list(map(cell, row)) for row in table.itertuples(index=False)]
    return Sheet(title, [name.replace("_", " ") for name in table.columns], rows, labels).trimmed()


def describe_study(source: StudySource, plugins: Iterable[Plugin] = ()) -> Summary:
    """A study's groups, responses, cues and languages."""
    registry = Registry(plugins)
    return summarise(open_study(source, None, registry), registry)


def summarise(study: Study, registry: Registry) -> Summary:
    config, languages = study.config, Languages(study, registry)
    answered = study.responses.reindex(columns=_COUNTED)  # a study may have only exposure
    answered = answered[answered["option_set"] >= 0]
    groups, chosen = [], []
    for name, group in config.groups.items():
        rows = answered[answered["group"] == name]
        each = rows.groupby("listener", observed=True)["count"].sum().drop("", errors="ignore")
        groups.append(
            {
                "group": name,
                "l1": group.l1,
                "l2": group.l2,
                "listeners": len(each) or None,  # pooled counts do not tell
                "stimuli": rows["stimulus"].nunique(),
                "responses": int(rows["count"].sum()),
                "fewest_each": each.min(),
                "most_each": each.max(),
            }
        )
        counts = rows.groupby("response", observed=True)["count"].sum()
        options = {x for i in rows["option_set"].unique() for x in study.option_sets[i].options}
        chosen += [(name, x, int(counts.get(x, 0))) for x in sorted(options)]
    cues = [
        (cue, config.units.get(cue), *study.stimuli[cue].quantile([0, 0.5, 1]))
        for cue in study.cues
        if len(study.stimuli)
    ]
    sources = dict.fromkeys(languages.answered, "native responses")
    sources |= {x: f"{len(rows):,} exposure rows" for x, rows in languages.recorded.items()}
    sources |= {x: f"inventory {config.language(x).inventory}" for x in languages.populations}
    spoken = [(x, sources.get(x, "nothing"), " ".join(languages.labels[x])) for x in config.spoken]
    lacking = [
        f"Nothing is known of the language {x!r}. Give it exposure rows or an inventory."
        for x in config.spoken
        if x not in sources
    ]
    return Summary(
        study,
        pd.DataFrame(groups),
        pd.DataFrame(cues, columns=["cue", "unit", "lowest", "median", "highest"]),
        pd.DataFrame(spoken, columns=["language", "learned_from", "categories"]),
        pd.DataFrame(chosen, columns=["group", "response", "count"]),
        [*study.notes, *lacking],
    )


def list_studies(plugins: Iterable[Plugin] = ()) -> pd.DataFrame:
    """The catalogue. Nothing is downloaded or made."""
    offers = [offer for offer in Registry(plugins).offers if offer.kind == "study"]
    rows = sorted((offer.name, offer.origin, offer.summary) for offer in offers)
    return pd.DataFrame(rows, columns=["study", "origin", "description"])


def fetch_studies(
    studies: str | Sequence[str] = "all", plugins: Iterable[Plugin] = ()
) -> pd.DataFrame:
    """Downloads what these studies of the catalogue need, so that they work offline."""
    registry = Registry(plugins)
    known = registry.names("study")
    asked = known if names(studies) == ["all"] else names(studies)
    for name in sorted(set(asked) - set(known)):
        raise unknown("study", name, known)
    opened = ((name, open_study(name, None, registry)) for name in asked)
    rows = [
        (name, s.config.simulated, len(s.stimulus_ids), int(s.responses["count"].sum()))
        for name, s in opened
    ]
    return pd.DataFrame(rows, columns=["study", "simulated", "stimuli", "responses"])
