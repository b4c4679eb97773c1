"""What the picture is told of a player. Importing this does not load Pillow."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Racer:
    name: str
    totals: Sequence[int]
    """The score after each round, from 0 before round one."""
    won: bool = False
    robot: bool = False
    left: bool = False
