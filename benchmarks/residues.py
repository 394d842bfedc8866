"""Fit the coefficients of the residue weights, and test them on binding sites that were set aside.

The sites are a TSV with `accession`, `set` and `uniprot_positions` (separated by commas), made from
bindPredict's extract of BioLiP. Proteins of its set `independent` are never fitted on.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from nonet import Dataset
from nonet.prediction.residues import weights
from nonet.prediction.residues.features import Family, Fold, residue_features
from nonet.prediction.residues.stored import residue_part
from nonet.proteins.language_model import LanguageModel
from nonet.proteins.search.scoring import AMINO_ACIDS

MIN_POSITIVES, PAIRS_A_PROTEIN = 10, 40
OUTSIDE = "outside the structure"
# Sites are read from crystals, so none can lie outside one, and the fit takes that for a rule. All
# that is true is that such residues are more often disordered: this halves their odds.
OUTSIDE_COEFFICIENT = -0.69


@dataclass
class Case:
    sequence: str
    is_site: np.ndarray
    set_aside: bool
    terms: set[str]
    family: Family
    folds: dict[str, tuple[Fold, bool] | None]
    expected: np.ndarray | None

    def features(self, study: str, language_model: bool) -> pd.DataFrame:
        fold, _ = self.folds.get(study) or (None, False)
        expected = self.expected if language_model else None
        return residue_features(self.sequence, self.terms, self.family, fold, expected)


def cases(studies: list[Path], sites: pd.DataFrame, model: LanguageModel | None) -> Iterator[Case]:
    """Each protein with sites, for its most specific molecular function known by experiment."""
    stored = {study.name: residue_part(Dataset.load(study)) for study in studies}
    data = Dataset.load(studies[0])
    known, hierarchy = data.known.trusted @ data.hierarchy.ancestors, data.hierarchy
    sizes = known.sum(0)
    usable = (hierarchy.aspects == "F") & (sizes >= MIN_POSITIVES) & ~hierarchy.is_root
    by_protein, chosen = sites.groupby("accession"), {}
    for node, accession in data.nodes["accession"].drop_duplicates().items():
        terms = np.sort(known[[node]].indices)
        if accession in by_protein.groups and len(terms := terms[usable[terms]]):
            chosen[node] = terms[sizes[terms].argmin()]
    found = weights.homologues(data, list(chosen), list(chosen.values()))
    for (node, term), hits in zip(chosen.items(), found, strict=True):
        accession, sequence = data.nodes.iloc[node][["accession", "sequence"]]
        rows = by_protein.get_group(accession)
        positions = np.array(",".join(rows["uniprot_positions"]).split(","), int)
        if positions.max() > len(sequence):
            continue
        folds = {
            name: weights.closest_fold(part, node, sequence, hits) for name, part in stored.items()
        }
        yield Case(
            sequence,
            np.isin(np.arange(len(sequence)) + 1, positions),
            (rows["set"] == "independent").any(),
            weights.implied_terms(data, term),
            weights.family(sequence, hits),
            {name: fold and (fold[0], fold[1] == node) for name, fold in folds.items()},
            model.encoder.expected(sequence) if model else None,
        )


def differences(examples: list[Case]) -> pd.DataFrame:
    """A site's residue less another of its protein, with each kind of structure and with none."""
    rng, parts = np.random.default_rng(0), []
    for case in examples:
        for study in [*case.folds, "none"]:
            features = case.features(study, language_model=rng.random() < 0.5)
            sites, others = (
                rng.choice(np.flatnonzero(case.is_site == side), PAIRS_A_PROTEIN)
                for side in (True, False)
            )
            parts.append(features.iloc[sites] - features.to_numpy()[others])
    return pd.concat(parts).fillna(0)


def fit(pairs: pd.DataFrame) -> pd.Series:
    side = np.arange(len(pairs)) % 2
    regression = LogisticRegression(C=0.2, fit_intercept=False, solver="newton-cholesky")
    regression.fit(pairs.to_numpy(float) * (2 * side[:, None] - 1), side)
    return pd.Series(regression.coef_[0], pairs.columns).round(2)


def evaluate(examples: list[Case], study: str, methods: dict[str, pd.Series]) -> None:
    rng, rows = np.random.default_rng(0), []
    for case in examples:
        features = case.features(study, language_model=True)
        scores = {
            name: features.reindex(columns=used.index, fill_value=0) @ used
            for name, used in methods.items()
        }
        scores["random"] = pd.Series(rng.random(len(features)))
        fold, is_own = case.folds.get(study) or (None, False)
        scopes = {"whole sequence": np.ones(len(features), bool)}
        if fold and is_own:
            scopes["within its own structure"] = fold.residues >= 0
        for scope, inside in scopes.items():
            if 0 < case.is_site[inside].mean() < 1:
                truth = case.is_site[inside]
                rows += [(scope, n, roc_auc_score(truth, s[inside])) for n, s in scores.items()]
    table = pd.DataFrame(rows, columns=["residues", "method", "auroc"])
    summary = table.groupby(["residues", "method"], sort=False)["auroc"].agg(
        ["mean", "sem", "size"]
    )
    print(f"\nStructures: {study}\n{summary.round(3).to_string()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", type=Path)
    parser.add_argument("studies", type=Path, nargs="+", help="results that differ in structures")
    parser.add_argument("--language-model", help="a hub name or a folder")
    parser.add_argument("--write", action="store_true", help="fit, and replace the coefficients")
    arguments = parser.parse_args()
    model = LanguageModel.find(arguments.language_model) if arguments.language_model else None
    if arguments.write and not model:
        parser.error("--write needs --language-model")
    sites = pd.read_csv(arguments.sites, sep="\t", dtype=str)
    examples = list(cases(arguments.studies, sites, model))
    design = [case for case in examples if not case.set_aside]
    pairs = differences(design)
    if arguments.write:
        fitted = fit(pairs).to_dict() | {OUTSIDE: OUTSIDE_COEFFICIENT}
        weights.COEFFICIENTS.write_text(json.dumps(fitted, indent=1) + "\n")
    used = pd.Series(json.loads(weights.COEFFICIENTS.read_bytes()))
    methods = {
        "nonet": used[~used.index.str.match("doubt|expected")],
        "nonet with the language model": used,
        "amino-acid type": fit(pairs[list(AMINO_ACIDS)]),
        "burial": fit(pairs[["burial"]]),
        "conservation": fit(pairs[["conserved"]]),
        "those three": fit(pairs[[*AMINO_ACIDS, "burial", "conserved"]]),
    }
    if not model:
        del methods["nonet with the language model"]
    print(f"{len(design):,} proteins to fit on, {len(examples) - len(design):,} set aside")
    for study in [*examples[0].folds, "none"]:
        evaluate([case for case in examples if case.set_aside], study, methods)


if __name__ == "__main__":
    main()
