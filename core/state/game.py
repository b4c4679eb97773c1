"""One game, from its lobby to its end."""

from enum import StrEnum

from pydantic import Field

from core.decks.pile import Pile
from core.model import CardId, Model, SeatId
from core.state.options import Options, Writing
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
    has_written: bool = False
    new_hand_in: int = 0
    """The round in which they took their one new hand."""
    silent_rounds: int = 0

    @property
    def present(self) -> bool:
        return self.status not in (Status.LEFT, Status.REPLACED)

    @property
    def ready(self) -> bool:
        """They will play in the next round."""
        return self.status in (Status.ACTIVE, Status.JOINING)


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
    written: int = 0
    """How many cards have been written. Their words are kept apart, so as not to weigh on every tap."""
    started: bool = False
    round: Round | None = None
    last: Reveal | None = None
    break_until: int | None = None
    """Set during the break after a reveal."""
    paused_at: int | None = None
    locked: bool = False
    """Nobody new can join."""
    ending: Ending | None = None
    winner: SeatId | None = None

    @property
    def in_lobby(self) -> bool:
        return not self.started and not self.ending

    @property
    def short_handed(self) -> bool:
        """Paused between rounds for lack of players."""
        return self.started and not self.ending and self.round is None and self.break_until is None

    @property
    def has_enough_players(self) -> bool:
        ready = [seat.id for seat in self.seats if seat.ready]
        return len(ready) >= MIN_SEATS and not all(map(is_stand_in, ready))

    @property
    def next_judge(self) -> SeatId | None:
        """Who judges the round after the last reveal, if there is to be one."""
        if self.round:
            return self.round.judge
        if self.ending or not self.has_enough_players:
            return None
        return next(seat.id for seat in self.following(self.last.judge if self.last else None) if seat.ready)

    @property
    def rounds_played(self) -> int:
        return self.last.number if self.last else 0

    def seat(self, seat_id: SeatId) -> Seat | None:
        return next((seat for seat in self.seats if seat.id == seat_id), None)

    def following(self, seat_id: SeatId | None) -> list[Seat]:
        """The seats round the table, starting after the given one."""
        start = next((index + 1 for index, seat in enumerate(self.seats) if seat.id == seat_id), 0)
        return self.seats[start:] + self.seats[:start]

    def is_present(self, seat_id: SeatId) -> bool:
        return any(seat.id == seat_id and seat.present for seat in self.seats)

    def is_active(self, seat_id: SeatId) -> bool:
        return any(seat.id == seat_id for seat in self.active())

    def active(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.status is Status.ACTIVE]

    def pickers(self) -> list[SeatId]:
        return [seat.id for seat in self.active() if self.round and seat.id != self.round.judge]

    def may_write(self, seat: Seat) -> bool:
        """Whether they have a written card left for this round."""
        allowed = self.options.written_cards
        return allowed is Writing.ROUND or (allowed is Writing.GAME and not seat.has_written)

    def can_tie(self) -> bool:
        """Whether this round's vote can tie, if everyone votes."""
        if self.round and isinstance(self.round.phase, Voting):
            return len(self.on_turn()) % 2 == 0
        return self.options.can_tie(len(self.active()) - 1)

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
