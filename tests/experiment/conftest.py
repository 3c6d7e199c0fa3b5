import pytest

import l2bench
from l2bench.experiment.app import make_app
from l2bench.experiment.design import DEFAULT
from l2bench.experiment.server import open_store
from tests.experiment.lab import SHORT, InProcess, Server, read_csv


@pytest.fixture
def config(tmp_path):
    def write(text):
        content = text if isinstance(text, bytes) else text.encode()
        (path := tmp_path / "short.toml").write_bytes(content)
        return path

    return write


@pytest.fixture
def site(tmp_path, config):
    """Opens an experiment in this process. With no text, it is the default one."""
    stores = []

    def open_site(text=SHORT):
        stores.append(open_store(config(text) if text else DEFAULT, tmp_path / "experiment.sqlite"))
        return InProcess(make_app(stores[-1]))

    yield open_site
    for store in stores:
        store.close()


@pytest.fixture
def serve(tmp_path, config):
    """Starts the real command; without a text, on the default experiment."""
    servers = []

    def start(text=None):
        servers.append(Server(tmp_path, *([config(text)] if text else [])))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()
        assert "Traceback" not in server.log


@pytest.fixture
def export(tmp_path):
    """Exports to the folder `study`, and reads its responses as they are on disk."""

    def run():
        l2bench.export_experiment(tmp_path / "experiment.sqlite", tmp_path / "study")
        return read_csv(tmp_path / "study" / "responses.csv")

    return run
