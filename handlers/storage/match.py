"""A match: one game, with what the chats need to know of it and the rules do not."""

from pydantic import Field

from core.model import CardId, Model
from core.state.game import Game


class Player(Model):
    language: str
    reachable: bool = True
    copies: int = 0
    """How often they asked to be sent their turn again."""
    last_tap: int = 0
    """The update that last changed their turn."""
    forgotten: bool = False


class Match(Model):
    game: Game
    topic: int | None = None
    players: dict[int, Player] = Field(default_factory=dict)
    """Every person who has had a seat."""
    waiting: dict[int, str] = Field(default_factory=dict)
    """The names of those who asked for a seat and have yet to press START."""
    warned_of: list[int] = Field(default_factory=list)
    """Those whom Start has already asked about leaving behind."""
    board_copies: int = 0
    """How often someone asked to see the lobby or the board again."""
    tastes: dict[CardId, float] | None = None
    """What the group's votes have added to this game's ratings. It is copied here once a stand-in plays."""
