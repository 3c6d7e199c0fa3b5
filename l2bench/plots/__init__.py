"""Pictures. Each function draws on the matplotlib Axes that it is given, from a tidy table."""

from l2bench.plots.figures import inside_figure
from l2bench.plots.grids import panels
from l2bench.plots.labels import responses
from l2bench.plots.learners import density, memory_weights, node_map, warping
from l2bench.plots.performance import confusion, curves, identification, scores
from l2bench.plots.vowel_space import borders, ellipses, symbols

__all__ = [
    "borders",
    "confusion",
    "curves",
    "density",
    "ellipses",
    "identification",
    "inside_figure",
    "memory_weights",
    "node_map",
    "panels",
    "responses",
    "scores",
    "symbols",
    "warping",
]
