from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from made_scores import compared, intervals
from matplotlib.colors import to_rgb
from scipy import sparse

from nonet.config.study import load_config
from nonet.evaluation.verdicts import Standing
from nonet.graph.non import Level, NetworkOfNetworks
from nonet.jobs.plan import Plan
from nonet.report.data import network_figure
from nonet.report.score_figures import aupr_figure, interval_figure
from nonet.report.style import save_figure
from nonet.report.synthetic import grid_figures
from nonet.report.term_figures import term_figures
from nonet.report.term_grid import MAX_TERMS, term_grid
from nonet.report.toy import toy_figure
from nonet.report.words import colour
from nonet.synthetic.generator import generate
from nonet.synthetic.recipe import Recipe, Size

GROUPED = {"ranks", "ranks_aupr", "overlap_combined", "group_properties"}


def texts(figure):
    return [text.get_text() for axes in figure.axes for text in axes.texts]


@pytest.mark.parametrize(
    ("approaches", "expected"),
    [(["degree"], set()), (["gcn2"], {"ranks", "ranks_aupr"}), (["l1_gcm", "gcn2"], GROUPED)],
)
def test_figures_follow_the_approaches(approaches, expected):
    assert set(dict(term_figures(*compared(approaches)))) == expected | {"terms_aupr"}


def test_one_term_on_which_nothing_is_significant():
    figures = dict(term_figures(*compared(terms=[("t", "title", 20, 0, [0.4] * 5)])))
    assert set(figures) > GROUPED
    assert figures["overlap_combined"].axes[0].get_title("left") == "AUPR, S < C: 0 terms"


def test_bars_are_as_high_as_the_scores_and_pale_unless_significant():
    rows, tables = compared()
    bars = term_grid(rows, tables["terms_aupr"]).axes[0].collections[2]
    heights = np.array([np.ptp(path.vertices[:, 1]) for path in bars.get_paths()[:5]])
    assert heights / heights[1] == pytest.approx([0.5, 1, 0.5, 0.5, 0.75])
    assert (bars.get_facecolors()[:5, 3] == 1).tolist() == [False, True, False, False, True]
    assert tuple(bars.get_facecolors()[1, :3]) == to_rgb(colour("l2_sign"))


def test_terms_are_named_and_too_many_are_cut_with_a_word():
    terms = [(f"GO:{i}", f"name {i}", 20 + i, 1, [0.6] * 5) for i in range(MAX_TERMS + 1)]
    rows, tables = compared(["degree"], terms=terms)
    shown = texts(term_grid(rows, tables["terms_aupr"]))
    assert "name 1 (21)" in shown
    assert "name 0 (20)" not in shown
    assert f"the {MAX_TERMS} largest of {MAX_TERMS + 1} terms" in shown[-1]


def test_saved_figures_are_the_same_every_time(tmp_path):
    rows, _ = compared(["degree"])
    for name in "ab":
        save_figure(aupr_figure(rows), tmp_path / name)
    for suffix, magic in {"png": b"\x89PNG", "pdf": b"%PDF"}.items():
        first, second = (path.read_bytes() for path in tmp_path.glob(f"*.{suffix}"))
        assert first.startswith(magic)
        assert first == second


def test_bars_have_their_intervals_and_the_chance_level():
    standing = Standing(intervals({"fusion": 0.6, "degree": 0.3}, chance=0.2))
    (axes,) = interval_figure({"strict": standing}, columns=1).axes
    assert [bar.get_width() for bar in axes.patches] == [0.3, 0.6]
    assert np.ravel(axes.collections[0].get_segments())[::2] == pytest.approx(
        [0.25, 0.35, 0.55, 0.65]
    )
    assert axes.lines[0].get_xdata()[0] == 0.2


def test_synthetic_figures_pick_the_papers_corners():
    grid = {
        (across, rewire): Standing(intervals({"gcn2": 0.1 + rewire / 200}, metric="accuracy"))
        for across in (5, 50, 95)
        for rewire in (0, 75, 100)
    }
    figures = dict(grid_figures(grid))
    assert set(figures) == {"corners", "overview", "across_05", "across_50", "across_95"}
    assert figures["corners"].axes[3].get_title("left") == "95% across, 75% rewired"
    assert texts(figures["corners"]) == [" 0.100", " 0.475"] * 2
    assert texts(figures["overview"])[:3] == ["0.10", "0.47", "0.60"]
    assert set(dict(grid_figures({(5, 0): grid[5, 0]}))) == {"corners"}


def test_toy_has_a_group_for_each_class():
    assert len(set(texts(toy_figure(["geo", "sf", "er"], seed=0)))) == 9


def test_network_picture_opens_nodes_that_hold_a_network():
    non = generate(Recipe(regions=1, nodes=80, edges=300, inner=(Size(12, 20),))).non
    maps = network_figure(non, pd.Series([""] * 80)).axes[1:]
    assert [axes.images[0].get_array().sum() for axes in maps] == [40] * 4
    lone = NetworkOfNetworks((Level.single(sparse.csr_array((1, 1), dtype=bool)),), np.array(["x"]))
    assert texts(network_figure(lone, pd.Series([""]))) == ["x"]


# Machado, Oliveira and Fernandes (2009), on linear RGB: no red, green or blue cones.
VISION = [
    np.eye(3),
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
]
TO_XYZ = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])


def seen_as_lab(shade, vision):
    linear = np.clip(vision @ np.array(to_rgb(shade)) ** 2.2, 0, 1)
    x, y, z = np.cbrt(TO_XYZ @ linear)
    return np.array([116 * y, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("dataset", ["biological", "synthetic-a05-r00"])
def test_approaches_in_one_figure_differ_for_the_colour_blind(dataset):
    for pair in combinations(Plan(load_config({})).approaches(dataset, "paper"), 2):
        for vision in VISION:
            a, b = (seen_as_lab(colour(name), vision) for name in pair)
            assert np.linalg.norm(a - b) > 10, pair
