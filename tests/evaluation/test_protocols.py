import numpy as np
import pandas as pd
import pytest
from small_data import CONFIG, FAMILY, HITS, NODES, hierarchy, small_dataset, table

from nonet.errors import InputError
from nonet.evaluation.paper import paper, paper_tasks
from nonet.evaluation.problem import Answers, problems_from_arrays, problems_to_arrays
from nonet.evaluation.strict import strict
from nonet.evaluation.temporal import additions, temporal
from nonet.graph.annotations import annotated, by_evidence, term_labels
from nonet.io.arrays import load_arrays, save_arrays

DATA = small_dataset()


def settings(**sections):
    return CONFIG | {name: CONFIG[name] | keys for name, keys in sections.items()}


def test_a_descendant_makes_a_pair_unknown_unless_labels_propagate():
    rows = table([(0, "module", "IDA"), (1, "part", "IDA"), (2, "rest", "IDA")])
    matrix, terms = by_evidence(rows, 3, hierarchy()).trusted, np.array(["module", "part"])
    assert term_labels(matrix, hierarchy(), terms).tolist() == [[1, 0], [-1, 1], [0, 0]]
    assert term_labels(matrix, hierarchy(), terms, True).tolist() == [[1, 0], [1, 1], [0, 0]]


def test_a_term_outside_the_hierarchy_is_not_taken_for_its_neighbour():
    for term in ("modul", "zzz"):
        with pytest.raises(KeyError, match=term):
            hierarchy().index(np.array(["module", term]))


@pytest.mark.parametrize("grouped", [False, True])
def test_strict_offers_every_label_but_those_of_the_tested_groups(grouped):
    problems, answers = strict(DATA, CONFIG, HITS if grouped else None)
    groups = FAMILY if grouped else np.arange(NODES)

    tested = np.concatenate([problem.test for problem in problems])
    assert sorted(tested) == [node for node in range(NODES - 20) if node % 4]
    for problem, test in zip(problems, answers.tests, strict=True):
        offered = [n for n in range(NODES - 20) if groups[n] not in groups[problem.test]]
        assert sorted(problem.known.nodes) == offered
        assert annotated(problem.annotations.trusted).tolist() == offered
        assert 0.15 < len(problem.validation.nodes) / len(offered) < 0.25
        assert not set(groups[problem.train.nodes]) & set(groups[problem.validation.nodes])
        assert problem.tasks.tolist() == ["cited", "family", "module", "rest"]
        assert (test.labels[:, 3] == (problem.test % 3 == 0)).all()


@pytest.mark.parametrize("protocol", [paper, strict])
def test_genes_for_one_protein_are_tested_together(protocol):
    twins = DATA.nodes.assign(accession=(np.arange(NODES) // 2).astype(str))
    for problem in protocol(small_dataset(nodes=twins), CONFIG)[0]:
        shown = np.r_[problem.train.nodes, problem.validation.nodes]
        assert not set(problem.test // 2) & set(shown // 2)


def test_listed_terms_are_the_only_tasks_and_must_be_usable():
    listed = settings(labels={"terms": ["rest", "family"]})
    assert paper_tasks(DATA, listed).names.tolist() == ["family", "rest"]
    assert strict(DATA, listed)[0][0].tasks.tolist() == ["family", "rest"]
    for term, message in ("modul", "`modul` is no term"), ("part", r"part annotates \d+ of"):
        with pytest.raises(InputError, match=message):
            paper_tasks(DATA, settings(labels={"terms": ["rest", term]}))


def test_many_genes_for_one_protein_do_not_make_a_task():
    histones = DATA.nodes.assign(accession=DATA.nodes["accession"].mask(FAMILY < 10, "H4"))
    assert "family" in paper_tasks(DATA, CONFIG).names
    assert "family" not in paper_tasks(small_dataset(nodes=histones), CONFIG).names


def test_a_label_that_all_others_imply_has_no_negatives_and_is_no_task():
    rows = table([(node, ("root", "rest", "cited")[node % 3], "") for node in range(60)])
    data = small_dataset(annotations=rows.assign(trusted=True))
    assert {problem.name for problem in paper(data, CONFIG)[0]} == {"cited", "rest"}


def test_a_users_labelled_nodes_are_all_tested_however_few_hold_a_network():
    plain = small_dataset(annotations=DATA.annotations.assign(evidence=""))
    assert sum(len(problem.test) for problem in strict(plain, CONFIG)[0]) == NODES - 20


def test_strict_scores_propagated_labels_when_asked():
    rows = DATA.annotations.replace({"term": {"module": "part"}})
    problems, answers = strict(
        small_dataset(annotations=rows), settings(labels={"propagate": True})
    )
    labels = pd.DataFrame(answers.tests[0].labels, columns=problems[0].tasks)
    assert labels["module"].equals(labels["part"]) and labels["module"].sum() > 5


def test_one_family_cannot_be_split():
    family = HITS | {"bits": HITS["bits"] + type(HITS["bits"])(np.eye(NODES, k=1) * 200)}
    with pytest.raises(InputError, match="too few for 3 folds"):
        strict(DATA, CONFIG, family)


def test_the_papers_negatives_have_a_structure_and_no_row_of_the_aspect():
    extra = [(341, "root", "ND"), (342, "rest", "IEA"), (343, "binding", "IDA")]
    data = small_dataset(annotations=pd.concat([DATA.annotations, table(extra)]))

    def negatives(**keys):
        labels = paper_tasks(data, settings(labels=keys)).labels
        return np.flatnonzero(labels[:, 0] == 0).tolist()

    bare = [node for node in range(340, NODES) if node % 4]
    assert negatives() == bare[2:]
    assert negatives(negatives_may_have=["ND", "IEA"]) == bare


def test_only_the_papers_protocol_needs_its_negatives():
    rows = pd.concat([DATA.annotations, table([(n, "root", "ND") for n in range(NODES - 2)])])
    with pytest.raises(InputError, match="2 proteins with a structure have no annotation"):
        paper(small_dataset(annotations=rows), CONFIG)
    assert len(strict(small_dataset(annotations=rows), CONFIG)[0]) == 3


@pytest.mark.parametrize("protocol", [paper, strict])
def test_no_usable_term(protocol):
    with pytest.raises(
        InputError, match=r"none annotates 99 of the 270 proteins .* the most is 85"
    ):
        protocol(DATA, settings(labels={"min_positives": 99}))


def test_only_experiments_on_pairs_that_were_not_listed_are_additions():
    before = [(0, "part", "IDA"), (1, "module", "IEA"), (2, "module", "NOT IDA")]
    after = [(node, "part", "IDA") for node in (0, 1, 2, 3, 6)]
    after += [(4, "part", "IPI"), (5, "part", "IEA")]
    nodes = DATA.nodes.assign(accession=DATA.nodes["accession"].mask(DATA.nodes.index == 6, ""))
    changes = {"annotations": table(after), "earlier/annotations": table(before), "nodes": nodes}
    data = small_dataset(**changes)

    labels = additions(data.earlier, data, np.array(["module", "part"]))

    assert labels[:8].T.tolist() == [[-1, -1, -1, 1, -1, 0, -1, 0], [-1, 1, -1, 1, -1, 0, -1, 0]]


def test_temporal_shows_nothing_later_about_the_tested_half():
    problems, answers = temporal(DATA, CONFIG)
    assert sorted(np.concatenate([problem.test for problem in problems])) == list(range(NODES))
    for problem, test in zip(problems, answers.tests, strict=True):
        assert not set(problem.test) & set(problem.validation.nodes)
        assert (problem.annotations.trusted != DATA.earlier.known.trusted).nnz == 0
        assert not (problem.known.labels[problem.test] == 1)[test.labels != -1].any()
        assert (test.labels == 1).sum(0).min() > 3
    with pytest.raises(InputError, match="nothing to test"):
        temporal(small_dataset(**{"earlier/annotations": DATA.annotations}), CONFIG)


@pytest.mark.parametrize("protocol", [paper, strict, temporal])
def test_problems_and_answers_survive_saving(protocol, tmp_path):
    problems, answers = protocol(DATA, CONFIG)
    save_arrays(problems_to_arrays(problems), tmp_path / "problems.npz")
    save_arrays(answers.to_arrays(), tmp_path / "answers.npz")

    assert repr(problems_from_arrays(load_arrays(tmp_path / "problems.npz"))) == repr(problems)
    assert repr(Answers.from_arrays(load_arrays(tmp_path / "answers.npz"))) == repr(answers)
