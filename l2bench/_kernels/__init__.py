"""The compiled kernels, built from csrc/. Arrays in, arrays out."""
