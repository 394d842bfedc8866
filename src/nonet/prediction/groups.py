"""The user's choice among the groups of sources."""

from collections.abc import Iterable

from nonet.errors import InputError
from nonet.graph.evidence import GROUPS

Choice = str | Iterable[str] | None


def chosen_groups(evidence: Choice, available: Iterable[str]) -> set[str]:
    """Return the `available` groups that `evidence` names, in a list or joined by commas."""
    present = set(available)
    if evidence is None:
        return present
    names = evidence.split(",") if isinstance(evidence, str) else evidence
    wanted = {name.strip().casefold() for name in names} - {""}
    offered = ", ".join(group for group in GROUPS if group in present)
    if unknown := sorted(wanted - set(GROUPS)):
        raise InputError(f"`{unknown[0]}` is not a kind of evidence. Choose among {offered}.")
    if not wanted & present:
        raise InputError(f"none of that evidence is available here. Choose among {offered}.")
    return wanted & present
