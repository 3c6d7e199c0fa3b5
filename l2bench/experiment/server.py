"""Serves an experiment until it is interrupted."""

import logging
import select
import socket
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from l2bench.errors import InputError
from l2bench.experiment.extra import needs_extra

with needs_extra():
    from waitress.server import create_server

    from l2bench.experiment.app import MAX_REQUEST_BYTES, make_app
    from l2bench.experiment.design import DEFAULT, read_design
    from l2bench.experiment.rehearsal import rehearse
    from l2bench.experiment.store import Store, create_database


def serve_experiment(
    config: str | Path | None = None,
    database: str | Path = "experiment.sqlite",
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    ready: Callable[[str], object] = print,
) -> None:
    """Runs the config, or else Van Balen et al.'s experiment. `ready` gets the page's address."""
    config = DEFAULT if config is None else Path(config).expanduser()
    with _listen(host, port) as sock, closing(open_store(config, Path(database))) as store:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no news
        server = create_server(
            make_app(store),
            sockets=[sock],
            max_request_body_size=MAX_REQUEST_BYTES,
            max_request_header_size=32_768,
            # A browser keeps up to six connections. Without poll, Windows watches 512 at most.
            connection_limit=900 if hasattr(select, "poll") else 500,
            asyncore_use_poll=True,
            channel_timeout=20,
            cleanup_interval=5,
        )
        with closing(server):
            ready(page_address(host, sock.getsockname()[1]))
            server.run()


def page_address(host: str, port: int) -> str:
    if host in ("0.0.0.0", "::"):  # no browser elsewhere could open these
        host = socket.gethostname()
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def open_store(config: Path, database: Path) -> Store:
    """Makes the database, or goes on with one that was made from the same config."""
    design, database = read_design(config), database.expanduser()
    if not database.exists():
        rehearse(design, config)
        create_database(database, design)
    store = Store(database)
    if store.fingerprint != design.fingerprint:
        store.close()
        raise InputError(
            f"{database} holds another experiment, or {config} or its files have changed since. "
            "Undo the change, or give --database a new file."
        )
    return store


def _listen(host: str, port: int) -> socket.socket:
    if not host.strip():  # which would mean every network
        raise InputError("The host is empty. Give 127.0.0.1, or 0.0.0.0 for every network.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError, TypeError) as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another --port or --host."
        ) from error
