"""What the built-in learners are made of."""
