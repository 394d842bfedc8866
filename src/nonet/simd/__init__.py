"""Small matrix products in vector registers, for work on which BLAS and scipy are slow."""
