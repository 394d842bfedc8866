import pytest

from nonet.config.study import load_config
from nonet.errors import InputError
from nonet.jobs.plan import Plan

OWN = {"name": "a", "studies": ["own"], "own": {"edges": "e", "labels": "l"}}


def test_the_defaults_are_the_papers_eight_and_nine_approaches():
    runs = Plan(load_config({"studies": ["biological", "synthetic"]})).runs("paper_scores")
    for dataset, count in (("biological", 8), ("synthetic-a05-r00", 9)):
        assert sum(r[0] == dataset and r[2] not in ("degree", "random") for r in runs) == count


def test_by_default_only_what_can_run_is_planned():
    plan = Plan(load_config(OWN))
    assert plan.protocols("own") == ["paper", "strict"]
    assert set(plan.approaches("own", "strict")) == {
        *("l2_gdv", "random", "degree", "adjacency", "propagation", "fusion")
    }


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"approaches": ["degree", "homology"]}, "`homology` needs sequences .`own.sequences`"),
        ({"approaches": ["gcn2"]}, "`gcn2` needs inner networks"),
        ({"protocols": ["strict", "temporal"]}, "`temporal` needs earlier annotations"),
        ({"approaches": ["l2_sign", "degree"], "protocols": ["strict"]}, "Add `strict` there"),
        ({"approaches": ["l2_sign"], "protocols": ["paper", "strict"]}, "Add `strict` there"),
        ({"studies": ["synthetic"], "protocols": ["strict"]}, "only the protocol `paper`"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused(keys, cause):
    with pytest.raises(InputError, match=cause):
        Plan(load_config(OWN | keys))
