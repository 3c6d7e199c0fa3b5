import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from l2bench._kernels import isa

MIRROR = Path(os.environ.get("L2BENCH_MIRROR") or Path(__file__).parents[2] / "shared" / "mirror")

# A shell starts background jobs with Ctrl-C ignored, which the tests of interruption would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "quick",
    max_examples=40,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def offline(tmp_path_factory):
    """No test downloads anything, or touches the user's cache."""
    os.environ["L2BENCH_MIRROR"] = str(MIRROR.resolve())
    os.environ["L2BENCH_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def mirror():
    if not MIRROR.is_dir():
        pytest.skip("needs a mirror of the public data; set L2BENCH_MIRROR")
    return MIRROR


@pytest.fixture(params=isa.available())
def each_isa(request):
    before = isa.active
    isa.use(request.param)
    yield request.param
    isa.use(before)


@pytest.fixture
def cli(tmp_path):
    """Runs the real command in an empty folder."""

    def run(*arguments, status=0, env=None):
        done = subprocess.run(
            [sys.executable, "-m", "l2bench", *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ | (env or {}),
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
