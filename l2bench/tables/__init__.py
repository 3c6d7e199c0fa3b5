"""The one way to read a table, whatever its format and however it was saved."""
