"""Time the readers and the downloader on generated files of the providers' real sizes.

python benchmarks/provider_files.py [--scale 0.1] [--only biogrid string]
"""

import argparse
import gzip
import multiprocessing
import os
import tempfile
import zipfile
from concurrent.futures import ProcessPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
from Bio import SeqIO
from costs import timed
from isal import igzip

from nonet.io.ledger import Ledger
from nonet.proteins.best_hits import search_from_chains
from nonet.proteins.interactions import interaction_network
from nonet.providers.biogrid import check_archive, read_biogrid
from nonet.providers.cache import Cache
from nonet.providers.client import Client
from nonet.providers.pdb import read_chains
from nonet.providers.publications import read_publications
from nonet.providers.string_db import read_channels, read_string
from nonet.providers.structures import StructureStore
from nonet.providers.uniprot import read_uniprot

RANDOM = np.random.default_rng(0)
GENES = 20_000
SOLVED, CONSTRUCTS = 8000, 60_000
CHANNELS = ["neighborhood", "fusion", "cooccurence", "coexpression", "experimental"]
GENE_HEADINGS = [
    *("Entrez Gene", "BioGRID ID", "Systematic Name", "Official Symbol", "Synonyms"),
    *("Organism ID", "SWISS-PROT Accessions", "TREMBL Accessions", "REFSEQ Accessions"),
]
RESIDUES = "".join(RANDOM.choice(list("ACDEFGHIKLMNPQRSTVWY"), 100_000))


def entry_name(number):
    return f"{number % 9 + 1}{np.base_repr(number // 9, 36).lower():0>3}"


def pack(text):
    return igzip.compress(text.encode(), 1)


def make_biogrid(folder, scale):
    genes = [
        f"{g}\t{g + 10**5}\t-\tGENE{g}\tOLD{g}|OLDER{g}|X{g}\t9606\tP{g:05}\tA0A{g:07}\t"
        + "|".join(f"NP_{g:06}{isoform}" for isoform in range(8))
        for g in range(GENES)
    ]
    sides = [f"{name} Interactor {side}" for side in "AB" for name in GENE_HEADINGS]
    heading = "\t".join([*sides, "Experimental System Type", *(f"Other {n}" for n in range(18))])
    ending = "physical\tAffinity Capture-MS\tAuthor A (2021)\tPUBMED:33961781" + "\t-" * 15

    def table(rows):
        pairs = RANDOM.integers(GENES, size=(int(rows * scale) + 1, 2)).tolist()
        return "\n".join([heading, *(f"{genes[a]}\t{genes[b]}\t{ending}" for a, b in pairs)])

    with zipfile.ZipFile(
        folder / "biogrid.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as file:
        file.writestr("BIOGRID-ORGANISM-Homo_sapiens-5.0.0.tab3.txt", table(1_400_000))
        other = table(5000)
        for number in range(99):
            file.writestr(f"BIOGRID-ORGANISM-Other_{number}-5.0.0.tab3.txt", other)
    return f"100 members, {1_400_000 * scale:,.0f} human rows"


def biogrid_check(folder):
    check_archive(folder / "biogrid.zip")


def biogrid_to_network(folder):
    settings = {"taxon": 9606, "organism": "Homo_sapiens", "types": ["physical"]}
    pairs = read_biogrid(folder / "biogrid.zip", **settings, ledger=Ledger(""))
    interaction_network(pairs, largest_component=True, ledger=Ledger(""))


def biogrid_pandas_read_only(folder):
    with zipfile.ZipFile(folder / "biogrid.zip") as archive:
        pd.read_csv(archive.open(archive.namelist()[0]), sep="\t", usecols=range(19), dtype=str)


def make_string(folder, scale):
    names = [f"9606.ENSP{g:011}" for g in range(GENES)]
    scores = (RANDOM.random((100_000, 5)) ** 30 * 999).astype(int).tolist()
    pairs = RANDOM.integers(GENES, size=(100_000, 2)).tolist()
    rows = (
        f"{names[a]} {names[b]} {' '.join(map(str, row))} 0 300 400\n"
        for (a, b), row in zip(pairs, scores, strict=True)
    )
    heading = f"protein1 protein2 {' '.join(CHANNELS)} database textmining combined_score\n"
    copies = max(1, round(137 * scale))
    (folder / "links.gz").write_bytes(pack(heading) + pack("".join(rows)) * copies)
    lines = ["#string_protein_id\tpreferred_name", *(f"{name}\t{name[5:]}" for name in names)]
    (folder / "info.txt").write_text("\n".join(lines))
    return f"{copies * 100_000:,} links"


def string_links(folder):
    settings = {"channels": CHANNELS, "min_score": 0.4, "ledger": Ledger("")}
    read_string(folder / "links.gz", folder / "info.txt", **settings)


def string_channels(folder):
    read_channels(folder / "links.gz", [f"9606.ENSP{g:011}" for g in range(GENES)], CHANNELS)


def make_papers(folder, scale):
    rows = RANDOM.integers([9590, 1, 1], [9620, 10**8, 4 * 10**7], size=(100_000, 3)).tolist()
    copies = max(1, round(700 * scale))
    text = "".join(f"{taxon}\t{gene}\t{paper}\n" for taxon, gene, paper in rows)
    (folder / "papers.gz").write_bytes(pack("#tax_id\tGeneID\tPubMed_ID\n") + pack(text) * copies)
    return f"{copies * 100_000:,} rows"


def papers_of_organism(folder):
    read_publications(folder / "papers.gz", taxon=9606)


def make_swissprot(folder, scale):
    def record(number, taxon):
        start = number % 90_000
        sequence = (f"     {RESIDUES[start + at : start + at + 60]}\n" for at in range(0, 360, 60))
        return (
            f"ID   X{number}_X  Reviewed;  360 AA.\nAC   P{number:05};\nDE   RecName: Full=X;\n"
            f"GN   Name=GENE{number};\nOX   NCBI_TaxID={taxon};\n"
            + "".join(
                f"CC       {RESIDUES[start + at * 70 : start + at * 70 + 70]}\n" for at in range(50)
            )
            + "".join(
                f"DR   PDB; {entry_name(number + n)}; X-ray; 2 A; A=1-9.\n" for n in range(40)
            )
            + f"SQ   SEQUENCE   360 AA;  1 MW;  0 CRC64;\n{''.join(sequence)}//\n"
        )

    ours = pack("".join(record(number, 9606) for number in range(int(20_000 * scale))))
    others = pack("".join(record(number, 1) for number in range(1000)))
    (folder / "sprot.dat.gz").write_bytes(ours + others * int(550 * scale))
    return f"{570_000 * scale:,.0f} entries"


def swissprot_entries(folder):
    read_uniprot(folder / "sprot.dat.gz", taxon=9606, network="biogrid", ledger=Ledger(""))


def make_chains(folder, scale):
    starts = RANDOM.integers(90_000, size=int(225_000 * scale)).tolist()
    records = (
        f">{entry}_{chain} mol:protein length:270  A PROTEIN\n{RESIDUES[start : start + 270]}\n"
        for entry, start in zip(map(entry_name, range(len(starts))), starts, strict=True)
        for chain in "ABCD"
    )
    (folder / "seqres.gz").write_bytes(pack("".join(records)))
    return f"{4 * len(starts):,} chains, of which up to 240,000 are wanted"


def chains_of_entries(folder):
    read_chains(folder / "seqres.gz", [entry_name(n) for n in range(60_000)], ledger=Ledger(""))


def chains_biopython_read_only(folder):
    with gzip.open(folder / "seqres.gz", "rt") as file:
        sum(1 for _ in SeqIO.parse(file, "fasta"))


def make_constructs(folder, scale):
    """Proteins in families, and the distinct sequences of their PDB entries: fragments with a tag
    or a mutation, and one partner in four that is no protein of the organism."""
    letters = np.array(list("ACDEFGHIKLMNPQRSTVWY"))

    def mutant(residues, share):
        changed = RANDOM.random(len(residues)) < share
        return np.where(changed, RANDOM.choice(letters, len(residues)), residues)

    lengths = RANDOM.lognormal(6.2, 0.65, SOLVED // 4).astype(int) + 50
    ancestors = [RANDOM.choice(letters, length) for length in lengths]
    proteins = [mutant(ancestors[n], 0.3) for n in RANDOM.integers(len(ancestors), size=SOLVED)]
    chains = []
    for number in RANDOM.integers(SOLVED, size=int(CONSTRUCTS * scale)):
        whole, length = proteins[number], int(RANDOM.lognormal(5.4, 0.6))
        start = RANDOM.integers(max(1, len(whole) - length))
        share = 1 if RANDOM.random() < 0.25 else 0.005
        chains.append("GSH" + "".join(mutant(whole[start : start + length], share)))
    pd.DataFrame({"sequence": ["".join(p) for p in proteins]}).to_parquet(folder / "proteins")
    pd.DataFrame({"sequence": chains}).to_parquet(folder / "chains")
    return f"{SOLVED:,} proteins, {len(chains):,} chain sequences"


def best_hits_seeded(folder, aligner="seeded", shards=1):
    tables = (pd.read_parquet(folder / name) for name in ("proteins", "chains"))
    search = {"aligner": aligner, "e_value": 1e-5, "listed_only": True}
    search_from_chains(*tables, shard=0, shards=shards, **search)


def best_hits_blastp_a_fiftieth(folder):
    best_hits_seeded(folder, "blastp", 50)


class StructureHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    body = pack(
        "data_X\n"
        + "".join(
            f"ATOM {n} C CA ALA A {n / 7:.3f} {n / 11:.3f} {n / 13:.3f} 1.00 20.00 ? ALA A CA 1\n"
            for n in range(3000)
        )
    )

    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Length", len(self.body))
        self.send_header("ETag", '"1"')
        self.end_headers()
        self.wfile.write(self.body)

    def log_message(self, *_):
        pass


def make_downloads(folder, scale):
    entries = [entry_name(number) for number in range(int(20_000 * scale))]
    (folder / "entries").write_text(" ".join(entries))
    return f"{len(entries):,} structures of {len(StructureHandler.body) // 1000} kB, over loopback"


def downloads_first(folder):
    template = f"http://127.0.0.1:{(folder / 'port').read_text()}/{{id}}.cif.gz"
    store = StructureStore(Cache(folder / "cache"), Client(attempts=1, connections=4), 0, template)
    store.each((folder / "entries").read_text().split(), store.entry, "entries", expected=True)


def downloads_cached(folder):
    downloads_first(folder)


CASES = {
    "biogrid": (make_biogrid, biogrid_check, biogrid_to_network, biogrid_pandas_read_only),
    "string": (make_string, string_links, string_channels),
    "papers": (make_papers, papers_of_organism),
    "best_hits": (make_constructs, best_hits_seeded, best_hits_blastp_a_fiftieth),
    "swissprot": (make_swissprot, swissprot_entries),
    "chains": (make_chains, chains_of_entries, chains_biopython_read_only),
    "downloads": (make_downloads, downloads_first, downloads_cached),
}


def measured(work, folder):
    return f"  {work.__name__:28} {timed(work, folder)[1]}"


def in_new_process(work, *arguments):
    """So that each step has its own peak of memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(work, *arguments).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scale", type=float, default=1, help="share of the real sizes")
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    options = parser.parse_args()
    os.environ["no_proxy"] = "127.0.0.1"
    server = ThreadingHTTPServer(("127.0.0.1", 0), StructureHandler)
    multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True).start()
    for name in options.only:
        make, *steps = CASES[name]
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            (folder / "port").write_text(str(server.server_port))
            print(f"{name}: {in_new_process(make, folder, options.scale)}", flush=True)
            for step in steps:
                print(in_new_process(measured, step, folder), flush=True)


if __name__ == "__main__":
    main()
