import json
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from l2bench.experiment import store
from tests.experiment.lab import CLASSROOM, HEAD, LABELS, SimulatedParticipant


def test_conditions_stay_balanced_and_each_participant_has_an_order_of_their_own(site, export):
    server = site()
    for _ in range(12):
        SimulatedParticipant(server).finish()
    rows = export()
    groups = rows.groupby("listener", sort=False)["group"].first()
    assert all(groups.iloc[i] != groups.iloc[i + 1] for i in range(0, 12, 2))
    for phase in ("pre", "training"):
        orders = rows[rows["phase"] == phase].groupby(["group", "listener"])["stimulus"].agg(tuple)
        assert orders.nunique() > 2


def test_sides_and_speaking_order_are_drawn_apart_on_each_trial(site):
    steps = SimulatedParticipant(site(HEAD + CLASSROOM.format("pre") + "repeats = 1000")).steps
    kinds = Counter((step["left"], step["first"]) for step in steps)
    assert len(kinds) == 4 and all(600 < n < 900 for n in kinds.values())  # 750, give or take 6 SD
    assert all(len({step["sound"] for step in steps[i : i + 3]}) == 3 for i in range(0, 3000, 3))


def test_the_first_answer_stands_in_whatever_order_requests_arrive(site, export):
    server, expected = site(HEAD + LABELS + "repeats = 2"), {}

    @given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from(["ɛ", "a", "A"])), max_size=20))
    def send(requests):
        participant, stored = SimulatedParticipant(server), []
        for step, choice in requests:
            fits = step <= min(len(stored), 3) and choice != "A"
            assert participant.answer(step, choice) == (200 if fits else 409)
            if fits and step == len(stored):
                stored.append(choice)
        assert participant.progress()["next"] == len(stored)
        if stored:
            expected[participant.listener] = stored

    send()
    assert export().groupby("listener")["response"].agg(list).to_dict() == expected


def test_only_its_token_reaches_a_participant(site, tmp_path):
    server = site()
    one, other = SimulatedParticipant(server), SimulatedParticipant(server)
    secret, signature = one.token.split(".")
    assert (
        len(secret) >= 32 and secret.encode() not in (tmp_path / "experiment.sqlite").read_bytes()
    )
    for token in (
        "",
        "é",
        one.listener,
        secret,
        f"{secret}.{other.token.split('.')[1]}",
        signature,
    ):
        assert server.send("PUT", "/api/participant", token=token)[0] == 401
        assert (
            server.send("POST", "/api/answers", '{"step": 0, "choice": "agreed"}', token)[0] == 401
        )
    assert other.answer(0, "agreed", listener=one.listener) == 400
    other.finish()
    assert one.progress()["next"] == 0


def test_the_page_is_told_no_name_category_or_condition(site):
    server = site(None)
    participant = SimulatedParticipant(server)
    told = server.send("GET", "/api/experiment")[1].decode() + json.dumps(participant.progress())
    assert not re.search(r"step-\d|kettle|cattle|modal|ɛ|æ|\\u025b|\\u00e6|side_of_a", told)


def test_addresses_follow_from_nothing_in_the_config(site, tmp_path):
    first = {step["sound"] for step in SimulatedParticipant(site()).steps}
    (tmp_path / "experiment.sqlite").rename(tmp_path / "first.sqlite")
    assert first & {step["sound"] for step in SimulatedParticipant(site()).steps} == {None}


def test_no_file_is_served_but_the_page_and_the_sounds(site):
    server = site()
    assert server.send("GET", "/static/main.js")[0] == 200
    for folder in ("/", "/sounds/", "/sounds/../", "/static/", "/static/../", "/static/%2e%2e/"):
        for name in (
            "experiment.sqlite",
            "short.toml",
            "stimuli.csv",
            "store.py",
            "step-1.wav",
            "",
        ):
            assert server.send("GET", folder + name)[0] == (200 if folder + name == "/" else 404)


MALFORMED = [
    *(b"", b"\xff", "[]", "{", "[" * 2000, '{"step": "0"}', '{"step": -1}', '{"step": 1e99}'),
    *('{"step": true}', '{"step": 0, "choice": {}}', '{"step": 0, "choice": "\\ud800"}'),
    *(f'{{"step": 0, "choice": "agreed", "rt": {rt}}}' for rt in (-1, "NaN", 10**30)),
]


def test_malformed_answers_are_refused(site):
    participant = SimulatedParticipant(server := site())
    for body in MALFORMED:
        assert server.send("POST", "/api/answers", body, participant.token)[0] == 400, body
    assert participant.answer(0) == participant.answer(0, "'; DROP TABLE answers; --") == 409
    assert participant.progress()["next"] == 0


def test_a_full_experiment_lets_its_participants_finish(site, monkeypatch):
    monkeypatch.setattr(store, "MAX_PARTICIPANTS", 1)
    participant = SimulatedParticipant(server := site())
    with pytest.raises(KeyError, match="listener"):
        SimulatedParticipant(server)
    participant.finish()
    assert participant.progress()["next"] == len(participant.steps)
