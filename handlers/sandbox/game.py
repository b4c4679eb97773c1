"""How the game stands, read from the lobby, the board and the last reveal.

The bot keeps those true. A reply that has one of their buttons may be long out of date, and a tap may
have been refused, so neither is taken as evidence.
"""

import re
from dataclasses import dataclass

from core.state.game import MIN_SEATS
from handlers.sandbox.verbs import NEXT_ROUND, Found, button_of, names_a_game, newest, verbs_of
from infra.simulator.world.chats import Chat
from infra.simulator.world.messages import Message
from infra.simulator.world.users import User

LOBBY = {"join", "start"}
BOARD = {"join", "menu"}
ENDINGS = {"new", "rematch"}


@dataclass(frozen=True, slots=True)
class Lobby:
    message: Message
    join: Found
    start: Found
    taken: int
    seats: int

    @property
    def full(self) -> bool:
        return self.taken >= self.seats

    @property
    def short(self) -> bool:
        return self.taken < MIN_SEATS

    def lists(self, user: User) -> bool:
        """They have a seat, or will once they press START."""
        return bool(re.search(rf"\b{re.escape(user.name)}\b", self.message.text))


def lobby_in(group: Chat) -> Lobby | None:
    if not (message := _live(group, LOBBY)):
        return None
    join, start = button_of(message, "join"), button_of(message, "start")
    count = re.search(r"(\d+)\s*/\s*(\d+)", message.text)  # As in "Players 4/16", in any language.
    return Lobby(message, join, start, int(count[1]), int(count[2])) if join and start and count else None


def board_in(group: Chat) -> Message | None:
    """The round's board, or the notice that takes its place while the game is short of players."""
    return _live(group, BOARD)


def break_in(group: Chat) -> Found | None:
    """The reveal's Next round, during the break. It may keep the button for a moment under the next board."""
    return None if board_in(group) else newest(group, NEXT_ROUND)


def lacks_people(board: Message) -> bool:
    """Only the notice that asks for a person has nothing but Join and Menu."""
    return len(board.buttons) == len(BOARD)


def is_on(group: Chat) -> bool:
    """Also in the moment between one board going and the next arriving."""
    if _live(group, LOBBY) or board_in(group) or break_in(group):
        return True
    for message in reversed(group.history):
        as_sent = verbs_of(message.versions[0])
        if as_sent >= LOBBY or as_sent >= BOARD:
            return True
        # The bot's greeting has New game too, and may arrive after the first lobby.
        if (ending := button_of(message, *ENDINGS)) and names_a_game(ending.data):
            return False
    return False


def awaits(group: Chat, user: User) -> bool:
    """The board mentions those whom it waits for."""
    board = board_in(group)
    return board is not None and any(entity.user == user.id for entity in board.entities)


def resume_button(group: Chat) -> Found | None:
    """The way on, if the game is paused. Once the board has had its say, it outranks a notice."""
    if not (board := board_in(group)):
        return newest(group, "resume") if break_in(group) else None
    if any("resume" in verbs_of(version) for version in board.versions):
        return button_of(board, "resume")
    notice = newest(group, "resume")
    return notice if notice and notice.message.id > board.id else None


def _live(group: Chat, verbs: set[str]) -> Message | None:
    live = (message for message in reversed(group.history) if message.keyboard and not message.deleted)
    return next((message for message in live if verbs <= verbs_of(message.content)), None)
