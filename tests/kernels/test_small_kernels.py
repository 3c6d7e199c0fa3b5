import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import log_softmax

from l2bench._kernels import gaussians, isa, response, tally

SEEDS = st.integers(0, 10**6)


@given(SEEDS, st.sampled_from([1, 60, 9000]), st.sampled_from(["i1", "i4", "f8", "U3", "O", "?"]))
def test_distinct_numbers_rows_by_first_appearance(seed, n, dtype):
    rng = np.random.default_rng(seed)
    values, tags = rng.integers(0, n, n).astype(dtype), rng.integers(0, 2, n).astype(np.int32)
    seen = {}
    expected = [seen.setdefault(key, len(seen)) for key in zip(values.tolist(), tags, strict=True)]
    codes, first = tally.distinct(values, tags)
    assert codes.tolist() == expected
    assert first.tolist() == np.unique(expected, return_index=True)[1].tolist()


@given(SEEDS)
def test_moments_and_extent_equal_numpy(seed):
    rng = np.random.default_rng(seed)
    x, category, weight = (
        rng.normal(1e6, 1, (50, 3)),
        np.arange(50, dtype=np.int32) % 2,
        rng.random(50),
    )
    total, mean, variance = tally.moments(x, category, weight, 2)
    assert total[1] == pytest.approx(weight[1::2].sum())
    np.testing.assert_allclose(mean[1], np.average(x[1::2], 0, weight[1::2]))
    np.testing.assert_allclose(
        variance[1], np.cov(x[1::2].T, aweights=weight[1::2], ddof=0).diagonal()
    )
    np.testing.assert_equal(tally.extent(x), (x.min(axis=0), x.max(axis=0)))


@given(SEEDS, st.integers(1, 40), st.integers(1, 9))
def test_gaussian_posteriors_equal_scipy(each_isa, seed, components, cues):
    rng = np.random.default_rng(seed)
    x, mean = rng.normal(0, 9, (7, cues)), rng.normal(size=(components, cues))
    sd = rng.uniform(0.1, 2, mean.shape)
    expected = log_softmax(stats.norm.logpdf(x[:, None], mean, sd).sum(axis=2), axis=1)
    found = gaussians.log_posteriors(x, mean, sd**-2, -np.log(sd).sum(axis=1))
    np.testing.assert_allclose(found, expected, 1e-10, 1e-10)


def test_powers_equal_exp(each_isa):
    x = np.append(-np.geomspace(1e-9, 349, 1001), [0, -np.inf, -1e300])
    np.testing.assert_allclose(response.powers(x, 2), np.exp(2 * x), 1e-12)


@given(SEEDS, st.sampled_from([0, 0.02, 0.5, 1]), st.floats(0, 1))
def test_best_lapse_beats_a_fine_grid(seed, lapse, start):
    rng = np.random.default_rng(seed)
    p = rng.dirichlet(np.full(5, 0.1), 8).round(3)
    p /= p.sum(axis=1, keepdims=True)
    counts = rng.multinomial(30, (1 - lapse) * p + lapse / 5).ravel().astype(float)
    found, score = response.best_lapse(p.ravel(), np.full(40, 0.2), counts, start)
    grid = np.geomspace(1 / 241, 1, 2000)[:, None]
    scores = np.log((1 - grid) * p.ravel() + grid / 5) @ counts / 240
    assert 1 / 241 <= found <= 1
    assert scores.max() - 1e-12 <= score <= scores.max() + 1e-5


@pytest.mark.parametrize(
    "call",
    [
        lambda: tally.distinct(np.zeros(0)),
        lambda: tally.distinct(np.zeros(3), np.zeros(2, np.int32)),
        lambda: tally.extent(np.zeros((0, 2))),
        lambda: tally.moments(np.eye(2), np.array([0, 2], np.int32), np.ones(2), 2),
        lambda: gaussians.log_posteriors(np.eye(2), np.eye(3), np.eye(3), np.ones(3)),
        lambda: gaussians.log_posteriors(np.eye(2) * np.nan, np.eye(2), np.eye(2), np.ones(2)),
        lambda: response.best_lapse(np.ones(2), np.ones(3), np.ones(2), 0.1),
        lambda: isa.use("abacus"),
    ],
)
def test_wrong_arrays_raise(call):
    with pytest.raises(ValueError):
        call()


@pytest.mark.parametrize(
    "work",
    [
        "make('ot', replications=10**12).fit(x, y)",
        "make('knn', k='all').fit(x, y).predict_proba(x)",
    ],
)
def test_ctrl_c_stops_a_long_call(work):
    script = (
        "import signal, numpy as np; from l2bench import make_learner as make; make('ot');"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        f"x = np.random.rand(10**6, 2); y = x[:, 0] > 0.5; print(flush=True); {work}"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as child:
        try:
            child.stdout.readline()
            time.sleep(1)
            child.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in child.communicate(timeout=60)[1]
        finally:
            child.kill()


def test_every_kernel_source_is_built_and_has_a_stub():
    built = Path(isa.__file__).parent
    sources = [path.stem for path in (Path(__file__).parents[2] / "csrc").glob("*.pyx")]
    assert sources
    for name in sources:
        assert __import__(f"l2bench._kernels.{name}") and (built / f"{name}.pyi").exists()
