"""What a table agrees on before it starts."""

from enum import StrEnum
from typing import NamedTuple

from core.decks.catalogue import CUSTOM, DECKS, FRIENDS, SEATS, is_adult
from core.model import Model
from core.state.round import PhaseName

MIN_TARGET, MAX_TARGET = 3, 50

DEFAULT_DECKS = "classic", FRIENDS, CUSTOM
FAMILY_DECKS = "family", FRIENDS
"""Nobody has rated a group's own cards, so a family-only group has to turn those on."""


class HouseRule(StrEnum):
    ODDS_FOR_EVEN = "odds-for-even"
    SUPER_JUDGE = "super-judge"
    TWO_FOR_ONE = "two-for-one"
    LUCKY_DRAW = "lucky-draw"
    ONE_SHOT = "one-shot"
    DRINK_UP = "drink-up"


DRINKING_RULES = frozenset({HouseRule.ONE_SHOT, HouseRule.DRINK_UP})


class Pace(StrEnum):
    FAST = "fast"
    NORMAL = "normal"
    RELAXED = "relaxed"
    SLOW = "slow"
    UNTIMED = "untimed"


class Limits(NamedTuple):
    """Seconds to play or pick a card, and to vote."""

    card: int
    vote: int
    reminder: bool


LIMITS = {
    Pace.FAST: Limits(30, 45, reminder=False),
    Pace.NORMAL: Limits(90, 120, reminder=True),
    Pace.RELAXED: Limits(30 * 60, 30 * 60, reminder=True),
    Pace.SLOW: Limits(12 * 3600, 12 * 3600, reminder=True),
}


class Break(StrEnum):
    """The time to argue after a reveal."""

    OFF = "off"
    SHORT = "short"
    MINUTE = "minute"


class Writing(StrEnum):
    """How many cards each player may write."""

    NONE = "none"
    GAME = "game"
    ROUND = "round"


class Options(Model, frozen=True):
    target: int = 15
    pace: Pace = Pace.NORMAL
    decks: tuple[str, ...] = DEFAULT_DECKS
    rules: tuple[HouseRule, ...] = ()
    break_length: Break = Break.SHORT
    writing: Writing | None = None
    """None leaves it to the decks."""

    @property
    def cards_a_side(self) -> int:
        return 2 if HouseRule.TWO_FOR_ONE in self.rules else 1

    @property
    def seats(self) -> int:
        return max((DECKS[deck].seats for deck in self.decks if deck in DECKS), default=SEATS)

    @property
    def adult(self) -> bool:
        return any(map(is_adult, self.decks))

    @property
    def written_cards(self) -> Writing:
        return self.writing or (Writing.GAME if self.adult else Writing.NONE)

    @property
    def break_seconds(self) -> int:
        short = 10 if self.pace is Pace.FAST else 20
        return {Break.OFF: 0, Break.SHORT: short, Break.MINUTE: 60}[self.break_length]

    def can_tie(self, pickers: int) -> bool:
        """If everyone votes."""
        return pickers % 2 == 0 or HouseRule.ODDS_FOR_EVEN in self.rules

    def with_rule(self, rule: HouseRule, *, on: bool = True) -> "Options":
        rules = tuple(each for each in HouseRule if (on if each is rule else each in self.rules))
        return self.model_copy(update={"rules": rules})

    def seconds_for(self, phase: PhaseName) -> int | None:
        if (limits := LIMITS.get(self.pace)) is None:
            return None
        return limits.vote if phase == "v" else limits.card

    def for_family(self) -> "Options":
        """The same, less the 17+ decks and the drinking rules."""
        chosen = FAMILY_DECKS if self.decks == DEFAULT_DECKS else self.decks
        decks = ["family" if is_adult(deck) else deck for deck in chosen]
        rules = tuple(rule for rule in self.rules if rule not in DRINKING_RULES)
        return self.model_copy(update={"decks": tuple(dict.fromkeys(decks)), "rules": rules})
