# ruff: noqa: E501
import pytest

from nonet.errors import InputError
from nonet.io.gene_lists import read_gene_lists, read_sets

GENES = ["CCT2", "CCT3", "TCP1", "CCT4", "SRC", "SET"]
ENTREZ = ["10576", "7203", "6950", "10575", "6714", "6418"]


def rows(form):
    each = enumerate(zip(GENES, ENTREZ, strict=True))
    return "".join(form.format(g=g, e=e, n=n, m=n + 1, odd=7 * n + 3) + "\n" for n, (g, e) in each)


def ranking(heading, form):
    """A thousand genes out of order; the smaller its number, the stronger a gene's change."""
    order = [(7 * n) % 1000 for n in range(1000)]
    body = (form.format(n=n, p=(n + 1) / 1000, fc=(-1) ** n * (1000 - n) / 100) for n in order)
    return "\n".join([heading, *body])


@pytest.fixture
def read(tmp_path):
    def save_and_read(text, name="genes.txt", **options):
        (tmp_path / name).write_text(text)
        return read_gene_lists(tmp_path / name, **options).sets

    return save_and_read


@pytest.mark.parametrize(
    "text",
    [
        rows("{g}"),
        rows('"{g}",'),
        rows("- {g}"),
        rows("{m}. {g}"),
        "# my hits\n\nGenes\n" + rows("{g}") + "CCT2\n",
        "My hits from March\nGene\n" + rows("{g}"),
        " ".join(GENES),
        "CCT2, CCT3, TCP1,\nCCT4, SRC, SET\n",
        "CCT2 CCT3 TCP1 CCT4\nSRC SET\n",
        "CCT2\tCCT3\tTCP1\nCCT4\tSRC\tSET\n",
        "CCT2\nCCT3; TCP1\nCCT4\nSRC\nSET\n",
        "gene\nCCT2, CCT3, TCP1\nCCT4, SRC, SET\n",
        str(GENES),
        f"Index({GENES}, dtype='object')",
        "Genes: " + ", ".join(GENES[:5]) + " and SET.",
        "id,hit\n" + rows("{odd},{g}"),
        "DEGs\n" + rows("{m}) {g}"),
        "|".join(GENES),
        f"genes <- c({str(GENES)[1:-1]})",
        "BIOCARTA_CCT_PATHWAY\n> The chaperonin\n" + rows("{g}"),
        "Hugo_Symbol\tEntrez_Gene_Id\n" + rows("{g}\t{e}"),
        '"","x"\n' + rows('"{g}",{odd}'),
        "Gene names\tReverse\tPotential contaminant\n" + rows("{g}\t\t") + "ALB\t\t+\nTTN\t+\t\n",
        rows("{g} (subunit {n})"),
        rows("{g} - subunit of a chaperonin"),
        rows("{g}|{e}"),
        rows("sp|{g}|{g}_HUMAN"),
        "Gene Names\tLength\n" + rows("{g} OLD{n}\t3"),
        "name,gene\n" + rows("sample{n},{g}"),
        "baseMean,log2FoldChange,padj\n" + rows("{g},5.1,2,1e-8"),
        "ID,Description,geneID\nGO:1,folding,CCT2/CCT3/TCP1\nGO:2,other,CCT4/SRC/SET\n",
        'c("CCT2", "CCT3", "TCP1",\n"CCT4", "SRC", "SET")',
        '[1] "CCT2" "CCT3" "TCP1" "CCT4"\n[5] "SRC"  "SET"\n',
        '"x"\n' + rows('"{m}" "{g}"'),
        '"","x"\n' + rows('"{m}","{g}"'),
        "x\n" + rows("{g}"),
        "0\n" + rows("{g}"),
        ",0\n" + rows("{odd},{g}"),
        ",hits\n" + rows("{odd},{g}"),
        rows("{odd},{g}"),
        rows("{g}\t1.{n}"),
        rows("{g}\t{e}"),
        rows("{g},up"),
        rows("{g}\tsubunit {n} of a chaperonin"),
        '"","baseMean","log2FoldChange","lfcSE","stat","pvalue","padj"\n' + rows('"{g}",5.1,2,0.1,9,1e-9,NA'),
        "baseMean\tlog2FoldChange\tpadj\tsymbol\n" + rows("ENSG{e}\t5.1\t2\t1e-4\t{g}"),
        "logFC AveExpr t P.Value adj.P.Val B\n" + rows("{g} 1.5 3 4 0.001 0.01 2"),
        "ENTREZID\tSYMBOL\tGENENAME\tlogFC\n" + rows("{odd}\t{e}\t{g}\tsubunit {n} of it\t1.5"),
        "GENENAME\tlogFC\n" + rows("{g}\tsubunit {n} of it\t1.5"),
        ",p_val,avg_log2FC,pct.1,pct.2,p_val_adj,cluster,gene\n" + rows("{g}.1,0,2,1,0.1,0,3,{g}"),
        ",names,scores,logfoldchanges,pvals,pvals_adj\n" + rows("{n},{g},9,2,0,0"),
        "id,hit,fold\n" + rows("{m},{g},2.5"),
        "Gene stable ID,Transcript stable ID,Gene name\n" + rows("ENSG{e},ENST1{e},{g}") + rows("ENSG{e},ENST2{e},{g}"),
        '"initial_alias","converted_alias","name","description"\n' + rows('"{g}","None","None","None"'),
        "Entry\tEntry Name\tProtein names\tGene Names\n" + rows("{g}\t{g}_HUMAN\tA long name\t{g} OLD{n}"),
        "Protein IDs\tGene names\tScore\nP1;P2\tCCT2;CCT3\t3\nP3\tTCP1\t2\nP4\tCCT4;SRC;SET\t1\n",
    ],
)  # fmt: skip
def test_every_export_gives_the_same_genes(read, text):
    assert read(text) == {"": GENES}


@pytest.mark.parametrize(
    "text",
    [
        rows("{e}"),
        rows("{e}.0"),
        "10576, 7203, 6950, 10575,\n6714, 6418\n",
        "logFC\tlogCPM\tPValue\tFDR\n" + rows("{e}\t1.5\t3\t0.001\t0.01"),
        ",logFC,direction\n" + rows("{e},1.5,up"),
        ",entrez\n" + rows("{odd},{e}.0"),
        '"","x"\n' + rows('"{m}",{e}'),
        ",0\n" + rows("{n},{e}"),
    ],
)
def test_entrez_ids_are_told_from_row_numbers(read, text):
    assert read(text) == {"": ENTREZ}


DESEQ = ranking(",baseMean,log2FoldChange,pvalue,padj", "G{n},5,{fc},0,{p}") + "\nX,0,NA,NA,NA"
MAGECK = ranking("id\tnum\tneg|fdr\tneg|lfc\tpos|fdr", "G{n}\t4\t{p}\t{fc}\t1")
GALAXY = ranking("", "G{n}\t5.5\t{fc}\t{p}")


@pytest.mark.parametrize(
    ("text", "options", "size"),
    [
        (DESEQ, {"threshold": 0.05}, 50),
        (DESEQ, {"top": 7}, 7),
        (ranking("gene,rank", "G{n},{n}"), {"top": 7}, 7),
        (MAGECK, {"columns": "score=neg|fdr", "threshold": 0.05}, 50),
        (GALAXY, {"columns": "pvalue=4", "threshold": 0.05}, 50),
        (ranking("gene,logFC,FDR_treated", "G{n},{fc},{p}"), {"threshold": 0.05}, 50),
        ("gene,hit\nG0,TRUE\nG2,FALSE\nG1,TRUE\n", {"threshold": 1}, 2),
        (DESEQ, {"top": 70, "threshold": 0.01}, 10),
        (DESEQ, {"columns": "score=log2FoldChange", "threshold": 9}, 101),
        (DESEQ.replace(",", ";").replace(".", ","), {"threshold": 0.05}, 50),
        (ranking("gene,logFC,FDR", "G{n},{fc},0"), {"top": 5}, 5),
        (ranking("gene,logFC,FDR", "G{n},{fc},0.01"), {}, 1000),
        (ranking("Gene name,Gene start (bp),NCBI gene ID", "G{n},1{n},2{n}"), {}, 1000),
    ],
)
def test_scored_tables(read, text, options, size):
    assert set(read(text, **options)[""]) == {f"G{n}" for n in range(size)}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (DESEQ, {}, "(?s)1,001 scored rows.*`padj`.*--threshold.*--top-genes.*baseMean"),
        (ranking("", "G{n}\t{fc}"), {}, "scored rows"),
        (ranking("gene,liver,brain", "G{n},{n},5"), {}, "scored rows"),
        (ranking("gene,mine", "G{n},{p}"), {"top": 5}, "p-values or scores"),
        (MAGECK, {"threshold": 0.05}, r"any of `neg\|fdr`, `pos\|fdr`"),
        (GALAXY, {"columns": "1,4", "threshold": 0.05}, "p-values or scores"),
        (ranking("gene,confidence", "G{n},{fc}"), {}, "scored rows"),
        (ranking("gene,rank", "G{n},{n}"), {}, "scored rows"),
        ("gene,significant\nG0,yes\nG2,no\n", {}, "which genes belong"),
        (GALAXY, {"top": 5}, "any of column 2, column 3, column 4"),
        (ranking("gene,logFC,BH", "G{n},{fc},{p}"), {"threshold": 0.05}, "suits p-values"),
        ("gene,hit\nG0,TRUE\nG2,FALSE\n", {}, "which genes belong"),
        ("Folding (GO:1)\t\tCCT2\tCCT3\n", {}, "like a GMT file"),
        (DESEQ, {"prefix": "--negatives-"}, "--negatives-threshold"),
        (DESEQ, {"threshold": 1e-9}, "no gene is left"),
        (rows("{g}"), {"threshold": 0.05}, "no column of scores"),
        (",locus,logFC\n" + rows("{odd},{e},1.5"), {}, "no one column"),
        (",logFC\n" + rows("{n},1.5"), {}, "no one column"),
        ("mine,theirs,fold\n" + rows("{g},X{e},1.5"), {}, "no one column"),
    ],
)
def test_doubt_is_refused(read, text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)


def test_markers_give_a_set_for_each_cluster(read):
    text = "group,names,pvals_adj\n0,A1,0.2\n0,B1,0.01\n1,A1,0.01\n1,C1,0.03\n"
    assert read(text, top=1) == {"0": ["B1"], "1": ["A1"]}
    assert read(text, top=1, columns="pvalue=3") == {"0": ["B1"], "1": ["A1"]}


def test_gmt(read, tmp_path):
    text = "TP53 targets\t\tMDM2\tBAX,1.0\t\t\nTwin\tR1\tA\tA\nTwin\tR2\tB\nEmpty\tna\n"
    sets = {"TP53 targets": ["MDM2", "BAX"], "Twin (R1)": ["A"], "Twin (R2)": ["B"], "Empty": []}
    assert read(text, "a.GMT") == sets
    with pytest.raises(InputError, match="between tabs"):
        read("a set of genes\n", "a.gmt")
    (tmp_path / "long.csv").write_text("gene_symbol,gs_name\nA1,x\nB1,x\nA1,y\n")
    assert read_sets(tmp_path / "long.csv") == {"x": ["A1", "B1"], "y": ["A1"]}


@pytest.mark.parametrize(
    "text", ["hh ftz wg Dl eve\ntim\n", "E,D,G,V,X\nW\n", "gene7,gene22\ngene5\n"]
)
def test_a_wrapped_list_of_any_organism_loses_no_line(read, text):
    assert read(text) == {"": text.replace(",", " ").split()}


@pytest.mark.parametrize(
    ("text", "nodes"), [("mine\tSRC\tSET\tTCP1\n", GENES), ("a\tSRC\tSET\nb\tSET\tSRC\n", [])]
)
def test_a_gmt_without_descriptions_loses_no_gene(read, text, nodes):
    with pytest.raises(InputError, match="line 1: `SRC` is a gene"):
        read(text, "a.gmt", nodes=nodes)


def test_a_description_may_repeat_the_name_of_a_set(read):
    assert read("SRC\tSRC\tSET\n", "a.gmt", nodes=GENES) == {"SRC": ["SET"]}
