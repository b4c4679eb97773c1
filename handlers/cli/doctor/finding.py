"""What a check found."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Finding:
    fact: str
    remedy: str | None = None
    """None when all is well."""
