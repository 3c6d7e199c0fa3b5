import faiss
import numpy as np
import pynanoflann
import pytest
from pykdtree.kdtree import KDTree
from scipy.spatial import cKDTree
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

from l2bench import make_learner
from l2bench.authoring.workloads import WORKLOADS, clouds

SHAPES = [name for name in WORKLOADS if name != "grid"]
MORE = {
    "40-cues-200-categories": lambda: clouds(10_000, 2000, 40, 200),
    "million": lambda: clouds(10**6, 10**6, 3, 12),
}
GOALS = {"large": 2, "39-cues": 1}


def searches(x, queries):
    """The peers only build and search, on cues already scaled. Each gives the neighbours' rows."""
    low, span = x.min(axis=0), np.ptp(x, axis=0)
    x, queries = (x - low) / span, (queries - low) / span
    single = x.astype(np.float32), queries.astype(np.float32)

    def nanoflann():
        tree = pynanoflann.KDTree(n_neighbors=3)
        tree.fit(x)
        return tree.kneighbors(queries)[1]

    trees = {
        "cKDTree": lambda: cKDTree(x, balanced_tree=False).query(queries, 3)[1],
        "pykdtree": lambda: KDTree(x).query(queries, 3)[1],
        "pynanoflann": nanoflann,
    }
    scans = {
        "faiss": lambda: faiss.knn(single[1], single[0], 3)[1],
        "scikit-learn": lambda: (
            NearestNeighbors(n_neighbors=3, algorithm="brute").fit(x).kneighbors(queries)[1]
        ),
    }
    return x, queries, trees if x.shape[1] < 8 else scans if x.shape[1] > 16 else trees | scans


@pytest.mark.parametrize("shape", [*SHAPES, *MORE])
def test_knn(race, shape):
    x, y, queries = (WORKLOADS | MORE)[shape]()
    points, scaled, peers = searches(x, queries)
    ours, answers = race(
        f"knn, {shape}: {len(x):,} x {len(queries):,} x {x.shape[1]}",
        lambda: make_learner("knn").fit(x, y).predict_proba(queries),
        peers,
        GOALS.get(shape),
        rounds=2 if shape == "million" else 7,
    )
    for rows in answers.values():
        weights = 1 / ((points[rows] - scaled[:, None]) ** 2).sum(axis=2)
        theirs = np.zeros_like(ours)
        np.add.at(
            theirs,
            (np.arange(len(rows))[:, None], y[rows]),
            weights / weights.sum(axis=1, keepdims=True),
        )
        assert (
            np.isclose(ours, theirs).all(axis=1).mean() > 0.999
        )  # single precision may swap near ties


@pytest.mark.parametrize("shape", SHAPES)
def test_gaussian_nb(race, shape):
    x, y, queries = WORKLOADS[shape]()
    ours, answers = race(
        f"nb, {shape}",
        lambda: make_learner("nb").fit(x, y).predict_proba(queries),
        {"scikit-learn": lambda: GaussianNB(var_smoothing=0).fit(x, y).predict_proba(queries)},
    )
    np.testing.assert_allclose(ours, answers["scikit-learn"], atol=1e-9)


def test_nb_on_the_grid(race):
    x, y, stimuli = WORKLOADS["grid"]()
    steps, asked = x.astype(int), stimuli.astype(int)
    ours, answers = race(
        "nb, 339-stimulus grid",
        lambda: make_learner("nb").fit(x, y).predict_proba(stimuli),
        {"scikit-learn": lambda: CategoricalNB().fit(steps, y).predict_proba(asked)},
        5,
        rounds=50,
    )
    np.testing.assert_allclose(ours, answers["scikit-learn"])


def test_knn_on_the_grid(race):
    """With k = 50, scikit-learn too counts all the responses to a stimulus."""
    x, y, stimuli = WORKLOADS["grid"]()
    scaled, asked = x / x.max(axis=0), stimuli / x.max(axis=0)

    def peer(k=3):
        return KNeighborsClassifier(k, weights="distance").fit(scaled, y).predict_proba(asked)

    ours, _ = race(
        "knn, 339-stimulus grid",
        lambda: make_learner("knn").fit(x, y).predict_proba(stimuli),
        {"scikit-learn": peer},
        5,
        rounds=50,
    )
    np.testing.assert_allclose(ours, peer(50))
