"""All that is computed from a dataset without its labels."""

from collections.abc import Mapping
from typing import Any

# A section of the config, as plain values.
Settings = Mapping[str, Any]
