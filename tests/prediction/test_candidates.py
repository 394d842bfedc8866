import numpy as np
import pandas as pd
from scipy import sparse
from toy_study import FAMILY, MODULE, NODES, changed, toy_data, toy_model

import nonet
from nonet.prediction.candidates import choose
from nonet.prediction.statuses import NEW


def numbers(symbols):
    return symbols.str[1:].astype(int).to_numpy()


def test_repeats_along_the_ontology_and_in_a_family_are_folded():
    data = toy_data()
    columns = data.hierarchy.index(["pair", "module0", "shape"])
    homologues = sparse.csr_array(([200.0] * 2, ([10, 11], [11, 10])), (NODES, NODES))
    gain = np.zeros((3, NODES))
    gain[:, 10], gain[:, 11], gain[0, 12] = (5, 9, 1), (4, 8, 0), 3

    found = choose(data, columns, gain, np.full(3, 0.01), homologues, 5)

    assert found[["term", "node", "paralogues"]].values.tolist() == [
        [1, 10, [11]],
        [0, 12, []],
        [2, 10, []],
    ]


def test_the_best_candidates_are_the_members_left_unannotated():
    model = toy_model()
    table = model.predictions().candidates(5)
    best = table.query("term == 'module3'").head(5)
    assert (MODULE[numbers(best["symbol"])] == 3).sum() >= 4
    assert (best["source"] == "network").all()
    assert table["gain"].is_monotonic_decreasing
    assert table["hit_rate"].isna().all()

    rows = pd.Index(model.terms["term"]).get_indexer(table["term"])
    rivals = (model.scores() * (model.statuses() == NEW))[:, rows]
    own = rivals[numbers(table["symbol"]), np.arange(len(table))]
    assert (own > 0).all()
    assert (table["rank"] == 1 + (rivals > own).sum(0)).all()
    family = table.query("term == 'family' and paralogues != ''").iloc[0]
    assert family["paralogue"]
    relatives = pd.Series([family["symbol"], *family["paralogues"].split(", ")])
    assert len(set(FAMILY[numbers(relatives)])) == 1


def test_hit_rates_are_high_for_real_additions_and_at_chance_for_random_ones():
    def overall(model):
        return model.predictions().hit_rates().query("not (understudied_only or no_paralogues)")

    real = overall(toy_model(dated=True)).iloc[0]
    assert real["low"] > 2 * real["chance"]

    data, rng = toy_data(dated=True), np.random.default_rng(0)
    earlier = data.earlier.annotations
    added = earlier.query("trusted and not negated")
    added = added.assign(node=rng.integers(4, NODES, len(added)))
    model = nonet.Model.fit(changed(data, annotations=pd.concat([earlier, added])), threads=1)
    null = overall(model).iloc[-1]
    assert null["low"] < null["chance"] < null["high"]
