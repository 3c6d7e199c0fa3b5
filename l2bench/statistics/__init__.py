"""Which learner is better, and whether it is like the humans."""
