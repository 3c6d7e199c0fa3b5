"""From a study and some learners to one figure."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack

from l2bench import plots
from l2bench.analyses.analysis import Analysis
from l2bench.analyses.compare import compare
from l2bench.analyses.develop import develop
from l2bench.analyses.entries import Learners, names
from l2bench.analyses.run import RunOptions
from l2bench.errors import InputError, blame, unknown
from l2bench.exposure.stock import Withheld
from l2bench.plots.figures import Look, inside_figure, response_figure, scores_figure
from l2bench.plots.labels import spellings
from l2bench.plots.style import cue_title
from l2bench.plugin.registry import Registry
from l2bench.report.prose import title_of
from l2bench.study.loading import StudySource, open_study
from l2bench.study.study import Study
from l2bench.tasks.shares import shares
from l2bench.tasks.training import training_tokens
from l2bench.tasks.trials import trials_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

RESPONSES = ("symbols", "borders", "ellipses", "identification", "confusion")
# The pictures of a learner's inside: the attribute that each needs, and the built-in that has it.
INSIDES = {
    "weights": ("weights_", "tdke"),
    "density": ("density_", "tdke"),
    "map": ("u_matrix_", "som"),
    "warping": ("warping", "ot-warp"),
}
KINDS = (*RESPONSES, "curves", "scores", *INSIDES)


def plot(
    kind: str,
    study: StudySource = "cutler2004",
    learners: Learners | None = None,
    *,
    group: str | Sequence[str] | None = None,
    humans: bool = True,
    look: Mapping[str, Any] | None = None,
    cues: str | Sequence[str] | None = None,
    normalise: str | None = None,
    mapping: str = "acoustic",
    parameters: Mapping[str, Any] | None = None,
    **options: Unpack[RunOptions],
) -> "Figure":
    """Without learners, a picture of responses shows the listeners alone.

    `look` takes axes, panels, style, colour, vowels, min_share, fill, symbols and tilted.
    """
    if kind not in KINDS:
        raise unknown("kind of plot", kind, KINDS)
    opened = open_study(
        study, None if cues is None else names(cues), Registry(options.get("plugins", ()))
    )
    style, record = (
        Look(**(look or {})),
        {"name": opened.name, "simulated": opened.config.simulated},
    )
    title = title_of(record) + (
        ", at the stand-ins' means" if opened.has_stand_ins and kind in RESPONSES[:4] else ""
    )
    analysed: dict[str, Any] = {
        "normalise": normalise,
        "mapping": mapping,
        "parameters": parameters,
        **options,
    }
    if kind in INSIDES:
        return _inside(
            kind, opened, learners or INSIDES[kind][1], group, normalise, parameters, options
        )
    if kind == "curves":
        return develop(opened, learners or "ot,nb,knn", **analysed).figures()["curves"]
    if kind == "scores":
        scores = compare(opened, learners or "ot,nb,knn", **analysed).scores
        return scores_figure(
            scores[scores["group"].isin(_chosen(group, list(scores["group"].unique())))], title
        )

    labelled = [trials for trials in trials_of(opened) if not trials.is_abx]
    chosen = _chosen(group, [title for trials in labelled for title in trials.titles.values()])
    if learners:
        result = compare(opened, learners, **analysed)
        tables = {name: result.responses(name) for name in chosen}
        if not humans:
            tables = {name: t[t["source"] != t["source"].iloc[0]] for name, t in tables.items()}
    elif humans:
        tables = {
            str(name): plots.responses(
                rows,
                trials.group.answer_languages,
                spellings(opened.config),
                opened.config.simulated,
            )
            for trials in labelled
            for name, rows in shares(opened, trials, {}).groupby("group")
            if name in chosen
        }
    else:
        raise InputError("Without the listeners, name some learners to show.")
    return response_figure(kind, tables, opened.cues, style, title)


def _chosen(asked: str | Sequence[str] | None, groups: Sequence[str]) -> list[str]:
    chosen = [asked] if isinstance(asked, str) else list(asked or groups)
    for name in set(chosen) - set(groups):
        raise unknown("group", name, groups)
    if not chosen:
        raise InputError("This picture needs a group that identified sounds.")
    return chosen


def _inside(
    kind: str,
    study: Study,
    learners: Learners,
    group: str | Sequence[str] | None,
    normalise: str | None,
    parameters: Mapping[str, Any] | None,
    options: RunOptions,
) -> "Figure":
    """One simulated listener after the exposure, and after the group's first listener's training."""
    name = _chosen(group, list(study.config.groups))[0]
    with Analysis.start("plot", learners, parameters, options) as analysis:
        material = analysis.open(study, None, normalise)
        hearer = next(analysis.hearers(material), None)
        if hearer is None:
            raise InputError(str(analysis.give_up()))
        exposure = analysis.exposure(material, hearer, study.config.groups[name])
        before = (
            analysis.cohort(name, hearer, exposure, (), {})
            .job(exposure.shares[0], Withheld(), 0)
            .train()
        )
        stages = {"before training": before.learner}
        if not hasattr(before.learner, INSIDES[kind][0]):
            raise InputError(
                f"{hearer.name()} has no {kind} to draw. Try --learners {INSIDES[kind][1]}."
            )
        for rows in (
            trials.training[trials.training["group"] == name] for trials in trials_of(study)
        ):
            if len(rows):
                with blame(f"The learner {hearer.name()}"):
                    after = before.copy()
                    after.hear(
                        [
                            training_tokens(
                                rows[rows["listener"] == rows["listener"].iloc[0]], exposure
                            )
                        ]
                    )
                stages["after training"] = after.learner
    cues = [
        cue_title(cue) if hearer.normalise == "hz" else f"{cue} ({hearer.normalise})"
        for cue in study.cues
    ]
    return inside_figure(
        kind, stages, cues, f"{study.name}, {name}: a simulated listener ({hearer.name()})"
    )
