"""Config keys of the biological data set: where its data come from, and what is kept."""

from datetime import date
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, field_validator, model_validator

from nonet.config.section import LocalPath, Section

_HUMAN = 9606
_STRING = ("string", "string_proteins")


def _check_source(source: str) -> str:
    scheme, separator, _ = source.partition("://")
    if separator and scheme not in ("http", "https"):
        raise ValueError("must be a local path, or a URL that starts with https:// or http://")
    return source


def _is_local(source: str) -> bool:
    host = urlsplit(source).hostname if "://" in source else None
    return not host or host in ("localhost", "::1") or host.startswith("127.")


Source = Annotated[str, Field(min_length=1), AfterValidator(_check_source)]
Channel = Literal[
    "neighborhood",
    "fusion",
    "cooccurence",
    "coexpression",
    "experimental",
    "database",
    "textmining",
]
EvidenceCode = Literal[
    "EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP", "IBA", "IBD",
    "IKR", "IRD", "ISS", "ISO", "ISA", "ISM", "IGC", "RCA", "TAS", "NAS", "IC", "ND", "IEA",
]  # fmt: skip


class Organism(Section):
    taxon: int = Field(default=_HUMAN, gt=0)
    """NCBI taxon as BioGRID, UniProt and GO give it. For yeast that is the strain, 559292."""
    name: str = "Homo_sapiens"
    """The name of the organism's file in BioGRID's archive."""
    code: str = Field(default="HUMAN", pattern=r"^[A-Z0-9]+$")
    """UniProt's mnemonic, after which GO names its annotation files."""

    @model_validator(mode="after")
    def _is_one_organism(self) -> Self:
        human = {self.taxon == _HUMAN, self.name == "Homo_sapiens", self.code == "HUMAN"}
        if len(human) > 1:
            raise ValueError("set taxon, name and code together, as config/mouse.yaml does")
        return self


class Sources(Section):
    """Each is a URL or a local path, compressed or not. {taxon} and {code} are the organism's.

    If any is local, those marked optional are null unless you name them, and so never fetched.
    """

    biogrid: Source = (
        "https://downloads.thebiogrid.org/Download/BioGRID/Latest-Release/"
        "BIOGRID-ORGANISM-LATEST.tab3.zip"
    )
    """BioGRID's TAB 3 archive, or one file of it."""
    uniprot: Source = (
        "https://rest.uniprot.org/uniprotkb/search?query=organism_id:{taxon}+AND+reviewed:true"
    )
    """A UniProt search, a table saved from one, or a release's Swiss-Prot flat file or its tar."""
    pdb_sequences: Source = "https://files.wwpdb.org/pub/pdb/derived_data/pdb_seqres.txt.gz"
    """The sequences of all PDB chains."""
    pdb_resolution: Source = "https://files.wwpdb.org/pub/pdb/derived_data/index/resolu.idx"
    """The resolutions of all PDB entries."""
    structures: Source = "https://files.rcsb.org/download/{id}.cif.gz"
    """One PDB entry. For 1ABC, {id} is 1abc, {ID} 1ABC, {middle} ab and {long_id} pdb_00001abc."""
    obsolete_structures: Source | None = (
        "https://files.wwpdb.org/pub/pdb/data/structures/obsolete/mmCIF/{middle}/{id}.cif.gz"
    )
    """Optional: where to look for an entry that `structures` no longer has."""
    contact_maps: LocalPath | None = None
    """A folder of inner networks, each named after its protein, to use in place of the PDB."""
    annotations: Source = "https://current.geneontology.org/annotations/gaf/{code}-uniprot.gaf.gz"
    """GO annotations (GAF), keyed by UniProt accession or by SGD or MGI id."""
    earlier_annotations: Source | None = (
        "https://release.geneontology.org/2020-10-09/annotations/goa_human.gaf.gz"
    )
    """An older GAF, for the temporal protocol. None by default with another GAF or organism."""
    ontology: Source = "https://current.geneontology.org/ontology/go-basic.obo"
    """go-basic.obo, best of the same release as `annotations`."""
    publications: Source | None = "https://ftp.ncbi.nlm.nih.gov/gene/DATA/gene2pubmed.gz"
    """Optional: NCBI's gene2pubmed, which lists the genes of each paper."""
    earlier_publications: Source | None = None
    """gene2pubmed as of `earlier_annotations`. null: the papers up to the last that those cite."""
    string: Source | None = (
        "https://stringdb-downloads.org/download/protein.links.detailed.v12.5/"
        "{taxon}.protein.links.detailed.v12.5.txt.gz"
    )
    """Optional, unless it is `interactions.source`: STRING's links with each channel's score."""
    string_proteins: Source | None = (
        "https://stringdb-downloads.org/download/protein.info.v12.5/"
        "{taxon}.protein.info.v12.5.txt.gz"
    )
    """The names of STRING's proteins, of the same version as `string`."""
    alphafold: Source | None = "https://alphafold.ebi.ac.uk/api/prediction/{accession}"
    """Optional, unless `alphafold` is true: AlphaFold DB's API, or a template for its files."""

    @field_validator("structures", "obsolete_structures")
    @classmethod
    def _names_an_entry(cls, template: str | None) -> str | None:
        if template and not any(field in template for field in ("{id}", "{ID}", "{long_id}")):
            raise ValueError("must hold {id}, as in structures/{id}.cif.gz")
        return template

    @field_validator("alphafold")
    @classmethod
    def _names_a_protein(cls, template: str | None) -> str | None:
        if template and "{accession}" not in template:
            raise ValueError("must hold {accession}, as in models/AF-{accession}-F1-model_v6.cif")
        return template


class Downloads(Section):
    cache: str = Field(default="resources", min_length=1)
    """The folder of downloaded files. Studies can share it, also while they run."""
    refresh: date | None = None
    """Set it to today (as 2027-03-01) for newer releases: copies from before then are replaced."""
    connections: int = Field(default=4, ge=1, le=16)
    """Structure files fetched at once."""
    attempts: int = Field(default=6, ge=1, le=20)
    """Tries for each file, with waits that double from one second."""
    max_missing: float = Field(default=0.1, ge=0, le=1)
    """The share of structure files that may be absent before the run stops. One always may."""

    @field_validator("refresh")
    @classmethod
    def _has_come(cls, day: date | None) -> date | None:
        if day and day > date.today():
            raise ValueError("lies in the future")
        return day


class Interactions(Section):
    source: Literal["biogrid", "string"] = "biogrid"
    """Where the protein network comes from."""
    types: list[Literal["physical", "genetic"]] = Field(default=["physical"], min_length=1)
    """The kinds of BioGRID interaction that make an edge."""
    channels: list[Channel] = Field(
        default=["neighborhood", "fusion", "cooccurence", "coexpression", "experimental"],
        min_length=1,
    )
    """STRING's channels. `database` and `textmining` draw on what GO's curators read or wrote."""
    min_score: float = Field(default=0.4, gt=0, le=1)
    """The lowest STRING score of an edge, combined over those channels."""
    largest_component: bool = True
    """Keep only the network's largest connected component, as the paper does."""


class EvidenceSources(Section):
    publications: bool = True
    """The papers on each gene, from `sources.publications`."""
    domains: bool = True
    """Each protein's Pfam domains, from UniProt."""
    genetic: bool = True
    """BioGRID's genetic interactions, if the network is BioGRID's."""
    string: bool = True
    """Each of `interactions.channels` as a weighted network of its own, from `sources.string`."""


class Resolution(Section):
    below: float = Field(default=3.0, gt=0)
    """Keep PDB entries whose resolution, in Å, is below this."""
    keep_missing: bool = False
    """Also keep entries that have no resolution, such as NMR structures."""


class Labels(Section):
    aspect: Literal["biological_process", "molecular_function", "cellular_component"] = (
        "biological_process"
    )
    """The part of the Gene Ontology that protocols test. Predictions cover all three."""
    evidence: list[EvidenceCode] = Field(
        default=["EXP", "IDA", "IPI", "IMP", "IGI", "IEP"], min_length=1
    )
    """Evidence codes that make a protein a positive example."""
    min_positives: int = Field(default=20, ge=3)
    """A term is a task if it annotates this many proteins that have a structure."""
    terms: Annotated[list[str], Field(min_length=1)] | None = None
    """Test only these terms, such as GO:0006281, under `paper` and the strict protocols."""
    propagate: bool = False
    """Let an annotation count for all ancestors of its term in the paper's tasks."""
    negatives_may_have: list[EvidenceCode] = Field(default=[])
    """Negatives have no annotation in the aspect, except with these codes, such as ND or IEA."""

    @model_validator(mode="after")
    def _classes_are_apart(self) -> Self:
        if both := sorted(set(self.evidence) & set(self.negatives_may_have)):
            raise ValueError(f"{both[0]} cannot be in both evidence and negatives_may_have")
        return self


class DataKeys(Section):
    organism: Organism = Organism()
    """Whose proteins the biological study is about."""
    sources: Sources = Sources()
    """Where each provider's data are. The defaults are the current releases."""
    downloads: Downloads = Downloads()
    """How sources that are URLs are fetched and kept."""
    interactions: Interactions = Interactions()
    """The protein network."""
    identifiers: Literal["best", "paper"] = "best"
    """best maps renamed genes and those with several entries. paper: id and symbol must agree."""
    evidence: EvidenceSources = EvidenceSources()
    """What predictions draw on besides the network, sequences, structures and annotations."""
    resolution: Resolution = Resolution()
    """Which PDB entries are good enough."""
    min_modelled: float = Field(default=0.5, ge=0, le=1)
    """If a chain has coordinates for a smaller share of its sequence, a better one is sought."""
    alphafold: bool = False
    """Give AlphaFold DB models to the proteins that have no experimental structure."""
    labels: Labels = Labels()
    """Which GO annotations are labels."""

    @model_validator(mode="after")
    def _unwanted_sources_are_null(self) -> Self:
        """Whatever is left under `sources` may be fetched."""
        given = self.sources.model_dump()
        named = {key for key in self.sources.model_fields_set if given[key]}
        string_network = self.interactions.source == "string"
        required = {*_STRING} if string_network else set()
        required |= {"alphafold"} if self.alphafold else set()
        unwanted = set()
        if any(_is_local(given[key]) for key in named):
            unwanted |= {"publications", "obsolete_structures", "alphafold", *_STRING} - named
        # The default earlier release precedes the default annotations, and is about humans.
        if self.organism.taxon != _HUMAN or given["annotations"] != Sources().annotations:
            unwanted |= {"earlier_annotations"} - named
        if not self.evidence.publications:
            unwanted |= {"publications", "earlier_publications"}
        if not (self.evidence.string and given["string"]):
            unwanted |= {*_STRING}
        sources = self.sources.model_copy(update=dict.fromkeys(unwanted - required))
        required |= {*_STRING} if sources.string or sources.string_proteins else set()
        required |= {"publications"} if sources.earlier_publications else set()
        if lacking := sorted(key for key in required if not getattr(sources, key)):
            raise ValueError(f"the other keys need `sources.{lacking[0]}`, so name it")
        self.sources = sources
        return self
