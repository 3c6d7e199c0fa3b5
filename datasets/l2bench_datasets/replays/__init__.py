"""The designs of three papers, rerun on simulated or public data."""
