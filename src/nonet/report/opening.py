"""The top of the report, in plain words: what was studied, what to use, and how far to trust it."""

from collections.abc import Mapping
from datetime import date

from nonet.approaches.catalog import APPROACHES
from nonet.dataset.dataset import Dataset
from nonet.evaluation.verdicts import Standing
from nonet.report import claims
from nonet.report.predictions import track_record
from nonet.report.study import Study
from nonet.report.words import PROTOCOL_ORDER, Nouns, listed, percent, title
from nonet.wording import counted

_PREDICTOR = "fusion"
_MEANINGS = {
    "aupr": "AUPR is roughly the share of right answers near the top of a ranking; 1 is perfect.",
    "accuracy": "Accuracy is the share of nodes that are given their own class.",
}


def opening(study: Study) -> dict[str, list[str]]:
    """Return paragraphs on the study's first observed dataset, by heading."""
    if not study.datasets:
        return {}
    name, data = next(iter(study.datasets.items()))
    paragraphs = {study.titled("What was studied", name): [_subject(data)]}
    standings = study.standings(name)
    protocol = next((p for p in PROTOCOL_ORDER if p in standings), None)
    if not protocol:
        return paragraphs
    standing, test, caveats = standings[protocol], the_test(protocol, data), caveat(protocol, data)
    if protocol == "paper" and data.curated:
        advice = (
            f"This study cannot tell. In its only test, approaches had to {test}. {caveats[0]} Add "
            "strict or temporal to the config's protocols."
        )
        levels = {"Whether combining the levels helps in that test": claims.on_levels(standing)}
        return paragraphs | {"Which method to use": [advice]} | levels
    if len(set(data.hierarchy.aspects) - {""}) > 1:
        aspect = study.config["labels"]["aspect"].replace("_", " ")
        caveats.insert(0, f"The test covers one aspect of function: {aspect}.")
    accuracy = claims.against_chance(standing, claims.choice(standing))
    return paragraphs | {
        "Which method to use": [_advice(standing, test)],
        "How far to trust it": [
            f"{accuracy} {_MEANINGS[standing.metric]}",
            track_record(study).get((False, False), ""),
            " ".join(caveats),
        ],
    }


def the_test(protocol: str, data: Dataset) -> str:
    """What a protocol asks of the approaches, to follow the words "had to"."""
    nouns = Nouns.of(data)
    if protocol == "temporal":
        then, now = (_day(data.parts[facts]) for facts in ("earlier/facts", "facts"))
        return (
            f"predict, from what was known {f'on {then}' if then else 'at an earlier date'}, "
            f"what experiments found {f'by {now}' if now else 'later'}"
        )
    if protocol == "paper" and data.curated:
        return f"tell the {nouns.nodes} that have a {nouns.term} from those with no annotation"
    task = f"predict the {nouns.terms} of {nouns.nodes} whose {nouns.terms} were hidden"
    return task + ", along with those of all similar sequences" * (protocol == "strict_grouped")


def caveat(protocol: str, data: Dataset) -> list[str]:
    """What makes a protocol's scores look better than they will be in use."""
    if protocol == "temporal":
        if not (undated := data.parts["earlier/facts"].get("undated")):
            return []
        share = data.parts["earlier/facts"].get("dated_interactions")
        why = f" (only {percent(share)} of the interactions have a date)" if share else ""
        names = [f"the network{why}" if name == "network" else name for name in undated]
        return [
            f"Some inputs could not be cut at the earlier date: {listed(names)}. They may hold "
            "later knowledge, which flatters the approaches that use them."
        ]
    if protocol == "paper" and data.curated:
        return [
            "Proteins with no annotation are little studied and have few known partners, so an "
            "approach can score well here by counting partners, without knowing any function."
        ]
    nouns = Nouns.of(data)
    return [
        f"This test hides what is already known. Expect less of new discoveries, and of "
        f"{nouns.nodes} unlike the labelled ones."
    ]


def _day(facts: Mapping[str, str]) -> str:
    day = facts.get("date") and date.fromisoformat(facts["date"])
    return f"{day.day} {day:%B %Y}" if day else ""


def _subject(data: Dataset) -> str:
    nouns, inner = Nouns.of(data), int(data.with_inner.sum())
    trusted = data.known.trusted
    sentences = [
        f"The data are a {'simulated ' * data.simulated}network of "
        f"{counted(len(data.nodes), nouns.node)} and {counted(data.network.top.edges, nouns.edge)}."
    ]
    if inner:
        inside = ", such as the contacts between its residues" * (nouns.node == "protein")
        sentences.append(f"Inside each of {inner:,} {nouns.nodes} is another network{inside}.")
    sentences.append(
        f"{(trusted.sum(1) > 0).sum():,} {nouns.nodes} have a known {nouns.term}"
        f"{' (a Gene Ontology term, backed by an experiment)' * data.curated}, and the aim is to "
        f"predict the {nouns.terms} that are not known yet."
    )
    return " ".join(sentences)


def _advice(standing: Standing, test: str) -> str:
    approach, approaches = claims.choice(standing), len(standing.approaches)
    if not claims.beats_chance(standing, approach):
        return (
            f"No approach can be recommended. {counted(approaches, 'approach')} had to {test}, "
            "and even the best is not clearly above chance. Do not rely on the predictions below."
        )
    sentences = [
        f"Use {title(approach)}{', which made the predictions below' * (approach == _PREDICTOR)}.",
        APPROACHES[approach].description,
        f"In the main test, {counted(approaches, 'approach')} had to {test}.",
        *claims.against_the_rest(standing, approach, subject=title(approach)),
    ]
    if approach != _PREDICTOR:
        sentences.append(f"The predictions below are those of {title(_PREDICTOR)}.")
        tested = _PREDICTOR in standing.approaches
        sentences.append(
            claims.against(standing, _PREDICTOR, approach) if tested else "It was not tested."
        )
    return " ".join(sentences)
