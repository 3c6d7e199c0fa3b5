"""From recordings, TextGrids and feature matrices to frames."""
