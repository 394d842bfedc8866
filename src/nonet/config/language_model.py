"""Config keys: the protein language model."""

from pathlib import Path

from pydantic import Field, field_validator

from nonet.config.section import Section, UserPath


def is_folder(name: str) -> bool:
    """Whether `name` is meant as a path. A name on the model hub looks like `owner/model`."""
    return name.startswith((".", "/", "~")) or name.count("/") != 1 or Path(name).is_dir()


class LanguageModelKeys(Section):
    language_model: str | None = Field(default=None, min_length=1)
    """An ESM-2 model, by its Hugging Face name or its folder. Needs the extra language-model."""
    language_model_jobs: int = Field(default=16, ge=1, le=1000)
    """How many jobs share the embedding of the sequences. With one GPU, 1 is quickest."""

    @field_validator("language_model")
    @classmethod
    def _mark_folder(cls, name: str | None) -> str | None:
        if not name or name.casefold() in ("null", "none"):  # `--config` passes these as text.
            return None
        return UserPath(Path(name).expanduser()) if is_folder(name) else name
