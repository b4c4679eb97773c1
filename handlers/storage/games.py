"""What a game has finished with. It is kept apart, so that an ordinary tap neither reads nor writes it."""

from typing import Literal

from core.state.game import Game
from core.state.reveal import Reveal
from handlers.storage.record import WITH_ITS_GAME, Lifetime, Record, Since


class FinishedRound(Record):
    KEY = "game#{}#round#{:05}"
    LIFETIME = WITH_ITS_GAME

    reveal: Reveal


class FinishedGame(Record):
    KEY = "end#{}"
    LIFETIME = Lifetime(WITH_ITS_GAME.seconds, Since.CREATED)
    format: Literal[2] = 2

    game: Game
