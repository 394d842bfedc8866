"""Wording that messages, commands and pages share."""


def counted(count: int, noun: str) -> str:
    """Return `1 term` or `1,200 terms`."""
    return f"{count:,} {noun if count == 1 else noun + ('es' if noun.endswith('ch') else 's')}"
