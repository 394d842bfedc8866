import gzip
import hashlib
import json
import random
import resource
import shutil
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from providers import samples
from providers.loopback import SEARCH, WEB_PAGE

from nonet.errors import InputError
from nonet.providers.cache import Receipt
from nonet.providers.client import Client
from nonet.providers.sources import file_record

TODAY = date.today().isoformat()
PATH = "/current/go.gaf.gz"


def large_gaf(seed, generated="2026-01-02"):
    """Several network packets long, even when compressed."""
    noise = "!" + random.Random(seed).randbytes(300_000).hex()
    return gzip.compress(samples.gaf(noise, generated=generated), 1, mtime=0)


OLD, NEW = large_gaf(1), large_gaf(2, "2026-06-19")
TABLE = samples.biogrid((samples.gene(1, "A"), samples.gene(2, "B")))
ARCHIVE = samples.biogrid_archive(Homo_sapiens=TABLE, Mus_musculus=TABLE)
ENTRIES = samples.uniprot_table(*({"accession": f"P0000{number}"} for number in range(5)))


def cached_files(cache):
    return [p for p in cache.folder.glob("*/*/*") if p.suffix not in (".lock", ".json")]


def backdate(folder):
    for path in folder.rglob("*.json"):
        path.write_text(path.read_text().replace(TODAY, "2026-01-03"))


def test_a_download_is_recorded_and_filed_by_release(provider, fetch, cache):
    url = provider.serve("/Latest-Release/BIOGRID-ORGANISM-LATEST.tab3.zip", ARCHIVE)
    copy = fetch("biogrid", url)
    assert copy.read_bytes() == ARCHIVE
    assert file_record("biogrid", url, copy.with_suffix(".json"), "Homo_sapiens") == {
        "url": url,
        "release": "5.0.260",
        "release_is": "release",
        "sha256": hashlib.sha256(ARCHIVE).hexdigest(),
        "retrieved": TODAY,
    }
    assert [path.parent for path in cached_files(cache)] == [cache.folder / "biogrid/5.0.260"]
    assert not list(cache.folder.rglob("*.lock"))


def test_a_local_file_is_recorded(saved):
    path = saved(samples.ONTOLOGY)
    assert file_record("ontology", str(path), path, "") == {
        "path": str(path),
        "release": "2026-07-26",
        "release_is": "day on which the file was made",
        "sha256": hashlib.sha256(samples.ONTOLOGY).hexdigest(),
    }


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_busy_server_is_asked_again(provider, fetch, status):
    provider.faults[PATH] = [status, status]
    assert fetch("annotations", provider.serve(PATH, OLD)).read_bytes() == OLD


def test_waits_double_and_honour_retry_after(provider, tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    provider.headers["Retry-After"] = "3"
    provider.faults[PATH] = [429] * 9
    with pytest.raises(InputError, match=r"no success in 5 tries \(429"):
        Client(attempts=5).download(provider.serve(PATH, OLD), tmp_path / "file")
    assert waits == [3, 3, 4, 8]


@pytest.mark.parametrize("status", [400, 403, 404])
def test_a_refusal_is_final(provider, fetch, status):
    provider.faults[PATH] = [status]
    with pytest.raises(InputError, match=f"answered {status}.*Sorry"):
        fetch("annotations", provider.serve(PATH, OLD))
    assert len(provider.requests) == 1


def test_a_server_that_is_down_is_named(provider, fetch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}{PATH}"
        with pytest.raises(InputError, match=f"{url}: no success in 3 tries .*refused"):
            fetch("annotations", url)


def test_a_proxy_is_used(provider, fetch, monkeypatch):
    monkeypatch.setenv("no_proxy", "elsewhere")
    monkeypatch.setenv("http_proxy", provider.url)
    url = provider.serve(PATH, OLD)
    fetch("annotations", url)
    assert provider.requests[0][0] == url  # Only a proxy is asked for the whole address.


@pytest.mark.parametrize("ranges", [True, False])
def test_a_broken_transfer_is_completed(provider, fetch, ranges):
    provider.ranges, provider.faults[PATH] = ranges, ["cut", "cut"]
    assert fetch("annotations", provider.serve(PATH, OLD)).read_bytes() == OLD
    assert provider.requests[1][1]["Range"] == f"bytes={len(OLD) // 2}-"


def test_an_archive_is_fetched_again_from_a_server_that_gives_no_length(provider, fetch):
    provider.ranges = provider.lengths = False
    provider.faults["/biogrid.zip"] = ["cut"]
    assert fetch("biogrid", provider.serve("/biogrid.zip", ARCHIVE)).read_bytes() == ARCHIVE


@pytest.mark.parametrize("served", [OLD, NEW], ids=["same", "changed"])
def test_a_later_run_resumes_only_the_same_file(provider, fetch, served):
    provider.faults[PATH] = ["cut", 503, 503]
    with pytest.raises(InputError, match="no success"):
        fetch("annotations", provider.serve(PATH, OLD))
    assert fetch("annotations", provider.serve(PATH, served)).read_bytes() == served
    assert provider.requests[-1][1]["Range"] == f"bytes={len(OLD) // 2}-"


def test_a_run_killed_after_the_last_byte_recovers(provider, fetch, cache):
    provider.faults[PATH] = ["cut", 503, 503]
    with pytest.raises(InputError):
        fetch("annotations", provider.serve(PATH, OLD))
    next(cache.folder.rglob("*.partial")).write_bytes(OLD)
    assert fetch("annotations", provider.url + PATH).read_bytes() == OLD


def test_gzip_declared_as_an_encoding_stays_packed(provider, fetch):
    provider.headers["Content-Encoding"] = "gzip"
    assert fetch("annotations", provider.serve(PATH, OLD)).read_bytes() == OLD


@pytest.mark.parametrize(
    ("source", "content", "cause"),
    [
        ("biogrid", WEB_PAGE, "web page.*/Download/"),
        ("biogrid", ARCHIVE[:-40], "truncated or damaged"),
        ("biogrid", ARCHIVE[:420] + b"damage" + ARCHIVE[426:], "truncated or damaged"),
        ("biogrid", TABLE.replace(b"System Type", b"Kind"), "no column 'Experimental System Type'"),
        ("annotations", OLD[:-100], "truncated or damaged"),
        ("annotations", b"", "empty"),
        ("annotations", b"Service unavailable\n", "not GO annotations"),
        ("ontology", OLD, "not an ontology"),
        ("pdb_sequences", b">sp|P02185|MYG\nMVLS\n", "not the PDB's pdb_seqres.txt"),
        ("pdb_resolution", b"Not found\n", "not the PDB's resolu.idx"),
        ("uniprot", b"Entry\tSequence\n", r"no column 'Gene Names \(primary\)'"),
        ("publications", b"Not found\n", "no column 'tax_id'"),
        ("string", b"Not found\n", "no column 'protein1'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_content_stays_out_of_the_cache(
    provider, fetch, cache, tmp_path, source, content, cause
):
    url = provider.serve("/file.zip", content)
    with pytest.raises(InputError, match=f"^{url}.*{cause}"):
        fetch(source, url)
    assert not cached_files(cache)
    assert not (tmp_path / "one").exists()


def test_an_oversized_download_is_refused_at_once(provider, fetch):
    provider.headers["Content-Length"] = 2**40
    with pytest.raises(InputError, match="larger than 16 GB"):
        fetch("annotations", provider.serve(PATH, b""))


def test_a_full_disk_gives_a_message_and_the_rerun_resumes(provider, fetch):
    url, limits = provider.serve(PATH, OLD), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, limits[1]))
    try:
        with pytest.raises(InputError, match="Make room"):
            fetch("annotations", url)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert fetch("annotations", url).read_bytes() == OLD
    assert provider.requests[-1][1]["Range"] == "bytes=200000-"


def test_studies_that_run_at_once_download_once(provider, fetch):
    url = provider.serve(PATH, OLD)
    provider.faults[PATH] = [lambda: time.sleep(0.1)]
    with ThreadPoolExecutor(4) as pool:
        copies = list(pool.map(lambda study: fetch("annotations", url, study=study), "abcd"))
    assert [copy.read_bytes() for copy in copies] == [OLD] * 4
    assert len(provider.requests) == 1


@pytest.mark.parametrize("pattern", ["*.gz", "*.json"])
def test_a_damaged_cache_is_repaired(provider, fetch, cache, pattern):
    url = provider.serve(PATH, OLD)
    fetch("annotations", url)
    damaged = next(cache.folder.rglob(pattern))
    damaged.write_bytes(damaged.read_bytes()[:-9] + b"bit decay")
    assert fetch("annotations", url, study="two").read_bytes() == OLD
    assert [path.read_bytes() for path in cached_files(cache)] == [OLD]


def test_a_current_release_changes_only_for_the_study_that_asks(provider, fetch, tmp_path, caplog):
    url = provider.serve(PATH, OLD)
    first = fetch("annotations", url)
    backdate(tmp_path)
    provider.serve(PATH, NEW)
    assert fetch("annotations", url, study="two").read_bytes() == OLD
    assert f"`downloads.refresh: {TODAY}`" in caplog.text
    assert fetch("annotations", url, study="two", refresh=TODAY).read_bytes() == NEW
    first.unlink()
    assert fetch("annotations", url).read_bytes() == OLD
    assert len(provider.requests) == 2


def test_a_pinned_file_that_is_lost_is_not_swapped_silently(provider, fetch, cache):
    url = provider.serve(PATH, OLD)
    copy = fetch("annotations", url)
    shutil.rmtree(cache.folder)
    provider.serve(PATH, NEW)
    assert fetch("annotations", url).read_bytes() == OLD
    copy.unlink()
    with pytest.raises(InputError, match="has changed since"):
        fetch("annotations", url)
    copy.with_suffix(".json").unlink()
    assert fetch("annotations", url).read_bytes() == NEW


def test_a_search_is_paged_into_one_table(provider, fetch):
    cut_short = ENTRIES.splitlines(keepends=True)[0] + b"\nError encountered when returning data."
    provider.faults[SEARCH] = [None, 429, cut_short, None, "cut"]
    copy = fetch(
        "uniprot", provider.serve(SEARCH, ENTRIES) + "?query=organism_id:9606+AND+reviewed:true"
    )
    assert gzip.decompress(copy.read_bytes()) == ENTRIES
    assert Receipt.load(copy.with_suffix(".json")).release == "2026_04"
    asked = "?query=organism_id:9606+AND+reviewed:true&format=tsv&size=500&fields=accession,"
    assert asked in provider.requests[0][0]


def test_the_same_search_has_the_same_checksum(provider, fetch, cache, monkeypatch):
    url = provider.serve(SEARCH, ENTRIES)
    first = fetch("uniprot", url).read_bytes()
    shutil.rmtree(cache.folder)
    monkeypatch.setattr(time, "time", lambda: 1e9)
    assert fetch("uniprot", url, study="two").read_bytes() == first


def test_a_search_must_be_whole_and_of_one_release(provider, fetch, cache):
    url = provider.serve(SEARCH, ENTRIES)
    provider.faults[SEARCH] = [None, lambda: setattr(provider, "release", "2026_05")]
    with pytest.raises(InputError, match="changed its release"):
        fetch("uniprot", url)
    provider.faults[SEARCH] = [b"Entry\tSequence\n\nError encountered when streaming data."] * 3
    with pytest.raises(InputError, match=r"no success in 3 tries.*Error encountered"):
        fetch("uniprot", url)
    provider.extra_results = 1
    with pytest.raises(InputError, match="5 entries came, of 6"):
        fetch("uniprot", url)
    assert not list(cache.folder.rglob("*.json"))


def test_a_release_name_cannot_leave_the_cache(provider, fetch, cache):
    provider.release = "../../../outside"
    receipt = json.loads(
        fetch("uniprot", provider.serve(SEARCH, ENTRIES)).with_suffix(".json").read_text()
    )
    assert (cache.folder / receipt["file"]).resolve().parents[1] == cache.folder / "uniprot"
