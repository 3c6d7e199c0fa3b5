"""Other people's data files: downloaded on first use, checked by hash, and cached."""

import hashlib
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from pathlib import Path
from urllib.parse import quote

from l2bench.errors import InputError

UPSTREAM = "https://raw.githubusercontent.com"


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("L2BENCH_CACHE") or user_cache_path("l2bench")).expanduser()


def _source() -> str:
    return os.environ.get("L2BENCH_MIRROR") or UPSTREAM


def _is_remote() -> bool:
    return _source().startswith(("http://", "https://"))


def _altered(path: str) -> InputError:
    return InputError(
        f"{_source().rstrip('/')}/{path} is not what was published: its hash differs, so it was "
        "discarded. Try again, from a network that does not alter downloads."
    )


def fetch(path: str, sha256: str) -> Path:
    """A local copy of the GitHub file owner/repository/commit/path.

    L2BENCH_MIRROR names a folder with that layout, which is read as it is, or another server.
    """
    return _retrieve(path, f"sha256:{sha256}")


def fetch_folder(path: str, names: Iterable[str], sha256: str) -> Path:
    """A local folder with these files, as `fetch` would give each, checked by one hash.

    It is that of the lines that sha256sum prints for them, in the order of their names.
    """
    paths = {name: f"{path}/{name}" for name in sorted(set(names))}
    if not _is_remote():
        return [_retrieve(file, None) for file in paths.values()].pop().parent

    import pooch

    folder, logger = _download_of(path), pooch.get_logger()
    if missing := [file for file in paths.values() if not _download_of(file).exists()]:
        logger.info("Downloading %d files to '%s'.", len(missing), folder)
        logger.disabled, pool = True, ThreadPoolExecutor(8)  # pooch has three lines for each
        try:
            _retrieve(missing[0], None)  # alone, so that threads do not race to make the folder
            list(pool.map(_retrieve, missing[1:], repeat(None)))
        finally:
            pool.shutdown(cancel_futures=True)
            logger.disabled = False
    lines = (f"{pooch.file_hash(folder / name)}  {name}\n" for name in paths)
    if hashlib.sha256("".join(lines).encode()).hexdigest() != sha256:
        for name in paths:
            (folder / name).unlink()
        raise _altered(path)
    return folder


def _download_of(path: str) -> Path:
    return cache_folder() / "downloads" / path


def _retrieve(path: str, known_hash: str | None) -> Path:
    if not _is_remote():
        local = Path(_source()).expanduser() / path
        if not local.is_file():
            raise InputError(f"L2BENCH_MIRROR is set, but {local} is missing. Add it, or unset it.")
        return local

    import pooch

    url, target = f"{_source().rstrip('/')}/{quote(path)}", _download_of(path)
    try:
        downloader = pooch.HTTPDownloader(timeout=30)
        return Path(
            pooch.retrieve(url, known_hash, target.name, target.parent, downloader=downloader)
        )
    except OSError as error:
        raise InputError(
            f"Could not download {url} ({type(error).__name__}). Try again when online. Or save "
            f"that file by hand as {target}, or set L2BENCH_MIRROR to a folder that holds {path}."
        ) from error
    except ValueError as error:
        raise _altered(path) from error
