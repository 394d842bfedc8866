"""Commented configs and the JSON schema, from the config models. `make config` runs this."""

import json
import sys
import textwrap
from collections.abc import Container, Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from nonet.config.study import Config, load_config

_HEAD = """\
# A list of every key, at its default, for looking things up. nonet never reads this file.
# `nonet init` writes a config of your own, which needs only `name` and the keys that differ.
# Generated from src/nonet/config/ by `make config`.
"""
_STARTER_HEAD = """\
# A key that is commented out is shown at its default. `nonet init --list` prints every key.
"""
_MOST_USED = ("name", "seed", "studies", "approaches", "protocols")


def reference_files() -> dict[str, str]:
    return {
        "reference.yaml": _HEAD + "\n".join(_commented(Config(), "")) + "\n",
        "schema.json": json.dumps(Config.model_json_schema(), indent=1, ensure_ascii=False) + "\n",
    }


def starter(keys: dict[str, Any]) -> str:
    """Return a config that sets `keys`, and shows the most used others, commented out."""
    shown = {*keys, *_MOST_USED}
    lines = _commented(Config.model_validate(load_config(keys)), "", shown, keys)
    return _STARTER_HEAD + "\n".join(lines) + "\n"


def _commented(
    section: BaseModel,
    indent: str,
    shown: Container[str] | None = None,
    active: Mapping[str, Any] | None = None,
) -> Iterator[str]:
    """List the `shown` keys under their descriptions, commenting out those not `active`."""
    plain = section.model_dump(mode="json")
    for key, field in type(section).model_fields.items():
        if shown is not None and key not in shown:
            continue
        if not indent:
            yield ""
        comment = f"{indent}# "
        text = " ".join((field.description or "").split())
        yield from textwrap.wrap(text, 100, initial_indent=comment, subsequent_indent=comment)
        start = indent if active is None or key in active else comment
        if isinstance(value := getattr(section, key), BaseModel) and start == indent:
            yield f"{start}{key}:"
            yield from _commented(value, indent + "  ", None, active and active[key])
        else:
            inline = yaml.safe_dump(
                [plain[key]], default_flow_style=True, sort_keys=False, width=999
            )
            yield f"{start}{key}: {inline.strip()[1:-1]}"


if __name__ == "__main__":
    for name, text in reference_files().items():
        Path(sys.argv[1], name).write_text(text, encoding="utf-8")
