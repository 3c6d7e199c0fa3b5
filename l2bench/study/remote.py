"""Other people's data files: downloaded on first use, checked by hash, and cached."""

import os
from pathlib import Path
from urllib.parse import quote

from l2bench.errors import InputError

UPSTREAM = "https://raw.githubusercontent.com"


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("L2BENCH_CACHE") or user_cache_path("l2bench")).expanduser()


def fetch(path: str, sha256: str) -> Path:
    """A local copy of the GitHub file owner/repository/commit/path.

    L2BENCH_MIRROR names a folder with that layout, which is read as it is, or another server.
    """
    source = os.environ.get("L2BENCH_MIRROR") or UPSTREAM
    if not source.startswith(("http://", "https://")):
        local = Path(source).expanduser() / path
        if not local.is_file():
            raise InputError(f"L2BENCH_MIRROR is set, but {local} is missing. Add it, or unset it.")
        return local

    import pooch

    url, target = f"{source.rstrip('/')}/{quote(path)}", cache_folder() / "downloads" / path
    try:
        downloader = pooch.HTTPDownloader(timeout=30)
        return Path(
            pooch.retrieve(
                url, f"sha256:{sha256}", target.name, target.parent, downloader=downloader
            )
        )
    except OSError as error:
        raise InputError(
            f"Could not download {url} ({type(error).__name__}). Try again when online. Or save "
            f"that file by hand as {target}, or set L2BENCH_MIRROR to a folder that holds {path}."
        ) from error
    except ValueError as error:
        raise InputError(
            f"{url} is not the published file: its hash differs, so it was discarded. "
            "Try again, from a network that does not alter downloads."
        ) from error
