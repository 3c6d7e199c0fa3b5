"""The insides of trained learners. Any learner with the attribute in question can be drawn."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from l2bench.plots.style import DASHES, INK, PALETTE, assign, legend, picture

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@picture
def memory_weights(ax: "Axes", learner: Any) -> None:
    """`weights_`: how much each token heard counts."""
    ax.plot(np.arange(1, len(learner.weights_) + 1), learner.weights_, color=PALETTE[0])
    ax.locator_params(axis="x", nbins=4)
    ax.set(xlabel="token, oldest first", ylabel="weight", ylim=(0, None))


@picture
def density(ax: "Axes", learners: Mapping[str, Any], cue: int = 0, title: str = "cue") -> None:
    """`density_` on `grid_`, with its `peaks_`, along one cue; for instance before and after."""
    colours, dashes, handles = assign(learners), assign(learners, DASHES), {}
    for name, learner in learners.items():
        grid = learner.grid_[cue]
        height = learner.density_.sum(
            axis=tuple(i for i in range(learner.density_.ndim) if i != cue)
        )
        height = height / np.trapezoid(height, grid)
        (handles[name],) = ax.plot(grid, height, color=colours[name], linestyle=dashes[name])
        tops = learner.peaks_[:, cue]
        ax.plot(
            tops,
            np.interp(tops, grid, height),
            "v",
            color=colours[name],
            markeredgecolor=INK,
            markeredgewidth=0.5,
        )
    ax.set(xlabel=title, ylabel="density", ylim=(0, None), yticks=[])
    ax.margins(y=0.2)
    legend(ax, handles)


@picture
def node_map(ax: "Axes", learner: Any, cue: int | None = None) -> None:
    """A map's `u_matrix_`, the distance of each node to its neighbours; or one cue of its `nodes_`."""
    values = learner.u_matrix_ if cue is None else learner.nodes_[..., cue]
    ax.figure.colorbar(
        ax.imshow(values, cmap="cividis" if cue is None else "viridis"), ax=ax, shrink=0.8
    )
    ax.set(xticks=[], yticks=[])


@picture
def warping(ax: "Axes", learner: Any, title: str = "cue") -> None:
    """`warping()`: the share of each input step that is perceived as each output step."""
    ax.pcolormesh(
        learner.steps_, learner.steps_, learner.warping()[:, :-1].T, cmap="Greys", vmin=0, vmax=1
    )
    ax.axline((learner.steps_[0],) * 2, slope=1, color=PALETTE[1], linewidth=0.5)
    ax.set(xlabel=f"input {title}", ylabel=f"output {title}")
