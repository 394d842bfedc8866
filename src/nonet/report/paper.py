"""The report's section on one labelled dataset under the paper's protocol."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from nonet.io.tables import load_table
from nonet.report.accuracy import mean_accuracy
from nonet.report.comparison import by_metric, by_term, load_comparison, sides, term_facts
from nonet.report.html import render
from nonet.report.section import Section, figures_in
from nonet.report.words import listed, title

_EXAMPLES = 3


def section(files: Mapping[str, str], config: Mapping[str, Any], dataset: str) -> Section:
    comparison = load_comparison(files["comparison"])
    comparison = comparison[comparison["dataset"] == dataset]
    heading = "The paper's protocol" + (" on your data" if dataset == "own" else "")
    figures = figures_in(files["figures"])
    if comparison.empty:
        scores = load_table(files["scores"], numbers=["value"])
        accuracy = mean_accuracy(scores[scores["dataset"] == dataset]).set_index("approach")
        answers = class_answers(accuracy["mean"], config["evaluation"]["tie"]) if figures else []
        return Section(heading, answers, render("classes.html", figures=figures))

    metrics = by_metric(comparison)
    aupr, noun = metrics["aupr"], "GO terms" if dataset == "biological" else "labels"
    tables = {path.stem: path for path in Path(files["tables"]).glob("*.tsv")}
    tests = load_table(tables["group_tests"], numbers=["q"]) if "group_tests" in tables else None
    body = render(
        "paper.html",
        figures=figures | {"aupr": files["aupr"]},
        noun=noun,
        evaluation=config["evaluation"],
        means={metric: by_term(rows, "mean").mean() for metric, rows in metrics.items()},
        random={metric: rows["random"].mean() for metric, rows in metrics.items()},
        terms=term_facts(aupr),
        scores=by_term(aupr, "mean"),
        significant=by_term(aupr, "significant"),
        groups=load_table(tables["groups"]) if "groups" in tables else None,
        tests=tests,
    )
    return Section(heading, term_answers(aupr, noun, config["evaluation"]), body)


def term_answers(aupr: pd.DataFrame, noun: str, evaluation: Mapping[str, Any]) -> list[str]:
    """Whether combining levels helps, for which terms, and whether it beats degree alone."""
    scores, facts = by_term(aupr, "mean"), term_facts(aupr)
    means, (single, combined) = scores.mean(), sides(scores)
    random = facts["random"].mean()
    if not (single and combined):
        return [
            f"{title(means.idxmax())} has the highest mean AUPR on the {len(facts)} {noun}, "
            f"{means.max():.2f} (random: {random:.2f}). To learn whether combining levels helps, "
            "run both single-level and combined-level approaches."
        ]
    answers = [_on_average(means, "a mean AUPR", evaluation["tie"])]
    if evaluation["splits"] < 2:
        answers.append("With a single split, nothing can be tested for significance.")
    else:
        answers += _term_by_term(aupr, noun)
    if "degree" in means:
        answers.append(_against_degree(scores, means[combined].idxmax(), random, evaluation["tie"]))
    return answers


def class_answers(means: pd.Series, tie: float) -> list[str]:
    answers = [
        f"{title(means.idxmax())} is the most accurate on your classes, at {means.max():.2f}."
    ]
    if "degree" in means and means.idxmax() != "degree":
        answers[0] += f" Degree alone reaches {means['degree']:.2f}."
    if all(sides(means.index)):
        answers.insert(0, _on_average(means, "an accuracy", tie))
    return answers


def _on_average(means: pd.Series, measure: str, tie: float) -> str:
    single, combined = (means[side].idxmax() for side in sides(means.index))
    verdict = _compared(means[combined] - means[single], tie)
    return (
        f"On average, combining levels does {verdict} one level alone: the best combined approach, "
        f"{title(combined)}, has {measure} of {means[combined]:.3f} and the best single-level "
        f"one, {title(single)}, {means[single]:.3f}."
    )


def _term_by_term(aupr: pd.DataFrame, noun: str) -> list[str]:
    facts, scores = term_facts(aupr), by_term(aupr, "mean")
    single, combined = sides(scores)
    count = facts["group"].value_counts().get
    won = facts[facts["group"].isin(["S < C", "C only"])]
    answers = [
        f"Of the {len(facts)} {noun}, combining levels is best for {len(won)} "
        f"(for {count('C only', 0)} no single level is significantly better than random), a single "
        f"level is best for {count('S only', 0) + count('S > C', 0)}, they tie for "
        f"{count('S = C', 0)}, and for {count('No sig.', 0)} neither is significant."
    ]
    # A single level may score higher without being significant; then there is no gain to name.
    ours = scores.where(by_term(aupr, "significant").astype(bool))[combined].max(axis=1)
    theirs = scores[single].max(axis=1)
    gains = (ours - theirs)[won.index]
    if examples := [
        f"“{facts.at[task, 'title']}” ({theirs[task]:.2f} to {ours[task]:.2f})"
        for task in gains[gains > 0].nlargest(_EXAMPLES).index
    ]:
        answers.append(f"Combining levels raises AUPR most for {listed(examples)}.")
    return answers


def _against_degree(scores: pd.DataFrame, best: str, random: float, tie: float) -> str:
    gains = scores[best] - scores["degree"]
    return (
        f"{title(best)} does {_compared(gains.mean(), tie)} degree alone, which only counts a "
        f"node's partners and has a mean AUPR of {scores['degree'].mean():.3f} (random: "
        f"{random:.3f}). It is ahead of degree on {(gains > tie).sum()} of the {len(gains)} and "
        f"behind on {(gains < -tie).sum()}."
    )


def _compared(gain: float, tie: float) -> str:
    return "better than" if gain > tie else "worse than" if gain < -tie else "about as well as"
