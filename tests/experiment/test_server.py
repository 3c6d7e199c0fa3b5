import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Barrier, Event, Semaphore

import pytest

import l2bench
from l2bench import InputError
from l2bench.experiment.server import page_address
from tests.experiment.lab import PATIENCE, SHORT, SimulatedParticipant


def test_100_participants_at_once_lose_nothing_though_the_server_is_killed(serve, export):
    server, together, stored = serve(SHORT), Barrier(100, timeout=PATIENCE), Semaphore(0)
    restarted = Event()

    def take_part(seed):
        together.wait()
        participant, rng, sent = SimulatedParticipant(server), Random(seed), []
        for step in range(len(participant.steps)):
            assert step < 12 or restarted.wait(PATIENCE)  # nobody is done before the kill
            choice, rt = rng.choice(participant.offered(step)), 1000 * seed + step
            assert participant.answer(step, choice, rt=rt) == 200
            stored.release()
            sent.append((choice, str(rt)))
        return participant.listener, sent[1:]  # consent is no trial

    with ThreadPoolExecutor(100) as pool:
        results = pool.map(take_part, range(100))
        for _ in range(400):  # of 1,300
            assert stored.acquire(timeout=PATIENCE)
        server.kill()
        server.start()
        restarted.set()
        sent = dict(results)

    rows = export()
    assert list(rows.groupby("group")["listener"].nunique()) == [50, 50]
    found = {listener: [] for listener in sent}
    for row in rows.itertuples():
        side = "left" if (row.response == row.a) == (row.side_of_a == "left") else "right"
        found[row.listener].append((side if row.a else row.response or None, row.rt))
    assert found == sent
    assert b"127.0.0.1" not in server.database.read_bytes()


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_needs_no_config_refuses_big_requests_and_stops_on_ctrl_c(serve):
    # A shell's background jobs ignore Ctrl-C, and the server would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    server = serve()
    signal.signal(signal.SIGINT, before)
    participant = SimulatedParticipant(server)
    assert len(participant.steps) == 2 + 24 + 128 + 24
    assert participant.answer(0, "x" * 5000) == 413
    assert participant.progress()["next"] == 0
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(PATIENCE) == 0


def test_a_port_in_use_is_explained_before_a_database_is_made(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match="another --port"):
            l2bench.serve_experiment(database=tmp_path / "experiment.sqlite", port=port)
    assert not any(tmp_path.iterdir())


def test_the_address_shown_can_be_opened():
    assert page_address("::1", 80) == "http://[::1]:80/"
    assert page_address("0.0.0.0", 80) == f"http://{socket.gethostname()}:80/"
