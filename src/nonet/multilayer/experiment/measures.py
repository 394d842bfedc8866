"""How good an alignment, its confidences or a table of similarities is, given the truth."""

import warnings

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.metrics import confusion_matrix, roc_auc_score


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, over ten bins of equal width."""
    bins = np.minimum(confidence * 10, 9).astype(int)
    return float(abs(np.bincount(bins, confidence - right)).sum() / len(right))


def classification(scores: np.ndarray, called: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    """The confusion matrix of the pairs `called` the same, its measures, and the scores' AUC."""
    tn, fp, fn, tp = _cells(called, truth).tolist()
    return {
        "tp": tp,
        "fp": fp,
        "fn": fn,
        "tn": tn,
        "accuracy": (tp + tn) / len(truth),
        "auc": roc_auc_score(truth, scores),
        "sensitivity": tp / (tp + fn),
        "specificity": tn / (tn + fp),
        "precision": tp / (tp + fp) if tp + fp else 0.0,
        "f1": 2 * tp / (2 * tp + fp + fn),
    }


def significance(
    scores: np.ndarray, called: np.ndarray, truth: np.ndarray
) -> dict[str, tuple[float, float, float]]:
    """Return the paper's three tests, each as (estimate, statistic, two-sided p).

    Wald: is the log odds ratio between call and truth not 0? Student and Wilcoxon, paired: do the
    scores, and the calls, differ from the truth on average? There a small p is no merit.
    """
    cells = _cells(called, truth) + 0.5  # Haldane's correction.
    log_odds = np.log(cells) @ [1, -1, -1, 1]
    # Where all pairs get the same call, the correction alone would make up an association.
    z = log_odds / np.sqrt((1 / cells).sum()) if called.any() and not called.all() else np.nan
    errors = called.astype(int) - truth
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        student = stats.ttest_rel(scores, truth.astype(float))
    wilcoxon = tuple(stats.wilcoxon(errors, method="asymptotic")) if errors.any() else (0.0, 1.0)
    return {
        "wald": (np.nan if np.isnan(z) else log_odds, z, 2 * stats.norm.sf(abs(z))),
        "student": (np.mean(scores - truth), student.statistic, student.pvalue),
        "wilcoxon": (errors.mean(), wilcoxon[0], wilcoxon[1]),
    }


def summarise(correctness: pd.DataFrame) -> pd.DataFrame:
    """Describe each method's node correctness, and test it against node2vec's on the same pairs."""
    nodes = correctness.pivot(
        index=["network", "noise"], columns="method", values="node_correctness"
    )
    summary = nodes.agg(["count", "mean", "std", "min", "max"]).T.rename(columns={"std": "sd"})
    summary["edge_correctness"] = correctness.groupby("method")["edge_correctness"].mean()
    summary[["gain", "p"]] = np.nan
    for method in nodes.columns.drop("node2vec") if "node2vec" in nodes else ():
        gains = nodes[method] - nodes["node2vec"]
        chance = stats.wilcoxon(gains).pvalue if gains.any() else 1.0
        summary.loc[method, ["gain", "p"]] = gains.mean(), chance
    return summary.sort_values("mean", ascending=False).astype({"count": int}).reset_index()


def _cells(called: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return confusion_matrix(truth, called, labels=[False, True]).ravel()
