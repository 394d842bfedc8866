"""The shipped configs, from a loopback server at the providers' paths to annotations."""

import gzip
import re
import shutil
import subprocess
import sys
from datetime import date
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml
from providers import samples
from providers.loopback import SEARCH, WEB_PAGE
from providers.samples import EXPORT, ROOT, gaf_row, gene

from nonet.config.study import load_config
from nonet.errors import InputError
from nonet.proteins.identifiers import identify
from nonet.proteins.interactions import interaction_network
from nonet.proteins.labels import node_annotations
from nonet.providers.biogrid import read_biogrid
from nonet.providers.go import read_ontology
from nonet.providers.locations import located
from nonet.providers.string_db import read_string
from nonet.providers.uniprot import read_uniprot

PROJECT = Path(__file__).parents[2]
# Taxon, BioGRID's name, GO's file, STRING's taxon; symbol, UniProt's names and GAF key of a gene.
ORGANISMS = {
    "yeast": (
        559292,
        "Saccharomyces_cerevisiae_S288c",
        "YEAST",
        4932,
        "YAL00{}C",
        "gene_oln",
        "SGD",
        "S00000{}",
    ),
    "mouse": (10090, "Mus_musculus", "MOUSE", 10090, "Abc{}", "gene_primary", "MGI", "MGI:9{}"),
}


def on_loopback(config, provider):
    sources = located(config["sources"], config["organism"])
    return {name: re.sub(r"https://[^/]+", provider.url, url) for name, url in sources.items()}


def serve_organism(provider, name):
    """Genes 0, 1 and 2 interact, and only the first two have a function."""
    taxon, member, code, species, symbol, field, database, key = ORGANISMS[name]
    genes = [gene(i, symbol.format(i), taxon=taxon) for i in range(3)]
    table = samples.biogrid((genes[0], genes[1]), (genes[1], genes[2]))
    archive = samples.biogrid_archive(Homo_sapiens=samples.biogrid(), **{member: table})
    provider.serve("/Download/BioGRID/Latest-Release/BIOGRID-ORGANISM-LATEST.tab3.zip", archive)
    entries = (
        {
            "accession": f"P0000{i}",
            field: symbol.format(i),
            "xref_biogrid": f"{i};",
            "xref_string": f"{species}.X{i};",
            f"xref_{database.lower()}": f"{key.format(i)};",
        }
        for i in range(3)
    )
    provider.serve(SEARCH, samples.uniprot_table(*entries, taxon=taxon))
    rows = (
        gaf_row((database, key.format(i)), *row, taxon=f"taxon:{taxon}")
        for i, row in enumerate([(EXPORT, "IDA"), (EXPORT, "IMP"), (ROOT, "ND")])
    )
    provider.serve(f"/annotations/gaf/{code}-uniprot.gaf.gz", gzip.compress(samples.gaf(*rows)))
    earlier = samples.gaf(gaf_row((database, key.format(1)), EXPORT, "IMP", taxon=f"taxon:{taxon}"))
    provider.serve(f"/2020-10-09/annotations/{database.lower()}.gaf.gz", gzip.compress(earlier))
    provider.serve("/ontology/go-basic.obo", samples.ONTOLOGY)
    string_files = {
        "links.detailed": samples.text(
            "protein1 protein2 neighborhood fusion cooccurence coexpression experimental database "
            "textmining combined_score",
            f"{species}.X0 {species}.X1 0 0 0 0 800 0 0 800",
            f"{species}.X2 {species}.X1 0 0 0 700 0 0 0 700",
            f"{species}.X0 {species}.X2 0 0 0 0 0 900 900 989",
        ),
        "info": samples.text(
            "#string_protein_id\tpreferred_name\tprotein_size\tannotation",
            *(f'{species}.X{i}\t{symbol.format(i)}\t3\tA "protein' for i in range(3)),
        ),
    }
    for kind, content in string_files.items():
        path = f"/download/protein.{kind}.v12.5/{species}.protein.{kind}.v12.5.txt.gz"
        provider.serve(path, gzip.compress(content))


@pytest.mark.parametrize("network", ["biogrid", "string"])
@pytest.mark.parametrize("name", ORGANISMS)
def test_an_organism_from_download_to_annotations(provider, fetch, ledger, name, network):
    config = load_config(yaml.safe_load((PROJECT / f"config/{name}.yaml").read_bytes()))
    serve_organism(provider, name)
    urls, taxon, member = (
        on_loopback(config, provider),
        *map(config["organism"].get, ("taxon", "name")),
    )

    def file(source):
        return fetch(source, urls[source], organism=member)

    if network == "biogrid":
        pairs = read_biogrid(
            file("biogrid"), taxon=taxon, organism=member, types=["physical"], ledger=ledger
        )
    else:
        settings = {key: config["interactions"][key] for key in ("channels", "min_score")}
        pairs = read_string(file("string"), file("string_proteins"), **settings, ledger=ledger)
    graph, genes = interaction_network(pairs, largest_component=True, ledger=ledger)
    assert graph.top.adjacency.toarray().tolist() == [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
    if network == "string":
        assert graph.top.weights.tolist() == pytest.approx([0.8, 0.8, 0.7, 0.7])
    uniprot = read_uniprot(file("uniprot"), taxon=taxon, network=network, ledger=ledger)
    assert any(f"organism_id:{taxon}+" in path for path, _ in provider.requests)
    known = identify(genes, uniprot, network=network, rule="best", ledger=ledger)
    assert known.nodes["accession"].tolist() == ["P00000", "P00001", "P00002"]
    settings = {"taxon": taxon, "evidence": config["labels"]["evidence"], "ledger": ledger}
    ontology = read_ontology(file("ontology"))
    release = node_annotations(file("annotations"), known.keys, ontology, **settings)
    assert release.table["trusted"].tolist() == [True, True, False]
    earlier = node_annotations(file("earlier_annotations"), known.keys, ontology, **settings)
    assert earlier.table["node"].tolist() == [1]


def test_the_earlier_release_goes_only_with_the_default_annotations():
    def earlier(**sources):
        return load_config({"sources": sources})["sources"]["earlier_annotations"]

    assert "2020-10-09" in earlier(biogrid="mine.zip")
    assert earlier(annotations="mine.gaf") is None
    assert earlier(annotations="mine.gaf", earlier_annotations="old.gaf") == "old.gaf"


OPTIONAL = {"publications", "string", "string_proteins", "obsolete_structures", "alphafold"}


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, OPTIONAL),
        ({"sources": {"biogrid": "https://mirror.example/biogrid.zip"}}, OPTIONAL),
        ({"sources": {"biogrid": "mine.zip"}}, set()),
        ({"sources": {"biogrid": "http://127.0.0.1:8000/biogrid.zip"}}, set()),
        ({"sources": {"contact_maps": "maps", "publications": "papers.gz"}}, {"publications"}),
        ({"sources": {"biogrid": "mine.zip"}, "alphafold": True}, {"alphafold"}),
        (
            {"sources": {"uniprot": "mine.tsv"}, "interactions": {"source": "string"}},
            {"string", "string_proteins"},
        ),
        (
            {"evidence": {"string": False}, "sources": {"publications": None}},
            {"obsolete_structures", "alphafold"},
        ),
        (yaml.safe_load((PROJECT / "config/paper.yaml").read_bytes()), set()),
    ],
)
def test_an_offline_study_stays_offline(keys, expected):
    config = load_config({"name": "study"} | keys)
    assert {source for source in OPTIONAL if config["sources"][source]} == expected
    assert load_config(config)["sources"] == config["sources"]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"organism": {"taxon": 10090}}, "taxon, name and code together"),
        ({"sources": {"structures": "structures/"}}, "must hold {id}"),
        ({"sources": {"ontology": "ftp://127.0.0.1/go.obo"}}, "https://"),
        ({"labels": {"negatives_may_have": ["IDA"]}}, "IDA cannot be in both"),
        ({"sources": {"string": "links.txt"}}, "need `sources.string_proteins`"),
        ({"sources": {"uniprot": "u", "earlier_publications": "p"}}, "need `sources.publications`"),
        ({"downloads": {"refresh": "2999-01-01"}}, "future"),
    ],
)
def test_incoherent_configs(keys, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        load_config(keys)


def test_the_workflow_downloads_once_and_refreshes_on_request(provider, tmp_path, ledger):
    sources = on_loopback(load_config({}), provider)
    path, copy = urlsplit(sources["biogrid"]).path, "results/human/sources/biogrid"

    def run(folder, *options, **downloads):
        downloads["cache"] = str(tmp_path / "cache")
        config = {"name": "human", "sources": sources, "downloads": downloads}
        (tmp_path / "study.yaml").write_text(yaml.safe_dump(config))
        command = ["-m", "snakemake", "-s", PROJECT / "Snakefile", "-d", tmp_path / folder, "-c1"]
        arguments = ["--configfile", tmp_path / "study.yaml", *options, "--", f"{copy}.json"]
        return subprocess.run(
            [sys.executable, *command, *arguments], capture_output=True, text=True
        )

    def release(symbol):
        table = samples.biogrid((gene(1, "A"), gene(2, symbol)))
        provider.serve(path, samples.biogrid_archive(Homo_sapiens=table))

    def names(folder):
        rows = {"taxon": 9606, "organism": "Homo_sapiens", "types": ["physical"]}
        return (
            read_biogrid(tmp_path / folder / copy, **rows, ledger=ledger).genes["symbol"].tolist()
        )

    provider.serve(path, WEB_PAGE)
    failed = run("one")
    assert failed.returncode and failed.stderr.count("this is a web page") == 1
    assert not list((tmp_path / "one/results/human").glob("sources/biogrid*"))
    release("OLD")
    assert run("one").returncode == 0
    for receipt in (*tmp_path.glob("cache/*/*/*.json"), *tmp_path.glob("one/*/*/sources/*/*.json")):
        receipt.write_text(receipt.read_text().replace(str(date.today()), "2026-01-03"))
    release("NEW")
    assert run("two", refresh=date.today()).returncode == 0
    shutil.rmtree(tmp_path / "cache")
    assert run("one", "--forcerun", "download").returncode == 0
    assert (names("one"), names("two")) == (["A", "OLD"], ["A", "NEW"])
    assert len(provider.requests) == 3
    # After a failure, the file from the former address must not pass for the new one.
    sources["biogrid"] = provider.url + "/moved.zip"
    assert run("one").returncode
    assert names("one") == ["A", "OLD"] and not (tmp_path / f"one/{copy}.json").exists()
