"""One game, from its lobby to its end."""

from enum import StrEnum

from pydantic import Field

from core.decks.pile import Pile
from core.model import CardId, Model, SeatId
from core.state.options import Options
from core.state.reveal import Reveal
from core.state.round import HandingIn, Round, Voting

MIN_SEATS = 3
HAND = 6
SPARE_CARDS = 4
"""Enough for both sides of a Two-for-One round to come from the deck."""


def cards_needed(seats: int) -> int:
    return HAND * seats + SPARE_CARDS


def is_stand_in(seat: SeatId) -> bool:
    return seat < 0


class Status(StrEnum):
    ACTIVE = "active"
    JOINING = "joining"
    """Plays from the next round."""
    AWAY = "away"
    LEFT = "left"
    """Keeps the hand until a newcomer needs the seat."""
    REPLACED = "replaced"
    """Has no hand and takes up no room, but keeps the score."""


class Seat(Model):
    id: SeatId
    name: str
    status: Status = Status.ACTIVE
    since: int = 0
    """When they went away or left."""
    hand: list[CardId] = Field(default_factory=list)
    score: int = 0
    doubledown: bool = True
    silent_rounds: int = 0

    @property
    def present(self) -> bool:
        return self.status not in (Status.LEFT, Status.REPLACED)


class Ending(StrEnum):
    WON = "won"
    STOPPED = "stopped"
    IDLE = "idle"


class Game(Model, defer_build=False):  # Built first, so that the records that hold a game reuse it.
    id: str
    seed: str
    options: Options
    host: SeatId | None
    touched: int
    """When a person last made a move, or the game paused or ended."""
    seats: list[Seat] = Field(default_factory=list)
    kicked: list[SeatId] = Field(default_factory=list)
    pile: Pile = Field(default_factory=Pile)
    started: bool = False
    round: Round | None = None
    last: Reveal | None = None
    paused_at: int | None = None
    ending: Ending | None = None
    winner: SeatId | None = None

    @property
    def in_lobby(self) -> bool:
        return not self.started and not self.ending

    @property
    def short_handed(self) -> bool:
        """Paused between rounds for lack of players."""
        return self.started and not self.ending and self.round is None

    @property
    def rounds_played(self) -> int:
        return self.last.number if self.last else 0

    def seat(self, seat_id: SeatId) -> Seat | None:
        return next((seat for seat in self.seats if seat.id == seat_id), None)

    def is_present(self, seat_id: SeatId) -> bool:
        return any(seat.id == seat_id and seat.present for seat in self.seats)

    def is_active(self, seat_id: SeatId) -> bool:
        return any(seat.id == seat_id for seat in self.active())

    def active(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.status is Status.ACTIVE]

    def pickers(self) -> list[SeatId]:
        return [seat.id for seat in self.active() if self.round and seat.id != self.round.judge]

    def on_turn(self) -> list[SeatId]:
        """Everyone who has a turn in this phase, played or not."""
        if self.round is None:
            return []
        phase = self.round.phase
        judge = [seat.id for seat in self.active() if seat.id == self.round.judge]
        if isinstance(phase, Voting):
            return self.pickers() + (judge if phase.judge_votes else [])
        return self.pickers() if isinstance(phase, HandingIn) else judge

    def picks(self, seat: SeatId) -> list[CardId]:
        """The cards that a seat has picked in this phase."""
        if self.round is None or isinstance(phase := self.round.phase, Voting):
            return []
        if isinstance(phase, HandingIn):
            return phase.picks.get(seat, [])
        return phase.picks if seat == self.round.judge else []

    def awaited(self) -> list[SeatId]:
        if self.round and isinstance(self.round.phase, Voting):
            return [seat for seat in self.on_turn() if seat not in self.round.phase.votes]
        return [seat for seat in self.on_turn() if len(self.picks(seat)) < self.options.cards_a_side]
