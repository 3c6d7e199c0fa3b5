import json

import pytest

from l2bench import InputError, replay


def test_weiand2006():
    result = replay("weiand2006", simulated_listeners=2)
    table_5 = result.tables["table5"].set_index(["by", "learner"])
    assert table_5.loc[("paper", "nb"), "spanish"] == 0.823
    # Five vowels are easier than twelve, and anything learned beats guessing.
    assert (table_5.loc["ours", "spanish"] > table_5.loc["ours", "dutch"]).all()
    assert (table_5.loc["ours", "dutch"] > 3 / 12).all()
    assert list(result.tables["table6"].set_index("to").sum()) == pytest.approx([1] * 5)
    assert "simulated listeners" in result.format() and len(result.figures()) == 5
    assert max(map(len, result.format().splitlines())) <= 80


def test_vanbalen2007(cli, tmp_path):
    done = cli(
        "replay", "vanbalen2007", "--simulated-listeners", 2, "--format", "json", "--out", "out"
    )
    found = json.loads(done.stdout)
    counts = {(row["model"], row["L1"]): row["after"] for row in found["categories"]}
    assert (counts["tdke", "Dutch"], counts["tdke", "German"]) == (2, 3)
    assert {row["voices"] for row in found["test"]} == {"as spoken", "normalised"}
    assert (tmp_path / "out" / "ot-warp-german.png").exists() and found["run"]["seed"] == 0


def test_an_unknown_replay_lists_the_known_ones():
    with pytest.raises(InputError, match="weiand2006"):
        replay("weiand")
