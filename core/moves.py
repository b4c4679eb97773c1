"""Everything that can happen to a game. A turn names its round, so a stale one is refused."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from core.birthday import Birthday
from core.decks.pile import Pile
from core.model import SeatId
from core.state.options import Options
from core.state.round import PhaseName, Side


@dataclass
class Join:
    by: SeatId
    name: str


@dataclass
class AskForSeat:
    """From someone who cannot be sent turns yet. It is refused as a `Join` would be, and seats nobody."""

    by: SeatId


@dataclass
class StopWaiting:
    """They will not take the seat that they asked for. If they opened the lobby, it gets a new host."""

    seat: SeatId


@dataclass
class Rename:
    """The one move that a finished game takes."""

    seat: SeatId
    name: str


@dataclass
class Leave:
    by: SeatId


@dataclass
class ComeBack:
    by: SeatId


@dataclass
class AddStandIn:
    pass


@dataclass
class RemoveStandIn:
    pass


@dataclass
class Kick:
    seat: SeatId
    unseated: bool = False
    """They only asked for a seat, or have just left it to dodge this."""


@dataclass
class Configure:
    options: Options


@dataclass
class Start:
    by: SeatId
    pile: Pile
    birthdays: Mapping[SeatId, Birthday] = field(default_factory=dict)


@dataclass
class Pick:
    """Play A, hand in or pick B: the card at `slot` of the hand or the candidates, from 0."""

    by: SeatId
    round: int
    phase: PhaseName
    slot: int
    from_new_hand: bool = False
    """Whether they were looking at a hand that they took in this round."""


@dataclass
class HandInWritten:
    """It gets the game's next written id."""

    by: SeatId
    round: int


@dataclass
class NewHand:
    by: SeatId
    round: int
    phase: PhaseName


@dataclass
class PickTopOfDeck:
    """Makes the judge's `nth` A card, from 0, come from the deck."""

    by: SeatId
    round: int
    nth: int = 0


@dataclass
class TakeBack:
    by: SeatId
    round: int
    phase: PhaseName


@dataclass
class CastVote:
    by: SeatId
    round: int
    side: Side
    doubled: bool = False


@dataclass
class Ask:
    by: SeatId
    round: int
    text: str


@dataclass
class AnswerQuestion:
    by: SeatId
    round: int
    question: int
    text: str


@dataclass
class Skip:
    round: int
    phase: PhaseName


@dataclass
class EndBreak:
    by: SeatId
    round: int
    """The one that was just revealed."""


@dataclass
class Lock:
    locked: bool


@dataclass
class StopWriting:
    pass


@dataclass
class Pause:
    pass


@dataclass
class Resume:
    by: SeatId | None
    """None for an admin, who needs no seat."""


@dataclass
class End:
    pass


@dataclass
class TimePassed:
    pass


@dataclass
class Unreachable:
    """They blocked the bot or deleted their account."""

    seat: SeatId


@dataclass
class TurnDelayed:
    """This phase's turn was kept from a player until the given time."""

    round: int
    phase: PhaseName
    until: float
    unsent: bool = False
    """The bot had yet to try. Otherwise it was Telegram that failed."""


Turn = Pick | PickTopOfDeck | HandInWritten | NewHand | TakeBack | CastVote | Ask | AnswerQuestion
Seating = Join | AskForSeat | StopWaiting | Leave | ComeBack | AddStandIn | RemoveStandIn | Kick | Unreachable
Control = Configure | Start | EndBreak | Lock | StopWriting | Pause | Resume | End | TurnDelayed | Rename
Move = Turn | Seating | Control | Skip | TimePassed

Unattended = TimePassed | TurnDelayed | Unreachable | StopWaiting | Rename
"""They do not show that anyone is still playing, so they do not put off closing an idle game."""
