"""What each figure shows, for the report and for `snakemake --report`."""

_BEST_CASE = "The cut-off k is chosen on the test ranking, so this is a best case."
_BY_TERM = "Pale bars are not significantly better than random, which is the dotted line."

CAPTIONS = {
    "aupr": "Each approach's AUPR on each term, as a mean over the splits.",
    "network": "A small part of the network of networks. Any squares are the adjacency matrices of "
    "the networks inside the coloured nodes; for proteins, their contact maps. Pale nodes have no "
    "inner network.",
    "funnel": "What remained after each step, from the providers' rows to labelled proteins. "
    "Bars of one colour share a scale.",
    "fair": "Each approach's mean AUPR in each test, with its 95% interval. The dotted line is "
    "what random guessing scores. Each panel has its own scale.",
    "calibration": "How often pairs of each score are already known. A pair that is true but not "
    "yet annotated counts as wrong. This describes all pairs, not the candidates, which are by "
    "definition not known.",
    "alignment": "Shares of nodes matched rightly and of edges conserved, in noisy, shuffled "
    "copies of networks. Lines are means, and bands the range over networks. As Figure 3 of the "
    "pyMulSim paper.",
    "classes": "Each approach's accuracy, with its 95% interval. The dotted line is what always "
    "guessing the largest class scores.",
    "ranks_aupr": "How often each of the paper's approaches has each rank by AUPR; the number is "
    "its terms with rank 1. As the paper's Figure 4.",
    "ranks": "How often each of the paper's approaches has each rank, by each measure. As the "
    "paper's Figure S7.",
    "overlap_sign": "Whether the combined-level approaches are best on the same terms as SIGN. As "
    "the paper's Figure S8.",
    "overlap_combined": "Which combined-level approaches have rank 1 where combining levels wins. "
    "A bar counts the terms on which exactly the marked ones do. As the paper's Figure S9.",
    "group_properties": "The size of each group's terms and their depth in the hierarchy. Dots are "
    "terms and bars are medians.",
    "terms_aupr": f"AUPR on each term. {_BY_TERM} As the paper's Figure S10.",
    "terms_precision": f"Precision at k. {_BEST_CASE} {_BY_TERM} As the paper's Figure S11.",
    "terms_recall": f"Recall at k. {_BEST_CASE} {_BY_TERM} As the paper's Figure S12.",
    "terms_f_score": f"F-score at k. {_BEST_CASE} {_BY_TERM} As the paper's Figure S13.",
    "toy": "A toy network of networks from the generator. A node's class, its colour, is the "
    "model of the network inside it together with the model of its group. Black edges run across "
    "groups. As the paper's Figure 2.",
    "corners": "Accuracy with few and many edges across groups, and with little and much noise. As "
    "the paper's Figure 3.",
    "overview": "Each approach's mean accuracy in every setting.",
    "across": "Accuracy at one share of edges across groups, as noise grows. As the paper's "
    "Figures S2 to S6.",
}


def caption(name: str) -> str:
    """Return the caption of a figure such as `paper/own/ranks` or `synthetic/across_05`."""
    stem = name.rpartition("/")[2]
    return CAPTIONS.get(stem) or CAPTIONS[stem.partition("_")[0]]
