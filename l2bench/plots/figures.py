"""Whole figures: which panels a picture of responses, scores or curves has."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from l2bench.errors import InputError, unknown
from l2bench.plots import learners, performance, vowel_space
from l2bench.plots.grids import panels

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_DURATIONS = 6


@dataclass(frozen=True)
class Look:
    """The options of the pictures of responses."""

    axes: Sequence[str] = ()  # cues; by default F2 and F1, or the first of the study's
    panels: Literal["source", "duration", "vowel"] = "source"
    style: vowel_space.Style = "ipa"
    colour: vowel_space.Colouring = "vowel"
    vowels: Collection[str] | None = None
    min_share: float | None = None
    fill: bool = True
    symbols: bool = False  # on top of borders
    tilted: bool = False

    def __post_init__(self) -> None:
        allowed = {
            "panels": ("source", "duration", "vowel"),
            "style": ("ipa", "text", "shapes"),
            "colour": ("vowel", "language"),
        }
        for name, choices in allowed.items():
            if getattr(self, name) not in choices:
                raise unknown(f"value for {name}:", getattr(self, name), choices)


def _splits(
    table: pd.DataFrame, look: Look
) -> list[tuple[str, pd.DataFrame, Collection[str] | None]]:
    """Each panel's title, rows and vowels."""
    used = sorted(table["response"].unique())
    for vowel in set(look.vowels or ()) - set(used):
        raise unknown("response", vowel, used)
    if look.panels == "vowel":
        return [(vowel, table, [vowel]) for vowel in look.vowels or used]
    if look.panels == "duration":
        if "duration" not in table or table["duration"].nunique() > MAX_DURATIONS:
            raise InputError(
                f"Panels by duration need a cue 'duration' with at most {MAX_DURATIONS} values."
            )
        return [
            (f"duration {value:.3g}", rows, look.vowels)
            for value, rows in table.groupby("duration")
        ]
    return [("", table, look.vowels)]


def response_figure(
    kind: str, groups: Mapping[str, pd.DataFrame], cues: Sequence[str], look: Look, title: str
) -> "Figure":
    """A panel for each group and source; ellipses and identification curves overlay the sources."""
    axes = list(look.axes) or (
        ["f2", "f1"]
        if kind != "identification" and {"f1", "f2"} <= set(cues)
        else [*cues, "f2", "f1"]
    )
    if kind in ("symbols", "borders", "ellipses") and len(set(axes[:2])) < 2:
        raise InputError("This picture needs two cues, as in --axes f2,f1.")
    overlaid = kind in ("ellipses", "identification")
    plan = [
        (", ".join(filter(None, [group * (len(groups) > 1), str(source), name])), rows, vowels)
        for group, table in groups.items()
        for source, own in ([("", table)] if overlaid else table.groupby("source", sort=False))
        for name, rows, vowels in _splits(own, look)
    ]
    first = next(iter(groups.values()))
    across = (
        len(_splits(first, look))
        if look.panels != "source"
        else 2
        if overlaid
        else first["source"].nunique()
    )
    wide = kind == "ellipses" or (
        kind == "symbols" and (look.style == "shapes" or look.colour == "language")
    )
    size = (5.6, 4.4) if wide or kind == "symbols" else (3.9, 3.4)
    figure, drawn = panels(
        [name for name, _, _ in plan], across if 1 < across <= 4 else 2 if wide else 3, size, title
    )
    for ax, (_, rows, vowels) in zip(drawn, plan, strict=True):
        shared: dict[str, Any] = {"vowels": vowels} | (
            {} if look.min_share is None else {"min_share": look.min_share}
        )
        if kind == "confusion":
            performance.confusion(ax, rows)
        elif kind == "identification":
            performance.identification(ax, rows, axes[0], next(iter(vowels or ()), None))
        elif kind == "ellipses":
            vowel_space.ellipses(ax, rows, axes[0], axes[1], look.tilted, **shared)
        if kind == "symbols" or (kind == "borders" and look.symbols):
            vowel_space.symbols(
                ax,
                rows,
                axes[0],
                axes[1],
                look.style,
                look.colour,
                in_ink=kind == "borders",
                **shared,
            )
        if kind == "borders":
            vowel_space.borders(
                ax, rows, axes[0], axes[1], look.fill, not look.symbols, look.colour, **shared
            )
    return figure


def scores_figure(scores: pd.DataFrame, title: str) -> "Figure":
    groups = dict(list(scores[scores["phase"].isna()].groupby("group", sort=False)))
    height = 1.1 + 0.3 * max(map(len, groups.values()))
    figure, axes = panels(list(map(str, groups)), 2, (4.6, height), title)
    for ax, rows in zip(axes, groups.values(), strict=True):
        performance.scores(ax, rows)
    return figure


def curves_figure(
    curves: pd.DataFrame, groups: pd.DataFrame, title: str, measure: str = "accuracy"
) -> "Figure":
    tests = list(curves.groupby(["l1", "l2", "test"], sort=False))
    titles = [
        f"L1 {l1}, tested on {f'L2 {l2}' if test == 'l2' else f'L1 while learning {l2}'}"
        for (l1, l2, test), _ in tests
    ]
    figure, axes = panels(titles, 2, (4.2 if curves["curve"].nunique() <= 6 else 6.4, 3.4), title)
    for ax, (key, rows) in zip(axes, tests, strict=True):
        performance.curves(
            ax, rows, groups[(groups[["l1", "l2", "test"]] == list(key)).all(axis=1)], measure
        )
    return figure


def inside_figure(
    kind: str, stages: Mapping[str, Any], cues: Sequence[str], title: str
) -> "Figure":
    """A trained learner at one or more stages: its weights, density, map or warping."""
    if kind == "density":
        figure, axes = panels([""] * len(cues), size=(5, 3.2), title=title)
        for cue, ax in enumerate(axes):
            learners.density(ax, stages, cue, cues[cue])
        return figure
    planes = (
        {"U-matrix": None, **{name: i for i, name in enumerate(cues)}}
        if kind == "map"
        else {"": None}
    )
    plan = [(stage, name) for stage in stages for name in planes]
    across = len(planes) if kind == "map" else 2
    figure, axes = panels([", ".join(filter(None, pair)) for pair in plan], across, (4, 3.4), title)
    for ax, (stage, name) in zip(axes, plan, strict=True):
        if kind == "map":
            learners.node_map(ax, stages[stage], planes[name])
        elif kind == "warping":
            learners.warping(ax, stages[stage], cues[0])
        else:
            learners.memory_weights(ax, stages[stage])
    return figure
