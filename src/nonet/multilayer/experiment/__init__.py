"""pyMulSim's experiment, and measures for pairs whose true alignment is known."""
