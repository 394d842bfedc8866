"""The docs' commands, code and configs work, with the example standing in for the human study."""

import re
import runpy
import shlex
import shutil
from itertools import pairwise
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest
import yaml

from nonet.config.study import load_config
from nonet.jobs.plan import Plan

pytestmark = pytest.mark.xdist_group("example")

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "config/README.md"]
# The tutorial has a test of its own.
MANUAL = [page for page in PAGES if page.stem != "tutorial"]
OUTPUTS = ("-o", "--report", "--picture", "--residues", "--annotations")
# The others need real data, a peer or minutes. mypy checks all their calls of the library.
SMALL_BENCHMARKS = {
    "alignment": "scale-free:10 --nodes 60",
    "annotate": "results/example --aligner seeded",
    "contacts": "structures --files 3",
    "fusion": "results/example",
    "provider_files": "--scale 0.001 --only biogrid string papers swissprot chains",
    "terms": "results/example --approaches l2_sign --terms 1 --splits 1",
}


def blocks(language, pages=MANUAL):
    fence = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [block for page in pages for block in fence.findall(page.read_text(encoding="utf-8"))]


def commands(*programs):
    lines = "".join(blocks("sh")).replace("\\\n", " ").splitlines()
    words = (shlex.split(line, comments=True) for line in lines)
    found = (shlex.join(line) for line in words if line and line[0] in programs)
    return list(dict.fromkeys(re.sub(r" --cores \d+", "", command) for command in found))


@pytest.fixture(scope="module")
def desk(example, tmp_path_factory):
    """A folder with the files that the docs name, and a swap of their names for the example's."""
    folder = tmp_path_factory.mktemp("desk")
    results = example / "results/example"
    (folder / "results").mkdir()
    (folder / "results/example").symlink_to(results)
    structures = sorted(results.glob("simulated/structures/*.cif"))
    shutil.copy(structures[0], folder / "4hhb.cif")
    known = pd.read_parquet(results / "predictions.parquet").query("known and term == 'GO:9000102'")
    nodes = pd.read_parquet(results / "datasets/biological/nodes.parquet")
    symbols = known["symbol"].tolist()
    (folder / "proteins.fasta").write_text(f">new\n{nodes['sequence'].max()[3:]}\n")
    nodes = pd.read_parquet(results / "datasets/biological/nodes.parquet").query("sequence != ''")
    (folder / "proteins.fasta").write_text(f">new\n{nodes['sequence'].iloc[0][1:]}\n")
    (folder / "genes.txt").write_text("\n".join(symbols[:12]))

    sequences = nodes.set_index("symbol")["sequence"]
    own = list(dict.fromkeys([*symbols[:12], *sequences.index]))[:60]
    for name in ("yeast.fasta", "human.fasta"):
        (folder / name).write_text("".join(f">{node}\n{sequences[node]}\n" for node in own))
    hits = "".join(f"{node}\t{node}\t50\n" for node in own[:20])
    (folder / "hits.tsv").write_text(f"source\ttarget\tscore\n{hits}")
    network = nx.relabel_nodes(nx.barabasi_albert_graph(60, 3, seed=0), dict(enumerate(own)))
    for name in ("edges.tsv", "source.tsv", "target.tsv", "yeast.tsv", "human.tsv"):
        nx.write_edgelist(network, folder / name, delimiter="\t", data=False)
    (folder / "labels.tsv").write_text("".join(f"{own[n]}\t{'ab'[n % 2]}\n" for n in range(60)))
    (folder / "structures").mkdir()
    for number, path in enumerate(structures[:50]):
        shutil.copy(path, folder / f"structures/{own[number]}.cif")
    (folder / "study.yaml").write_text(blocks("yaml", [ROOT / "docs/own-data.md"])[0])

    human = ("CCT6B", "TP53", "PSMA1", "psma2", "P25788", "5685")
    names = dict(zip(human, symbols, strict=False))
    names |= dict.fromkeys(["results/human", "results/yeast"], "results/example")
    names |= {"GO:1904851": "GO:9000102", ".cif.gz": ".cif"}
    return folder, lambda text: re.sub("|".join(names), lambda name: names[name[0]], text)


def config_of(options, folder):
    given = dict(pairwise(options)).get("--configfile", "config/example.yaml")
    return (ROOT if given.startswith("config/") else folder) / given


@pytest.mark.parametrize("command", commands("nonet", "snakemake"), ids=lambda c: c[6:46])
def test_commands(installed, desk, command, tmp_path):
    folder, swap = desk
    program, *arguments = shlex.split(swap(command))
    if program == "snakemake" or arguments[0] == "run":
        # Only planned: these name real providers. The SLURM profile has a test of its own.
        options = arguments[program == "nonet" :]
        options = [word for word in options if word not in ("--profile", "profiles/slurm")]
        plan = installed.nonet("run", "-n", "--forceall", *options, cwd=folder)
        name = yaml.safe_load(config_of(options, folder).read_bytes())["name"]
        assert set(re.findall(r"^ +output: results/([^/]+)/", plan, re.MULTILINE)) == {name}
        jobs = [job for job in plan.split("\n[") if "    output: " in job]
        assert all(re.search(r"log: .*(?s:.*)mem_mb=", job) and "runtime=" in job for job in jobs)
    elif arguments[0] == "init":
        written = installed.nonet(*arguments, cwd=tmp_path).split()[-1]
        assert Plan(load_config(yaml.safe_load((tmp_path / written).read_bytes()))).runs()
    else:
        written = [folder / path for option, path in pairwise(arguments) if option in OUTPUTS]
        for path in filter(Path.is_file, written):
            path.unlink()
        output = installed.nonet(*arguments, cwd=folder)
        assert all(path.stat().st_size for path in written) if written else output


def test_three_files_of_ones_own_become_a_report(installed, desk):
    folder, _ = desk
    quick = ["--config", "approaches=[l1_gcm+l2_gdv,fusion]", "protocols=[paper,strict]"]
    installed.nonet("run", "--configfile", "study.yaml", *quick, cwd=folder)
    report = (folder / "results/mine/report.html").read_text()
    assert "Fusion" in report and "(simulated data)" not in report
    scores = pd.read_parquet(folder / "results/mine/predictions.parquet")["score"]
    assert len(scores) == 120 and scores.sum() == pytest.approx(60, abs=0.1)


def test_python_blocks(installed, desk):
    folder, swap = desk
    pages = {page.name: swap("\n".join(blocks("python", [page]))) for page in MANUAL}
    each = f"for page, code in {pages!r}.items(): exec(compile(code, page, 'exec'), {{}})"
    installed.python(each, cwd=folder)


@pytest.mark.parametrize("block", blocks("yaml"), ids=lambda block: block.split(":")[0])
def test_yaml_blocks_are_studies_that_can_run(block):
    keys = yaml.safe_load(block)
    config = load_config(keys)
    assert Plan(config).runs() or "alignment" in config["studies"]
    assert "name" in keys or "studies" not in keys, "a whole config needs a name"


@pytest.mark.parametrize("script", sorted(ROOT.glob("benchmarks/*.py")), ids=lambda path: path.stem)
def test_benchmarks_run_small_or_at_least_load(installed, desk, script, monkeypatch):
    if script.stem in SMALL_BENCHMARKS:
        printed = installed.run(
            "python", script, *SMALL_BENCHMARKS[script.stem].split(), cwd=desk[0]
        )
        assert re.search(r"\d\.\d", printed)
    else:
        monkeypatch.syspath_prepend(script.parent)
        runpy.run_path(str(script))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}
