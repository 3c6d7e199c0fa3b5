"""Real listeners, against figures that were computed independently of this code."""

import numpy as np
import pytest

from l2bench import compare, load_study
from tests.simulated import row


def test_cutler2004():
    result = compare("cutler2004", "nb")
    for group, ceiling, explained, intended in (
        ("american", -0.82, 0.85, 0.83),
        ("dutch", -1.07, 0.76, 0.61),
    ):
        found = row(result, "nb", group)
        assert (found.chance, found.ceiling) == pytest.approx((-np.log(12), ceiling), abs=0.005)
        assert found.explained == pytest.approx(explained, abs=0.04)
        assert row(result, "intended", group).explained == pytest.approx(intended, abs=0.02)
    assert found.exposure_low <= found.exposure <= found.exposure_high


@pytest.mark.parametrize(
    ("kind", "sizes", "ceiling", "nb", "knn"),
    [
        ("natural", (28, 72, 3983), -0.557, 0.85, 0.79),
        ("synthetic", (31, 146, 8970), -1.258, 0.68, 0.55),
    ],
)
def test_persson2025(mirror, kind, sizes, ceiling, nb, knn):
    result = compare(f"persson2025-{kind}", "nb,knn", parameters={"knn.k": 25})
    found = row(result, "nb")
    assert (found.listeners, found.items, found.responses) == sizes
    assert (found.chance, found.ceiling) == pytest.approx((-2.079, ceiling), abs=0.001)
    assert (found.explained, row(result, "knn").explained) == pytest.approx((nb, knn), abs=0.02)


def test_the_talker_of_the_stimuli_is_not_in_the_exposure(mirror):
    study = load_study("persson2025-natural")
    assert len(study.exposure) == 1168 and "E2" not in set(study.exposure["talker"])
    assert row(compare(study, "knn", normalise="hz"), "knn").explained == pytest.approx(
        0.42, abs=0.05
    )
