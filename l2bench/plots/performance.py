"""Identification curves, confusion matrices, learning curves, and scores against the ceiling."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from l2bench.errors import InputError
from l2bench.plots.labels import pooled
from l2bench.plots.style import (
    DASHES,
    FAINT,
    INK,
    MARKERS,
    PALETTE,
    assign,
    cue_title,
    legend,
    picture,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@picture
def identification(ax: "Axes", table: pd.DataFrame, cue: str, response: str | None = None) -> None:
    """One response's share along a continuum: the first source as points, the others as lines.

    It is the response that rises most, unless one is named.
    """
    if cue not in table:
        raise InputError(f"The study has no cue {cue!r}. Choose one with --axes.")
    sources = {name: pooled(rows, cue) for name, rows in table.groupby("source", sort=False)}
    first = next(iter(sources.values()))
    response = response or str((first.iloc[-1] - first.iloc[0]).idxmax())
    colours, dashes, handles = assign(list(sources)[1:]), assign(list(sources)[1:], DASHES), {}
    for name, shares in sources.items():
        look: dict[str, Any] = {
            "color": INK,
            "marker": "o",
            "markersize": 4,
            "linestyle": "",
            "zorder": 3,
        }
        if shares is not first:
            look = {"color": colours[name], "linestyle": dashes[name]}
        (handles[name],) = ax.plot(shares.index, shares[response], **look)
    ax.axhline(0.5, color=FAINT, linewidth=0.5)
    spelled = table.loc[table["response"] == response, "ipa"].iloc[0]
    ax.set(xlabel=cue_title(cue), ylabel=f"share of {spelled}", ylim=(-0.03, 1.03))
    legend(ax, handles)


@picture
def confusion(
    ax: "Axes", table: pd.DataFrame, ylabel: str = "played", xlabel: str = "answered"
) -> None:
    """Percentages of each intended category's responses; of each stimulus's, if there are none."""
    shares = pooled(table, "category" if (table["category"] != "").all() else "stimulus")
    spelled = dict(
        zip(table["response"], table["ipa"] if "ipa" in table else table["response"], strict=True)
    )
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    size = float(np.clip(95 / max(shares.shape), 3, 9))
    for names, set_ticks in ((shares.columns, ax.set_xticks), (shares.index, ax.set_yticks)):
        every = -(-len(names) // 30)
        set_ticks(
            range(0, len(names), every),
            [spelled.get(name, name) for name in names[::every]],
            size=size + 2,
        )
    if max(shares.shape) <= 26:
        for (row, column), share in np.ndenumerate(shares.to_numpy()):
            if share >= 0.025:
                ink = "white" if share > 0.55 else INK
                ax.text(
                    column,
                    row,
                    f"{100 * share:.0f}",
                    ha="center",
                    va="center",
                    size=size,
                    color=ink,
                )
    ax.tick_params(length=0)
    ax.set(xlabel=xlabel, ylabel=ylabel)


@picture
def curves(
    ax: "Axes", table: pd.DataFrame, groups: pd.DataFrame | None = None, measure: str = "accuracy"
) -> None:
    """One test's rows of `curves`. Rows of `groups` are drawn as stars at their fitted exposure:
    at their own accuracy if that is known, else on the curve."""
    colours, markers, handles = assign(table["curve"]), assign(table["curve"], MARKERS), {}
    for name, rows in table.groupby("curve", sort=False):
        (handles[name],) = ax.plot(
            rows["exposure"], rows[measure], color=colours[name], marker=markers[name], markersize=4
        )
        if measure != "accuracy":
            continue
        ax.fill_between(
            rows["exposure"],
            rows["low"],
            rows["high"],
            color=colours[name],
            alpha=0.18,
            linewidth=0,
        )
        for group in [] if groups is None else groups[groups["curve"] == name].to_dict("records"):
            x, y = group["exposure"], group["human_accuracy"]
            y = np.interp(x, rows["exposure"], rows[measure]) if pd.isna(y) else y
            if pd.notna(group["exposure_low"]):
                ax.hlines(
                    y,
                    group["exposure_low"],
                    group["exposure_high"],
                    colours[name],
                    linewidth=0.8,
                    alpha=0.6,
                )
            ax.plot(
                x,
                y,
                "*",
                color=colours[name],
                markeredgecolor=INK,
                markeredgewidth=0.5,
                markersize=11,
                clip_on=False,
            )
            if name == table["curve"].iloc[0]:
                side = "right" if x > 0.5 else "left"
                ax.annotate(
                    group["group"],
                    (x, y),
                    (0, -14),
                    textcoords="offset points",
                    ha=side,
                    size="small",
                )
    titles = {"won_l1": "answers won by L1 categories", "won_l2": "answers won by L2 categories"}
    ax.set(
        xlabel="share of L2 in the exposure", ylabel=titles.get(measure, measure), ylim=(0, 1.02)
    )
    legend(ax, handles, beside=len(handles) > 6)


@picture
def scores(ax: "Axes", table: pd.DataFrame) -> None:
    """One group's rows of `scores`, between chance and the ceiling."""
    table = table.sort_values(["baseline", "log_likelihood"], ascending=[False, True])
    scaled = table["explained"].notna().all()
    value = table["explained" if scaled else "log_likelihood"]
    marks = (0, 1) if scaled else (table["chance"].iloc[0], table["ceiling"].iloc[0])
    colours, rows = np.where(table["baseline"], FAINT, PALETTE[0]).tolist(), np.arange(len(table))
    for mark, name in zip(marks, ("chance", "ceiling"), strict=True):
        ax.axvline(mark, color=INK, linewidth=0.7, linestyle=":")
        ax.annotate(
            name,
            (mark, 0.01),
            (-3, 0),
            ("data", "axes fraction"),
            "offset points",
            ha="right",
            size="small",
            rotation=90,
            va="bottom",
        )
    if scaled:
        ax.hlines(rows, table["explained_low"], table["explained_high"], colours)
    ax.scatter(value, rows, c=colours, zorder=3)
    ax.set_yticks(rows, list(table["learner"]))
    ax.margins(x=0.09)
    ax.set(
        xlabel="explained, with 95% interval" if scaled else "log likelihood",
        ylim=(-0.7, len(table) - 0.3),
    )
