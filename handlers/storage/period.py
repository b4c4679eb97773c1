"""The part of a game for which a question or a menu makes sense."""

from typing import NamedTuple

WHOLE_GAME = ""


class Period(NamedTuple):
    group: int
    game: str
    step: str = WHOLE_GAME
    """Otherwise one of `Match.step`."""
