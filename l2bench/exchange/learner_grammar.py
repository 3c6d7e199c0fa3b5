"""The grammar inside a trained learner."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from l2bench.analyses.analysis import Analysis
from l2bench.analyses.run import RunOptions
from l2bench.errors import InputError, blame, listing, unknown
from l2bench.exchange.grammar import Grammar, Tableau
from l2bench.exposure.stock import Withheld
from l2bench.study.loading import StudySource


def grammar_of(
    learner: Any,
    X: ArrayLike,
    inputs: Sequence[str] | None = None,
    cues: Sequence[str] | None = None,
) -> Grammar:
    """A trained learner's grammar, with a tableau for each sound of X.

    A sound that it hears in two ways gets two tableaux, "name (1)" and "name (2)".
    """
    if not hasattr(learner, "tableaux"):
        raise InputError("The learner has no grammar: it lacks the method `tableaux`.")
    x = np.asarray(X, np.float64)
    heard = learner.tableaux(x)
    constraints = learner.constraints(cues or [f"cue {i + 1}" for i in range(x.shape[1])])
    if inputs is None:
        inputs = [" ".join(f"{value:g}" for value in sound) for sound in x]
    outputs = list(map(str, learner.classes_))
    tableaux = [
        Tableau(f"{name} ({i})" if len(ways) > 1 else name, outputs, violations)
        for name, ways in zip(inputs, heard, strict=True)
        for i, violations in enumerate(ways, 1)
    ]
    names, rankings = zip(*constraints, strict=True)
    remark = f"Evaluate it with a noise of {learner.noise:g}."
    return Grammar(names, np.array(rankings), np.ones(len(names)), tableaux, remark=remark)


def train_grammar(
    study: StudySource,
    learner: str,
    *,
    group: str | None = None,
    exposure: float | None = None,
    cues: str | Sequence[str] | None = None,
    normalise: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    **options: Unpack[RunOptions],
) -> Grammar:
    """The grammar of one simulated listener who heard all of a group's exposure.

    Its inputs are the stimuli. `exposure` is L2's share of the tokens, if the study leaves it open.
    """
    with Analysis.start("grammar", learner, parameters, options) as analysis:
        material = analysis.open(study, cues, normalise)
        opened, hearers = material.languages.study, list(analysis.hearers(material))
        if not hearers:
            raise analysis.give_up()
        if len(hearers) > 1:
            raise InputError("A grammar needs one learner, and one value for each setting.")
        groups = opened.config.groups
        if group is None and len(groups) > 1:
            raise InputError(f"Choose one of the groups with --group: {listing(groups)}.")
        if (name := group or next(iter(groups))) not in groups:
            raise unknown("group", name, groups)
        if exposure is not None and not (groups[name].l2 and 0 <= exposure <= 1):
            raise InputError("--exposure is a share from 0 to 1, for a group that has an L2.")
        heard = analysis.exposure(material, hearers[0], groups[name])
        shares = heard.shares if exposure is None else (exposure,)
        if len(shares) > 1:
            raise InputError(f"The study does not fix the exposure of {name!r}. Give --exposure.")
        cohort = analysis.cohort(name, hearers[0], heard, shares, {})
        listener = cohort.job(shares[0], Withheld(), 0).train()
        ids = opened.stimuli["stimulus"].astype(str)
        if opened.has_stand_ins:
            ids = ids + " #" + (ids.groupby(ids).cumcount() + 1).astype(str)
        with blame(f"The learner {learner}"):
            grammar = grammar_of(listener.learner, hearers[0].space.stimuli, list(ids), opened.cues)
    about = (
        f"A simulated listener of {opened.name}, group {name}, on the scale {hearers[0].normalise}."
    )
    return replace(grammar, remark=f"{about} {grammar.remark}")
