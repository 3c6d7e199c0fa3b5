"""One module per command; each runs the pipeline and returns DataFrames."""
