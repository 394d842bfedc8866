"""The logistic function and its loss, in the operations that numpy vectorises."""

import numpy as np


def chance_of(log_odds: np.ndarray) -> np.ndarray:
    """Faster than scipy's `expit`, but it takes a chance below 1e-7 for none."""
    return (1 + np.tanh(log_odds / 2)) / 2


def log_loss(log_odds: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return np.maximum(log_odds, 0) - targets * log_odds + np.log(1 + np.exp(-np.abs(log_odds)))
