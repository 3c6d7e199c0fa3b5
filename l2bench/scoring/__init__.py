"""Held-out scores: folds, the fitter, ceilings and baselines."""
