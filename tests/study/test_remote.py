import socket
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from l2bench import InputError, fetch, fetch_folder

PATH, CONTENT = "lab/repo/c0ffee/vowel data.csv", b"a,b\n1,2\n"
HASH = sha256(CONTENT).hexdigest()


@pytest.fixture
def served(tmp_path, monkeypatch):
    file = tmp_path / "site" / PATH
    file.parent.mkdir(parents=True)
    file.write_bytes(CONTENT)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("L2BENCH_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("L2BENCH_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield file
        server.shutdown()


def test_a_download_is_cached_and_repaired(served):
    local = fetch(PATH, HASH)
    local.write_bytes(b"damaged")
    assert fetch(PATH, HASH).read_bytes() == CONTENT
    served.unlink()
    assert fetch(PATH, HASH).read_bytes() == CONTENT


def test_a_wrong_hash_is_refused_and_not_kept(served, tmp_path):
    served.write_bytes(b"something else")
    with pytest.raises(InputError, match="hash differs"):
        fetch(PATH, HASH)
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_local_mirror_is_read_as_it_is(served, tmp_path, monkeypatch):
    monkeypatch.setenv("L2BENCH_MIRROR", str(tmp_path / "site"))
    assert fetch(PATH, "0" * 64) == served


def test_offline_says_what_to_do(cli):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        env = {
            "L2BENCH_MIRROR": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "no_proxy": "127.0.0.1",
        }
        done = cli("compare", "--study", "persson2025-natural", status=2, env=env)
    assert "Could not download" in done.stderr and "set L2BENCH_MIRROR" in done.stderr


def test_one_hash_checks_every_file_of_a_folder(served, tmp_path):
    folder, names = PATH.rpartition("/")[0], [served.name, "b.csv"]
    listed = f"{sha256(b'b').hexdigest()}  b.csv\n{HASH}  {served.name}\n"
    expected = sha256(listed.encode()).hexdigest()
    (served.parent / "b.csv").write_bytes(b"altered")
    with pytest.raises(InputError, match="hash differs"):
        fetch_folder(folder, names, expected)
    (served.parent / "b.csv").write_bytes(b"b")
    assert (fetch_folder(folder, names, expected) / served.name).read_bytes() == CONTENT
    served.unlink()
    assert (fetch_folder(folder, names, expected) / "b.csv").read_bytes() == b"b"
