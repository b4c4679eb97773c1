"""Why a move is not allowed. The words that players read are elsewhere."""

from enum import Enum, auto


class Reason(Enum):
    GAME_OVER = auto()
    NOT_STARTED = auto()
    ALREADY_STARTED = auto()
    ROUND_OVER = auto()
    TURN_OVER = auto()
    BREAK_OVER = auto()
    NOT_YOUR_BREAK = auto()
    PAUSED = auto()
    NOT_PLAYING = auto()
    NOT_YOUR_TURN = auto()
    NO_SUCH_CARD = auto()
    CARD_IS_FINAL = auto()
    NO_WRITING = auto()
    WRITING_USED = auto()
    NEW_HAND_USED = auto()
    NEW_HAND_TOO_LATE = auto()
    DECK_TOO_SMALL = auto()
    OLD_HAND = auto()
    NO_DOUBLEDOWN = auto()
    JUDGE_CANNOT_DOUBLE = auto()
    KICKED = auto()
    TABLE_FULL = auto()
    TABLE_LOCKED = auto()
    TOO_MANY_PLAYERS = auto()
    TOO_FEW_PLAYERS = auto()
    TOO_FEW_CARDS = auto()
    NO_STAND_IN = auto()
    NO_SUCH_PLAYER = auto()
    NOT_VOTING = auto()
    ONLY_PICKERS_ASK = auto()
    JUDGE_GONE = auto()
    ONLY_JUDGE_ANSWERS = auto()
    YOUR_QUESTIONS_USED = auto()
    ALL_QUESTIONS_USED = auto()
    NO_OPEN_QUESTION = auto()
    TOO_LONG = auto()
    UNKNOWN_BUTTON = auto()


class RulesRefusal(Exception):
    """The game's rules do not allow the move."""

    def __init__(self, reason: Reason, **numbers: int) -> None:
        super().__init__(reason.name)
        self.reason = reason
        self.numbers = numbers
