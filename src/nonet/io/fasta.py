"""Protein sequences from a user's FASTA file."""

import io
import re
from typing import NamedTuple

from nonet.errors import InputError
from nonet.io.atomic import PathLike
from nonet.io.streams import read_text

SUFFIXES = {".fasta", ".fa", ".faa", ".fas", ".fsa", ".pep"}


class Record(NamedTuple):
    """`sequence` is upper case, and empty where the file says that there is none."""

    header: str
    sequence: str

    @property
    def names(self) -> list[str]:
        """What the header calls the protein, the most specific name first."""
        word = self.header.split()[0]
        # UniProt, Ensembl, NCBI, FlyBase and WormBase tag the gene and other identifiers.
        tags = r"\b(?:GN=|gene(?:_symbol)?[:=]|transcript:|GeneID=|locus(?:_tag)?=)([^\s\];]+)"
        given = [word, *word.split("|"), *re.findall(tags, self.header)]
        given += re.findall(r"^\S+ (\S+) (?:\[organism=|SGDID:)", self.header)  # NCBI, SGD
        bare = [re.sub(r"\.\d+$", "", name) for name in given]
        return list(dict.fromkeys(filter(None, [self.header, *given, *bare])))


def record_of(header: str, letters: str, path: PathLike) -> Record:
    sequence = re.sub(r"[\s\d.*-]", "", letters).upper()
    if sequence.startswith(("SEQUENCEUNAVAILABLE", "NOSEQUENCE")):  # BioMart
        sequence = ""
    if odd := re.search("[^A-Z]", sequence):
        raise InputError(f"{path}: the sequence of {header} holds {odd[0]!r}.")
    return Record(header, sequence)


def read_fasta(path: PathLike) -> list[Record]:
    """Read the records in order. Gaps, stop marks, position numbers and comments are dropped."""
    from Bio.SeqIO.FastaIO import SimpleFastaParser  # Slow, and some need only SUFFIXES.

    text = re.sub(r"(?m)^[ \t]+|^(?:[;#]|```).*", "", read_text(path))
    records: list[Record] = []
    for header, letters in SimpleFastaParser(io.StringIO(text)):
        if not header.strip():
            raise InputError(f"{path}: record {len(records) + 1} has no name.")
        records.append(record_of(header.strip(), letters, path))
    if not records:
        raise InputError(f"{path}: not a FASTA file; no line starts with `>`.")
    sequences = [record.sequence for record in records if record.sequence]
    if not sequences:
        raise InputError(f"{path}: no record has a sequence.")
    if all(len(re.sub("[ACGTUN]", "", letters)) < len(letters) / 20 for letters in sequences):
        raise InputError(f"{path}: these are DNA or RNA sequences. Give the proteins'.")
    return records
