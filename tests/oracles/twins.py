"""Slow, obvious NumPy twins of the kernels."""

import numpy as np
from scipy.special import log_ndtr, logsumexp
from scipy.stats import norm


def votes(points, category, weight, categories, queries, k, by_distance):
    shares = np.zeros((len(queries), categories))
    for share, query in zip(shares, queries, strict=True):
        d2 = ((points - query) ** 2).sum(axis=1)
        vote, places = np.zeros(len(points)), k
        while places > 1e-9 and (vote == 0).any():
            tied = (vote == 0) & (d2 <= d2[vote == 0].min() * (1 + 1e-9))
            vote[tied] = weight[tied] * min(1, places / weight[tied].sum())
            places -= weight[tied].sum()
        if by_distance:
            vote = weight * (d2 == 0) if (d2 == 0).any() else vote / d2
        np.add.at(share, category, vote / vote.sum())
    return shares


def ot_log_probabilities(rankings, rows, noise):
    """The integral of the design, on a very fine grid and in log space."""
    r = rankings[rows] / noise
    x = np.arange(r.min() - 12, r.max() + 12, 0.02)
    z = x[:, None, None] - r
    below = log_ndtr(z)
    density = logsumexp(norm.logpdf(z) - below, axis=1) + below.sum(axis=1)
    above = logsumexp(log_ndtr(-z) + np.cumsum(below, axis=1) - below, axis=1)
    return logsumexp(density + above.sum(axis=1, keepdims=True) - above, axis=0) + np.log(0.02)


def gla(rankings, inputs, outputs, weights, plasticities, replications, chews, noise, rng):
    rankings = rankings.copy()
    for plasticity in plasticities:
        for pair in rng.choice(len(inputs), replications, p=weights / weights.sum()).repeat(chews):
            tableau = rankings[inputs[pair]]
            winner = rng.normal(tableau, noise).max(axis=0).argmin()
            if winner != outputs[pair]:
                step = plasticity * rng.normal(1, 0.1)
                rankings[inputs[pair], winner] += step
                rankings[inputs[pair], outputs[pair]] -= step
    return rankings


def kohonen(nodes, tokens, radii, rates):
    places = np.moveaxis(np.indices(nodes.shape[:2]), 0, -1)
    for step, (radius, rate) in enumerate(zip(radii, rates, strict=True)):
        gaps = tokens[step % len(tokens)] - nodes
        winner = np.unravel_index((gaps**2).sum(axis=2).argmin(), nodes.shape[:2])
        pull = np.exp(-((places - winner) ** 2).sum(axis=2) / (2 * radius**2))
        nodes = nodes + rate * pull[..., None] * gaps
    return nodes


def tableau_shares(tableau, rankings, noise, draws, rng):
    shares = np.zeros(len(tableau))
    for _ in range(draws):
        rows = tableau[:, np.argsort(-rng.normal(rankings, noise))].tolist()
        best = np.array([row == min(rows) for row in rows])
        shares += best / best.sum() / draws
    return shares
