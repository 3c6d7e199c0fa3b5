"""Long runs: the cache, other cores, and a real Dask cluster on loopback."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from l2bench.learning.cache import Cache
from tests import simulated

PLUGIN = """
import os, signal
from pathlib import Path
import numpy as np
from l2bench import hookimpl

class Mine:
    def __init__(self, random_state=None):
        self.random_state = random_state

    def fit(self, X, y):
        log = Path(os.environ["LOG"])
        with log.open("a") as stream:
            print(os.getpid(), file=stream)
        if len(log.read_text().split()) >= int(os.environ.get("DIE_AT", 10**9)):
            try:
                log.with_suffix(".died").touch(exist_ok=False)
                os.kill(os.getpid(), int(os.environ["SIGNAL"]))
            except FileExistsError:
                pass
        self.classes_ = np.unique(y)
        noise = np.random.default_rng(self.random_state).normal(0, 20, (len(self.classes_), 2))
        self.means = np.array([X[y == c].mean(axis=0) for c in self.classes_]) + noise
        return self

    def predict_proba(self, X):
        near = 1 / np.linalg.norm(X[:, None] - self.means, axis=2) ** 2
        return near / near.sum(axis=1, keepdims=True)

@hookimpl
def l2bench_learners():
    return {"mine": Mine}
"""


@pytest.fixture
def lab(cli, tmp_path):
    """Runs ten jobs. Gives the scores, and the process that trained each job."""
    (tmp_path / "mine.py").write_text(PLUGIN)
    simulated.write(tmp_path / "toy", **simulated.tables())
    log = tmp_path / "log"

    def run(*arguments, status=0, **env):
        log.write_text("")
        env = {"LOG": str(log), "L2BENCH_CACHE": str(tmp_path / "cache"), **env}
        command = "compare --study toy --plugin mine.py --learners mine --format json".split()
        done = cli(*command, *arguments, status=status, env=env)
        return None if status else json.loads(done.stdout)["scores"], log.read_text().split()

    return run


def test_the_cache_answers_only_the_same_question(lab, tmp_path):
    first, trained = lab()
    assert len(trained) == 10 and lab() == (first, [])

    damaged, emptied = sorted((tmp_path / "cache" / "jobs").iterdir())[:2]
    damaged.write_bytes(damaged.read_bytes()[:-3] + b"xyz")
    emptied.write_bytes(b"")
    again, trained = lab()
    assert again == first and len(trained) == 2

    (tmp_path / "mine.py").write_text(PLUGIN.replace("** 2", "** 3"))
    assert len(lab()[1]) == 10
    simulated.tokens(seed=5).to_csv(tmp_path / "toy" / "exposure.csv", index=False)
    assert len(lab()[1]) == 10


@pytest.mark.parametrize(("signal", "status"), [("9", -9), ("2", 130)], ids=["kill", "Ctrl-C"])
def test_a_stopped_run_resumes(lab, signal, status):
    lab(status=status, DIE_AT="7", SIGNAL=signal)
    resumed, trained = lab()
    assert len(trained) == 4 and resumed == lab("--no-cache")[0]


def test_two_runs_on_two_cores_each_share_a_cache(lab):
    with ThreadPoolExecutor() as pool:
        a, b = pool.map(lambda _: lab("--jobs", 2)[0], range(2))
    assert lab() == (a, []) and a == b == lab("--no-cache")[0]


def test_the_cache_keeps_within_its_limit_and_drops_the_oldest(tmp_path):
    cache = Cache(tmp_path, 100_000)
    for i in range(100):
        cache.put(str(i), (np.full(500, float(i)),))
        os.utime(tmp_path / f"{i}.job", (i, i))
        assert sum(file.stat().st_size for file in tmp_path.iterdir()) <= 100_000
    assert cache.get("0") is None and cache.get("99")[0][0] == 99


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers, who cannot see the plugin file. The fourth job kills its worker."""
    distributed = pytest.importorskip("distributed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address, folder = f"tcp://127.0.0.1:{port}", tmp_path / "elsewhere"
    folder.mkdir()
    env = os.environ | {"LOG": str(tmp_path / "log"), "DIE_AT": "4", "SIGNAL": "9"}
    local = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
    commands = [f"scheduler --port {port} {local}"] + [
        f"worker {address} --no-nanny --nthreads 1 {local}"
    ] * 2
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *x.split()],
            cwd=folder,
            env=env,
            stderr=subprocess.DEVNULL,
        )
        for x in commands
    ]
    try:
        with distributed.Client(address, timeout=90, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_same_results(lab, cluster):
    address, workers = cluster
    scores, trained = lab("--scheduler", address, "--no-cache")
    assert set(trained) <= {str(worker.pid) for worker in workers} and len(trained) > 10
    assert sorted(str(worker.poll()) for worker in workers) == ["-9", "None"]
    assert scores == lab("--no-cache")[0]


def test_recovery_is_cached_and_the_same_on_any_number_of_cores(cli, tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    simulated.write(tmp_path / "toy", **simulated.tables())
    command = (
        "recover --study toy --plugin mine.py --learners mine,nb --runs 2 --format json --detail"
    )
    env = {"LOG": str(log := tmp_path / "log"), "L2BENCH_CACHE": str(tmp_path / "cache")}
    found = []
    for extra in ("--jobs 2", "--no-cache", ""):
        log.write_text("")
        found.append(
            json.loads(cli(*command.split(), *extra.split(), env=env).stdout)["experiments"]
        )
    assert found[0] == found[1] == found[2] and log.read_text() == ""
