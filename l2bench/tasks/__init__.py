"""Identification, ABX, and the response rule that they share."""
