"""What is timed and how it is judged. How fast anything is belongs to benchmarks/."""

import json

import pytest

from l2bench import InputError, time_learner
from l2bench.authoring.workloads import grid


def test_the_grid_has_the_papers_size():
    x, y, stimuli = grid(26)
    assert (len(stimuli), len(x), len(set(y))) == (339, 339 * 50, 26)
    assert [len(set(cue)) for cue in stimuli.T] == [14, 10, 3]


@pytest.mark.parametrize(("factor", "status"), [(1e6, 0), (1e-6, 1)])
def test_a_baseline_is_saved_and_compared_with(cli, tmp_path, factor, status):
    arguments = "plugin time knn --workloads tiny --set knn.k=1".split()
    assert "tiny" in cli(*arguments, "--save", "base.json").stdout
    saved = json.loads((tmp_path / "base.json").read_text())
    saved["relative"]["tiny"] *= factor
    (tmp_path / "base.json").write_text(json.dumps(saved))
    assert "x baseline" in cli(*arguments, "--baseline", "base.json", status=status).stdout


def test_another_file_is_not_overwritten(tmp_path):
    (tmp_path / "thesis.json").write_text("[1]")
    with pytest.raises(InputError, match="no timings"):
        time_learner("nb", workloads="tiny", save=tmp_path / "thesis.json")
