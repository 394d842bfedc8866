"""pyMulSim and its comparisons: methods that give each node a vector."""
