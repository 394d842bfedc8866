"""Which protocols and approaches can run on a dataset, and why not."""

from collections.abc import Collection

from nonet.approaches.catalog import APPROACHES
from nonet.dataset.contents import PLANTED_CLASSES, SUPPLIED_BY
from nonet.evaluation.protocols import PROTOCOLS


def protocol_obstacle(protocol: str, has: Collection[str]) -> str | None:
    if PLANTED_CLASSES in has and protocol != "paper":
        return f"Synthetic datasets have only the protocol `paper`, not `{protocol}`."
    return _lacking(f"The protocol `{protocol}`", PROTOCOLS[protocol].requires, has)


def approach_obstacle(approach: str, protocol: str, has: Collection[str]) -> str | None:
    entry = APPROACHES[approach]
    if lacking := _lacking(f"The approach `{approach}`", entry.requires, has):
        return lacking
    if entry.hindsight and not PROTOCOLS[protocol].forecast:
        return (
            f"The approach `{approach}` runs only under `temporal`: elsewhere the paper that gave "
            "a test label is among its inputs."
        )
    return None


def default_approaches(protocol: str, has: Collection[str], deep: bool) -> list[str]:
    return [
        name
        for name, entry in APPROACHES.items()
        if entry.is_default(has) and (deep or entry.family != "deep")
        if not approach_obstacle(name, protocol, has)
    ]


def _lacking(who: str, requires: Collection[str], has: Collection[str]) -> str | None:
    for content in requires:
        if content not in has:
            return f"{who} needs {content} ({SUPPLIED_BY[content]})."
    return None
