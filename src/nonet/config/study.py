"""A study's whole config: a user's keys laid over the defaults, and checked."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import BaseModel, Field, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails

from nonet.approaches.catalog import APPROACHES
from nonet.config.alignment import AlignmentKeys
from nonet.config.data import DataKeys
from nonet.config.evaluation import EvaluationKeys
from nonet.config.evidence import EvidenceKeys
from nonet.config.fusion import FusionKeys
from nonet.config.language_model import LanguageModelKeys
from nonet.config.neural import NeuralKeys
from nonet.config.section import Section, UserPath
from nonet.config.structures import StructureKeys
from nonet.config.synthetic import SyntheticKeys
from nonet.errors import InputError

Study = Literal["biological", "synthetic", "alignment", "own"]
Protocol = Literal["paper", "strict", "strict_grouped", "temporal"]


class StudyKeys(Section):
    name: str = Field(default="human", pattern=r"^\w[\w.-]{0,99}$")
    """Required. The study's folder under results/: letters, digits, and _ . - after the first."""
    seed: int = Field(default=0, ge=0)
    """All randomness comes from this."""
    studies: list[Study] = Field(default=["biological"], min_length=1)
    """What runs: biological, synthetic, alignment, own."""
    approaches: list[str] | None = Field(default=None, min_length=1)
    """The approaches to compare. null: the paper's, baselines and fusion, where they apply."""
    protocols: list[Protocol] | None = Field(default=None, min_length=1)
    """How they are tested. null: paper, strict, strict_grouped and temporal, where they apply."""
    deep_protocols: list[Protocol] = Field(default=["paper"])
    """Those of the protocols under which the slow deep approaches run too."""

    @field_validator("studies", "approaches", "protocols", "deep_protocols", mode="before")
    @classmethod
    def _as_unique_list(cls, value: Any) -> Any:
        names = [value] if isinstance(value, str) else value
        if isinstance(names, list) and all(isinstance(name, str) for name in names):
            return list(dict.fromkeys(name.lower() for name in names))
        return value

    @field_validator("approaches")
    @classmethod
    def _known_approaches(cls, names: list[str] | None) -> list[str] | None:
        for name in names or ():
            if name not in APPROACHES:
                raise ValueError(f"`{name}` is none of {', '.join(APPROACHES)}")
        return names


# Pydantic lists the keys of the last base first.
class Config(
    AlignmentKeys,
    SyntheticKeys,
    FusionKeys,
    NeuralKeys,
    EvaluationKeys,
    LanguageModelKeys,
    StructureKeys,
    EvidenceKeys,
    DataKeys,
    StudyKeys,
):
    """The config of a nonet study."""

    @model_validator(mode="after")
    def _files_fit_studies(self) -> Self:
        if "own" in self.studies and not (self.own.edges and self.own.labels):
            raise ValueError("the study `own` needs the files `own.edges` and `own.labels`")
        # Otherwise the files would be ignored, and the default study would start downloading.
        for study, files in (("own", self.own.edges), ("alignment", self.alignment.pairs)):
            if files and "studies" not in self.model_fields_set:
                raise ValueError(f"`{study}` names files, so add `studies: [{study}]`")
        return self


def load_config(keys: Mapping[str, Any]) -> dict[str, Any]:
    """Return every key in plain values: those given, over the defaults."""
    try:
        return Config.model_validate(keys).model_dump(mode="json")
    except ValidationError as error:
        causes = dict.fromkeys(_explain(details) for details in error.errors())
        raise InputError("The config is not valid:\n  " + "\n  ".join(causes)) from None


def check_files(files: Iterable[str | Path], keys: Mapping[str, Any]) -> None:
    """Refuse config files that repeat a key, or whose `keys` together name no study."""
    for file in files:
        _refuse_repeats(yaml.compose(Path(file).read_text(encoding="utf-8").expandtabs(1)), file)
    if "name" not in keys:
        raise InputError(
            "The config needs a `name`, such as `name: mine`. Results go to results/<name>/."
        )


def user_files(config: Mapping[str, Any]) -> dict[str, str]:
    """The files and folders that a loaded config's studies read, by key, but for `sources`."""
    unused = {"own", "alignment"} - set(config["studies"])
    return {
        ".".join(key): str(path)
        for key, path in _paths(Config.model_validate(config))
        if path and key[0] not in unused
    }


def _paths(value: Any, key: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(value, UserPath):
        yield key, value
    elif isinstance(value, BaseModel | dict | list):
        for name, item in enumerate(value) if isinstance(value, list) else dict(value).items():
            yield from _paths(item, (*key, str(name)))


def _refuse_repeats(node: yaml.Node | None, file: str | Path) -> None:
    """A YAML reader would silently keep the last."""
    if isinstance(node, yaml.MappingNode):
        lines: dict[str, int] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if key.value in lines:
                raise InputError(
                    f"{file}, line {line}: `{key.value}` is already set in line "
                    f"{lines[key.value]}. Merge the two."
                )
            lines[key.value] = line
            _refuse_repeats(value, file)


def _explain(error: ErrorDetails) -> str:
    *section, key = (str(part) for part in error["loc"] or ("",))
    place = ".".join((*section, key))
    if error["type"] == "extra_forbidden":
        siblings: Any = Config().model_dump()
        for name in section:
            siblings = siblings.get(name) if isinstance(siblings, dict) else None
        close = get_close_matches(key.lower(), siblings if isinstance(siblings, dict) else (), 1)
        return f"`{place}` is not a key." + (f" Did you mean `{close[0]}`?" if close else "")
    cause = error["msg"].removeprefix("Value error, ").rstrip(".")
    if error["type"] == "string_type" and isinstance(error["input"], int | float):
        cause += "; put it in quotes"
    if error["type"] not in ("value_error", "missing"):
        cause += f" (found {error['input']!r})"
    return f"`{place}`: {cause}." if place else f"{cause}."
