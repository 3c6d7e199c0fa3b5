"""Tools for people who write a learner."""
