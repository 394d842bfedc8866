"""A whole study's data through the workflow, from a loopback server at the providers' paths."""

import gzip
import json
import subprocess
import sys
from urllib.parse import urlsplit

import pandas as pd
import yaml
from providers.test_organisms import PROJECT, on_loopback

from nonet import Dataset
from nonet.config.study import load_config
from nonet.example.names import accession, entry
from nonet.example.provider_files import write_provider_files
from nonet.providers.pdb import entry_location

FILES = [
    *("biogrid", "uniprot", "pdb_sequences", "pdb_resolution", "ontology", "annotations"),
    *("earlier_annotations", "publications", "string", "string_proteins"),
]
TWINS, OBSOLETE = [1, 2], entry(3)


def make_twins(files):
    """Give the second twin the first one's sequence, in UniProt and in its own PDB entry."""
    table = pd.read_csv(files["uniprot"], sep="\t", index_col="Entry")
    kept, lost = table.loc[map(accession, TWINS), "Sequence"]
    for path in files["uniprot"], files["pdb_sequences"]:
        text = path.read_text().replace(lost, kept)
        header = f"{entry(TWINS[1])}_A mol:protein length:"
        path.write_text(text.replace(f"{header}{len(lost)}", f"{header}{len(kept)}"))


def test_every_default_source_is_fetched_used_and_dated(provider, tmp_path):
    files = {source: tmp_path / source for source in (*FILES, "structures")}
    write_provider_files(files, 0)
    make_twins(files)
    # An annotation that only a replaced term carries.
    row = files["annotations"].read_text().splitlines()[-1].split("\t")
    row[1], row[3:9] = accession(3), ["involved_in", "GO:9000904", "PMID:7", "IGI", "", "P"]
    files["annotations"].write_text(files["annotations"].read_text() + "\t".join(row) + "\n")

    sources = on_loopback(load_config({}), provider)
    provider.page_rows = 200
    for source in FILES:
        provider.serve(urlsplit(sources[source]).path, files[source].read_bytes())
    for path in files["structures"].iterdir():
        template = sources["obsolete_structures" if path.stem == OBSOLETE else "structures"]
        location = urlsplit(entry_location(template, path.stem)).path
        provider.serve(location, gzip.compress(path.read_bytes()))
    config = {"name": "study", "sources": sources, "structure_jobs": 1}
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(config))
    command = ["-m", "snakemake", "-s", PROJECT / "Snakefile", "-c1", "--configfile", "study.yaml"]
    done = subprocess.run(
        [sys.executable, *command, "--", "data"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]

    results = tmp_path / "results/study"
    chains = pd.read_csv(results / "chains.tsv", sep="\t", dtype=str, index_col="accession")
    assert chains.loc[map(accession, TWINS), "entry"].tolist() == list(map(entry, TWINS))
    assert chains.query("origin != 'structures'")["entry"].tolist() == [OBSOLETE]

    data = Dataset.load(results)
    replaced = data.annotations.query("reference == 'PMID:7' and trusted")
    assert replaced["term"].tolist() == ["GO:9000101"]
    assert data.nodes["accession"][replaced["node"]].tolist() == [accession(3)]
    assert {"publications", "domains", "genetic", "string_coexpression"} <= data.evidence.keys()
    assert 0.85 < data.earlier.network.top.edges / data.network.top.edges < 0.95

    recorded = json.loads((results / "provenance.json").read_bytes())["sources"]
    assert recorded.keys() == {*FILES, "structures", "obsolete_structures"}
    assert all(source["release"] and source["release_is"] for source in recorded.values())
    releases = [recorded[key]["release"] for key in ("uniprot", "earlier_annotations", "string")]
    assert releases == ["2026_04", "2020-10-09", "v12.5"]
