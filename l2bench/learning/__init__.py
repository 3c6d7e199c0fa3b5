"""Training learners and asking them questions."""
