"""A player's own moves in a round. Making one twice changes nothing more."""

from typing import assert_never

from core import moves
from core.decks.ids import FIRST_WRITTEN, is_written
from core.model import CardId, SeatId
from core.play import clock, dealing
from core.play.seating import present_seat
from core.refusals import Reason, RulesRefusal
from core.state.game import HAND, Game, is_stand_in
from core.state.options import Writing
from core.state.round import TOP_OF_DECK, HandingIn, PhaseName, PickingB, Question, Round, Vote, Voting

QUESTIONS_EACH = 2
QUESTIONS_A_ROUND = 6
MAX_QUESTION_LENGTH = 200


def take_turn(game: Game, move: moves.Turn, now: float) -> None:
    match move:
        case moves.Pick():
            _pick(game, move)
        case moves.PickTopOfDeck():
            _own_turn(game, move.by, move.round, "a")
            if move.nth > len(game.picks(move.by)):
                raise RulesRefusal(Reason.TURN_OVER)  # The first card has been taken back since.
            if game.picks(move.by)[move.nth : move.nth + 1] != [TOP_OF_DECK]:
                _add_pick(game, move.by, TOP_OF_DECK)
        case moves.HandInWritten():
            _hand_in_written(game, move)
        case moves.NewHand():
            _new_hand(game, move)
        case moves.TakeBack():
            _own_turn(game, move.by, move.round, move.phase)
            _unfinished_picks(game, move.by).clear()
        case moves.CastVote():
            _vote(game, move)
        case moves.Ask():
            _ask(game, move, now)
        case moves.AnswerQuestion():
            _answer(game, move)
        case _:
            assert_never(move)


def current_round(game: Game, number: int, phase: PhaseName | None = None) -> Round:
    if not game.started:
        raise RulesRefusal(Reason.NOT_STARTED)
    if game.round is None or game.round.number != number:
        raise RulesRefusal(Reason.ROUND_OVER)
    if phase and game.round.phase.name != phase:
        raise RulesRefusal(Reason.TURN_OVER)
    return game.round


def may_ask(game: Game, by: SeatId, number: int) -> Voting:
    phase = _voting(game, number)
    present_seat(game, by)
    if by not in game.pickers():
        raise RulesRefusal(Reason.ONLY_PICKERS_ASK)
    if not game.is_active(current_round(game, number).judge):
        raise RulesRefusal(Reason.JUDGE_GONE)
    if sum(question.asker == by for question in phase.questions) >= QUESTIONS_EACH:
        raise RulesRefusal(Reason.YOUR_QUESTIONS_USED, limit=QUESTIONS_EACH)
    if len(phase.questions) >= QUESTIONS_A_ROUND:
        raise RulesRefusal(Reason.ALL_QUESTIONS_USED, limit=QUESTIONS_A_ROUND)
    return phase


def may_write(game: Game, by: SeatId, number: int) -> None:
    current_round(game, number, "h")
    seat = present_seat(game, by)
    if by not in game.on_turn():
        raise RulesRefusal(Reason.NOT_YOUR_TURN)
    picks = _unfinished_picks(game, by)
    if game.options.written_cards is Writing.NONE:
        raise RulesRefusal(Reason.NO_WRITING)
    if not game.may_write(seat) or any(map(is_written, picks)):
        raise RulesRefusal(Reason.WRITING_USED)


def open_questions(game: Game, by: SeatId, number: int) -> list[int]:
    """The questions that wait for this judge, oldest first."""
    phase = _voting(game, number)
    present_seat(game, by)
    if by != current_round(game, number).judge:
        raise RulesRefusal(Reason.ONLY_JUDGE_ANSWERS)
    waiting = [index for index, question in enumerate(phase.questions) if not question.answered]
    if not waiting:
        raise RulesRefusal(Reason.NO_OPEN_QUESTION)
    return waiting


def _own_turn(game: Game, by: SeatId, number: int, phase: PhaseName) -> Round:
    current = current_round(game, number, phase)
    present_seat(game, by)
    if by not in game.on_turn():
        raise RulesRefusal(Reason.NOT_YOUR_TURN)
    _note_sign_of_life(current, by)
    return current


def _note_sign_of_life(current: Round, by: SeatId) -> None:
    if by not in current.played:
        current.played.append(by)


def _pick(game: Game, move: moves.Pick) -> None:
    phase = _own_turn(game, move.by, move.round, move.phase).phase
    if isinstance(phase, PickingB):
        choices = [candidate.card for candidate in phase.candidates]
    else:
        seat = present_seat(game, move.by)
        if move.from_new_hand != (seat.new_hand_in == move.round):
            raise RulesRefusal(Reason.OLD_HAND)
        choices = seat.hand
    if isinstance(phase, Voting) or not 0 <= move.slot < len(choices):
        raise RulesRefusal(Reason.NO_SUCH_CARD)
    if choices[move.slot] not in game.picks(move.by):
        _add_pick(game, move.by, choices[move.slot])


def _hand_in_written(game: Game, move: moves.HandInWritten) -> None:
    may_write(game, move.by, move.round)
    _own_turn(game, move.by, move.round, "h")
    _add_pick(game, move.by, dealing.with_a_name(game, FIRST_WRITTEN + game.written))
    game.written += 1


def _new_hand(game: Game, move: moves.NewHand) -> None:
    _own_turn(game, move.by, move.round, move.phase)
    seat = present_seat(game, move.by)
    if seat.new_hand_in:
        raise RulesRefusal(Reason.NEW_HAND_USED)
    if move.phase not in ("a", "h") or game.picks(move.by):
        raise RulesRefusal(Reason.NEW_HAND_TOO_LATE)
    if game.pile.spare < HAND:
        raise RulesRefusal(Reason.DECK_TOO_SMALL)
    # Drawn first, so that a reshuffle cannot give the same cards back.
    old, seat.hand, seat.new_hand_in = seat.hand, dealing.draw(game, HAND), move.round
    game.pile.discard(old)


def _add_pick(game: Game, by: SeatId, card: CardId) -> None:
    if game.round and isinstance(game.round.phase, HandingIn):
        game.round.phase.picks.setdefault(by, [])
    _unfinished_picks(game, by).append(card)


def _unfinished_picks(game: Game, by: SeatId) -> list[CardId]:
    if len(picks := game.picks(by)) >= game.options.cards_a_side:
        raise RulesRefusal(Reason.CARD_IS_FINAL)
    return picks


def _voting(game: Game, number: int) -> Voting:
    phase = current_round(game, number).phase
    if not isinstance(phase, Voting):
        raise RulesRefusal(Reason.NOT_VOTING)
    return phase


def _vote(game: Game, move: moves.CastVote) -> None:
    phase = _voting(game, move.round)
    current = _own_turn(game, move.by, move.round, "v")
    if move.doubled and move.by == current.judge:
        raise RulesRefusal(Reason.JUDGE_CANNOT_DOUBLE)
    if move.doubled and not present_seat(game, move.by).doubledown:
        raise RulesRefusal(Reason.NO_DOUBLEDOWN)
    phase.votes[move.by] = Vote(side=move.side, doubled=move.doubled)


def _ask(game: Game, move: moves.Ask, now: float) -> None:
    phase = may_ask(game, move.by, move.round)
    _check_length(move.text)
    if not phase.questions:
        clock.restart(game, now)
    current = current_round(game, move.round)
    phase.questions.append(Question(asker=move.by, answered=is_stand_in(current.judge)))
    _note_sign_of_life(current, move.by)


def _answer(game: Game, move: moves.AnswerQuestion) -> None:
    if move.question not in open_questions(game, move.by, move.round):
        raise RulesRefusal(Reason.NO_OPEN_QUESTION)
    _check_length(move.text)
    _voting(game, move.round).questions[move.question].answered = True
    _note_sign_of_life(current_round(game, move.round), move.by)


def _check_length(text: str) -> None:
    if len(text) > MAX_QUESTION_LENGTH:
        raise RulesRefusal(Reason.TOO_LONG, length=len(text), limit=MAX_QUESTION_LENGTH)
