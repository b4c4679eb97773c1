"""Why a move was refused, in words that fit the answer to a tap."""

from core.refusals import Reason, RulesRefusal
from handlers.views.words import Words, later

REASONS = {
    Reason.GAME_OVER: later("That game is over. /newgame opens another."),
    Reason.NOT_STARTED: later("The game has not started yet. Tap ▶️ Start in the lobby."),
    Reason.ALREADY_STARTED: later("The game has already started. Its board is further down."),
    Reason.ROUND_OVER: later("That round is over. Scroll down to the latest message."),
    Reason.TURN_OVER: later("That turn is over. Scroll down to the latest message."),
    Reason.BREAK_OVER: later("That break is over. Scroll down to the latest message."),
    Reason.NOT_YOUR_BREAK: later(
        "Only the host or the next judge can cut the break short. It ends by itself."
    ),
    Reason.PAUSED: later("The game is paused. Resume starts the next round."),
    Reason.NOT_PLAYING: later("You are not in this game. Tap Join first."),
    Reason.NOT_YOUR_TURN: later("It is not your turn. The board shows who is playing."),
    Reason.NO_SUCH_CARD: later("There is no such card. Tap one of the numbers."),
    Reason.CARD_IS_FINAL: later("You have already played, and a card handed in is final."),
    Reason.NO_WRITING: later("Written cards are off in this game. Hand in one from your hand."),
    Reason.WRITING_USED: later("You have already written your card. Hand in one from your hand."),
    Reason.NEW_HAND_USED: later("You have had your new hand for this game. Play one of these."),
    Reason.NEW_HAND_TOO_LATE: later(
        "A new hand comes before you play. Take your card back, or wait for the next round."
    ),
    Reason.DECK_TOO_SMALL: later("The deck is too small to deal six more. Play one of these."),
    Reason.OLD_HAND: later("That was your old hand. Tap a card in the new one, or send /hand to see it."),
    Reason.NO_DOUBLEDOWN: later("Your Doubledown is gone for this game. Tap plain A or B."),
    Reason.JUDGE_CANNOT_DOUBLE: later("The judge has no Doubledown. Tap plain A or B."),
    Reason.KICKED: later("You were removed from this game. You can join the next one."),
    Reason.TABLE_FULL: later(
        "The table is full: it seats {seats}. You can vote with the audience, or send /nextgame."
    ),
    Reason.TABLE_LOCKED: later("The table is locked. Ask the host to unlock it, or send /nextgame."),
    Reason.TOO_MANY_PLAYERS: later(
        "Those decks seat {seats}, and {players} have joined. Someone has to leave first."
    ),
    Reason.TOO_FEW_PLAYERS: later("The game needs at least {needed} players. A stand-in can fill a seat."),
    Reason.TOO_FEW_CARDS: later(
        "Too few cards: {seats} players need {needed}, and this game has {cards}. Mix in a deck."
    ),
    Reason.NO_STAND_IN: later("There is no stand-in to remove."),
    Reason.NO_SUCH_PLAYER: later("They are not in this game. /kick by itself lists who is."),
    Reason.NOT_VOTING: later("That has to wait for the vote."),
    Reason.ONLY_PICKERS_ASK: later("Only this round's voters can ask the judge."),
    Reason.JUDGE_GONE: later("The judge is no longer here to answer. Go ahead and vote."),
    Reason.ONLY_JUDGE_ANSWERS: later("Only the judge can answer. You can /ask."),
    Reason.YOUR_QUESTIONS_USED: later("You have asked your {limit} questions for this round. Time to vote!"),
    Reason.ALL_QUESTIONS_USED: later(
        "The judge takes {limit} questions a round, and they are all asked. Time to vote!"
    ),
    Reason.NO_OPEN_QUESTION: later("No such question is waiting for an answer."),
    Reason.TOO_LONG: later("That is {length} characters, and the limit is {limit}. Please shorten it."),
    Reason.UNKNOWN_BUTTON: later("That button no longer works. /help lists what you can do."),
}


def explain(_: Words, refusal: RulesRefusal) -> str:
    return _(REASONS[refusal.reason], **refusal.numbers)
