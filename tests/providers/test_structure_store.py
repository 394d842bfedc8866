import gzip
import json
from pathlib import Path

import pandas as pd
import pytest
from providers import samples
from providers.loopback import WEB_PAGE

from nonet.errors import InputError
from nonet.proteins.structure_choice import choose_structures
from nonet.providers.structures import StructureStore

ENTRIES = ["1abc", "1e10", "2xyz", "pdb_1000axyz"]
ACCESSIONS = [f"P0000{number}" for number in range(8)]
SEQUENCE = "A" * 10
NODES = pd.DataFrame({"accession": [*ACCESSIONS, ""], "sequence": [SEQUENCE] * 8 + [""]})


def choices(*rows):
    """Each row is a node, an entry and a chain, whose sequence has 10 residues."""
    table = pd.DataFrame(rows, columns=["node", "entry", "chain"])
    return table.assign(accession=[ACCESSIONS[n] for n in table["node"]], identity=99.0, length=10)


HITS = choices(*((node, entry, "A") for node, entry in enumerate(ENTRIES)), (4, "1abc", "B"))


def serve(provider, entry, folder="", **chains):
    content = gzip.compress(samples.structure(entry, **chains or {"A": 10, "B": 9}))
    provider.serve(f"{folder}/{entry[-3:-1]}/{entry}.cif.gz", content)


@pytest.fixture
def template(provider):
    for entry in ENTRIES:
        serve(provider, entry)
    return provider.url + "/{middle}/{id}.cif.gz"


@pytest.fixture
def find(cache, client, ledger):
    def find(entries, models=None, *, obsolete=None, hits=HITS, nodes=NODES, for_all=True):
        store = StructureStore(cache, client, 0.1, entries, obsolete, models)
        settings = {"models_for_all": for_all, "min_modelled": 0.5, "min_plddt": 70}
        table, atoms = choose_structures(hits, nodes, store, **settings, ledger=ledger)
        assert atoms.node.tolist() == table["node"].tolist()
        return table.assign(residues=atoms.residues).set_index("node")

    return find


def model(provider, accession, sequence=SEQUENCE, confidence=90, **more):
    name = f"AF-{accession}-F1"
    url = provider.serve(f"/files/{name}-model_v6.cif", samples.structure(name, confidence, A=10))
    reply = {"uniprotAccession": accession, "modelEntityId": name, "sequence": sequence}
    return reply | {"cifUrl": url} | more


def test_each_entry_is_fetched_once_and_again_if_damaged(provider, template, find, cache):
    assert find(template)["residues"].tolist() == [10, 10, 10, 10, 9]
    assert len(provider.requests) == 4
    next(cache.folder.rglob("*1e10.cif.gz")).write_bytes(b"damage")
    assert find(template)["residues"].tolist() == [10, 10, 10, 10, 9]
    assert len(provider.requests) == 5


def test_one_missing_entry_is_reported_and_left_out(provider, template, find, ledger):
    del provider.files["/e1/1e10.cif.gz"]
    assert find(template).index.tolist() == [0, 2, 3, 4]
    assert ledger.dropped == {("PDB entry: no file of it at the source", "P00001 1e10"): 1}


def test_an_obsolete_entry_comes_from_its_archive_and_never_as_its_successor(
    provider, template, find
):
    del provider.files["/e1/1e10.cif.gz"]
    provider.serve("/xy/2xyz.cif.gz", gzip.compress(samples.structure("3NEW", A=6)))
    for entry in ("1e10", "2xyz"):
        serve(provider, entry, "/obsolete", A=7)
    found = find(template, obsolete=provider.url + "/obsolete/{middle}/{id}.cif.gz")
    assert found[found["origin"] == "obsolete_structures"]["residues"].to_dict() == {1: 7, 2: 7}


def test_a_barely_built_chain_gives_way_to_the_next_and_then_to_the_model(
    provider, template, find, ledger
):
    serve(provider, "5low", A=2, B=3, C=4, D=1)
    provider.serve("/api/P00001", json.dumps([model(provider, "P00001")]).encode())
    provider.serve("/api/P00002", json.dumps([model(provider, "P00002", confidence=50)]).encode())
    poor = [(node, "5low", chain) for node, chain in enumerate("ABCD")]
    hits = choices(*poor, (0, "6not", "A"), (0, "1abc", "B"), (0, "2xyz", "A"), (2, "1e10", "Z"))
    found = find(template, provider.url + "/api/{accession}", hits=hits, for_all=False)
    assert found[["entry", "modelled"]].to_numpy().tolist() == [
        ["1abc", 0.9],
        ["AF-P00001-F1", 1],
        ["5low", 0.4],
        ["5low", 0.1],
    ]
    assert ("PDB chain: under 50% of it was built", "P00000 5low") in ledger.dropped
    assert not [path for path, _ in provider.requests if "2xyz" in path or "P00005" in path]


def test_a_wrong_template_fails(provider, find):
    with pytest.raises(InputError, match=r"More than 1 of 4 PDB entries are absent.*/moved/"):
        find(provider.url + "/moved/{id}.cif.gz")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (503, "no success"),
        (403, "answered 403"),
        (WEB_PAGE, "web page"),
        (gzip.compress(samples.structure("1e10"))[:-5], "truncated"),
        (b"Try later\n", "no atoms"),
    ],
)
def test_a_failing_server_never_shrinks_the_data(provider, template, find, fault, cause):
    provider.faults["/e1/1e10.cif.gz"] = [fault] * 3
    with pytest.raises(InputError, match=f"1e10.cif.gz.*{cause}"):
        find(template)
    provider.faults.clear()
    assert len(find(template)) == 5


def test_local_files_stay_where_they_are(find, saved, tmp_path, cache):
    for entry in ENTRIES[:3]:
        saved(samples.structure(entry, A=8, B=8), f"{entry.upper()}.cif")
    for accession in ACCESSIONS[3:7]:
        saved(samples.structure(accession, A=6), f"{accession}.cif")
    found = find(f"{tmp_path}/{{ID}}.cif", f"{tmp_path}/{{accession}}.cif")
    assert found["residues"].tolist() == [8, 8, 8, 6, 8, 6, 6]
    assert not cache.folder.exists()


def test_models_fill_in_for_proteins_without_an_entry(provider, template, find, ledger, cache):
    replies = {
        "P00005": [
            model(provider, "P00005-2"),
            model(provider, "P00005", isComplex=True, modelEntityId="AF-01", globalMetricValue=99),
            model(provider, "P00005"),
        ],
        "P00006": [model(provider, "P00006", "MK")],
        "P00007": [],
    }
    for accession, reply in replies.items():
        provider.serve(f"/api/{accession}", json.dumps(reply).encode())
    found = find(template, provider.url + "/api/{accession}")
    assert found[found["origin"] == "alphafold"]["entry"].to_dict() == {5: "AF-P00005-F1"}
    assert set(ledger.dropped) == {
        ("AlphaFold model: another sequence than UniProt's", "P00006"),
        ("AlphaFold model: no file of it at the source", "P00007"),
    }
    stored = next(cache.folder.rglob("*model_v6.cif.gz")).read_bytes()
    assert gzip.decompress(stored) == provider.files["/files/AF-P00005-F1-model_v6.cif"]


@pytest.mark.parametrize("reply", [WEB_PAGE, b"{}", b'[{"cifUrl": "model.cif"}]', b"[1]"])
def test_an_unknown_reply_fails(provider, template, find, reply):
    provider.serve("/api/P00005", reply)
    with pytest.raises(InputError, match="/api/P00005: not a reply of AlphaFold"):
        find(template, provider.url + "/api/{accession}", nodes=NODES[:6])


def test_a_real_reply_gives_the_canonical_model(provider, find, real_data):
    reply = json.loads((real_data / "formats/alphafold_api_P05067.json").read_bytes())
    for item in reply:
        item["cifUrl"] = provider.serve(f"/{Path(item['cifUrl']).name}", samples.structure("model"))
    provider.serve("/api/P05067", json.dumps(reply).encode())
    sequence = next(item["sequence"] for item in reply if len(item["sequence"]) == 770)
    nodes = pd.DataFrame({"accession": ["P05067"], "sequence": [sequence]})
    found = find(
        provider.url + "/{id}", provider.url + "/api/{accession}", hits=HITS[:0], nodes=nodes
    )
    assert found["entry"].tolist() == ["AF-P05067-F1"]
