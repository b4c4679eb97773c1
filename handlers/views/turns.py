"""A player's private messages for the round in progress, drawn from their own seat's own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.model import CardId
from core.play.turns import MAX_QUESTION_LENGTH, QUESTIONS_A_ROUND, QUESTIONS_EACH
from core.state.options import HouseRule
from core.state.round import TOP_OF_DECK, PhaseName
from core.visibility import SeatView
from handlers.views import board, reveal
from handlers.views.game_view import GameView, PlayerView
from handlers.views.options import duration
from handlers.views.screen import Screen
from handlers.views.text import bold, lines, numbered, paragraphs, rows, typed
from handlers.views.words import Words
from infra.telegram.messages import Button, Keyboard

NUMBERS_A_ROW = 6


def turn_key(game: str, number: int, phase: PhaseName) -> str:
    return f"{game}:{number}{phase}"


def question_text(_: Words, view: GameView, number: int, question: int) -> str:
    exchange = view.questions[number][question]
    asked = _(
        "❓ {name} asks: {question}", name=view.names(exchange.asker), question=typed(exchange.question)
    )
    how = _("Reply to this message with your answer, in up to {limit} characters.", limit=MAX_QUESTION_LENGTH)
    return paragraphs(view.heading(_, number), asked, how)


@dataclass(frozen=True)
class Turns:
    view: GameView
    player: PlayerView
    own: SeatView
    words: Words

    def screens(self) -> Iterator[Screen]:
        current, me = self.own.round, self.own.seat
        if me == current.judge:
            yield from self._judging()
        elif current.phase == "h" and me in current.awaited:
            yield self._handing_in()
        elif current.phase != "a":
            yield self._handed_in()
        if current.phase == "v" and me in current.on_turn:
            yield self._ballot()

    def _judging(self) -> Iterator[Screen]:
        _, view, current = self.words, self.view, self.own.round
        if current.phase == "a":
            yield self._playing_a()
            return
        yield self._done("a", lines(_("You played:"), view.side("A", current.a)))
        if current.phase == "b":
            yield self._picking_b()
        elif current.phase == "v":
            yield self._watching()
            yield from self._questions()

    def _watching(self) -> Screen:
        """It is sent even if the judge had no B to pick, and later shows them the result."""
        _, view, current = self.words, self.view, self.own.round
        if current.judge in current.on_turn:
            return self._done("b", lines(_("You played:"), view.side("B", current.b)))
        text = paragraphs(
            board.dilemma(_, view, current.a, current.b),
            board.questions(_, view, current.number, current.judge),
            _("B is picked, and the table is voting. Hope for a tie!"),
        )
        return replace(self._done("b", text), send=True, final=False, copies=self.player.copies)

    def _playing_a(self) -> Screen:
        _, own = self.words, self.own
        ask = _.plural(
            "⚖️ <b>You are the judge.</b> Play card A:",
            "⚖️ <b>You are the judge.</b> Play {count} A cards:",
            own.round.cards_a_side,
        )
        deck = self._button(_("🎲 Top of deck"), "a", f"top{len(own.picks)}")
        return self._choice("a", ask, own.hand, first=True, extra=((deck,),))

    def _handing_in(self) -> Screen:
        _, current = self.words, self.own.round
        ask = paragraphs(
            lines(
                _("{judge} is the judge, and card A is:", judge=self.view.names(current.judge)),
                self.view.side("A", current.a),
            ),
            _.plural(
                "<b>Hand in a card</b> that is just as bad:",
                "<b>Hand in {count} cards</b> that are just as bad:",
                current.cards_a_side,
            ),
        )
        return self._choice("h", ask, self.own.hand, first=True)

    def _handed_in(self) -> Screen:
        _, own = self.words, self.own
        cards = own.picks if own.round.phase == "h" else own.handed_in
        said = lines(_("You handed in:"), *(f"✅ {self.view.card(card)}" for card in cards))
        text = paragraphs(self.view.side("A", own.round.a), said if cards else _("You handed in no card."))
        return self._done("h", text)

    def _picking_b(self) -> Screen:
        _, current = self.words, self.own.round
        ask = paragraphs(
            self.view.side("A", current.a),
            _.plural(
                "⚖️ <b>Pick card B.</b> A tie earns you 3 points:",
                "⚖️ <b>Pick {count} B cards.</b> A tie earns you 3 points:",
                current.cards_a_side,
            ),
        )
        return self._choice(
            "b", ask, current.candidates, first=HouseRule.LUCKY_DRAW in self.view.game.options.rules
        )

    def _choice(
        self, phase: PhaseName, ask: str, cards: Sequence[CardId], *, first: bool, extra: Keyboard = ()
    ) -> Screen:
        _, picks = self.words, self.own.picks
        listed = numbered(self.view.card(card) + (" ✅" if card in picks else "") for card in cards)
        numbers = [
            self._button(str(slot + 1), phase, slot) for slot, card in enumerate(cards) if card not in picks
        ]
        so_far = None
        if picks:
            card = _("the top of the deck") if picks[0] == TOP_OF_DECK else self.view.card(picks[0])
            so_far = _("Your first is {card}. Now the second.", card=bold(card))
            extra = (*extra, (self._button(_("↩️ Take back"), "u", phase),))
        text = paragraphs(lines(ask, listed), so_far)
        return self._turn(phase, text, (*rows(numbers, NUMBERS_A_ROW), *extra), first=first)

    def _ballot(self) -> Screen:
        _, view, own, current = self.words, self.view, self.own, self.own.round
        if own.vote:
            choice = own.vote.side + (" ×2" if own.vote.doubled else "")
            state = _(
                "✅ Your vote: <b>{choice}</b>. You can change it until the last vote is in.", choice=choice
            )
        elif own.seat == current.judge:
            state = _("Odds for Even: the judge votes too. Go for the tie!")
        else:
            state = _("Side with the majority to score.")
        buttons = [tuple(self._button(side, "v", side) for side in "AB")]
        if own.can_double:
            buttons.append(tuple(self._button(f"{side} ×2", "v", f"{side}2") for side in "AB"))
        asked = [question.asker for question in current.questions]
        if (
            own.seat != current.judge
            and asked.count(own.seat) < QUESTIONS_EACH
            and len(asked) < QUESTIONS_A_ROUND
        ):
            buttons.append((self._button(_("❓ Ask the judge"), "ask"),))
        explain = own.can_double and not own.vote
        text = paragraphs(
            board.dilemma(_, view, current.a, current.b),
            board.questions(_, view, current.number, current.judge),
            lines(
                state, _("×2 doubles your point. If it gets none, you lose ×2 for good.") if explain else None
            ),
        )
        return self._turn("v", text, tuple(buttons), first=False)

    def _questions(self) -> Iterator[Screen]:
        _, view, current = self.words, self.view, self.own.round
        for place, question in enumerate(current.questions):
            if not question.answered and place < len(view.questions[current.number]):
                text = question_text(_, view, current.number, place)
                key = f"{view.game.id}:{current.number}q{place}"
                yield Screen(self.player.chat, key, text, prompt=True, copies=self.player.copies)

    def _button(self, label: str, verb: str, argument: object = "") -> Button:
        return self.view.claim(self.own.round.number).button(label, verb, argument)

    def _turn(self, phase: PhaseName, text: str, buttons: Keyboard, *, first: bool) -> Screen:
        _, view, me, current = self.words, self.view, self.own.seat, self.own.round
        heading = view.heading(_, current.number)
        if allowed := view.game.options.seconds_for(phase):
            heading += " · " + f"⏳ {duration(_, allowed)}".replace(" ", "\u00a0")
        return Screen(
            self.player.chat,
            turn_key(view.game.id, current.number, phase),
            paragraphs(reveal.recap(_, view.game.last, me) if first else None, heading, text),
            buttons,
            awaited=me in current.awaited,
            copies=self.player.copies,
            revision=self.player.last_tap,
        )

    def _done(self, phase: PhaseName, text: str) -> Screen:
        number = self.own.round.number
        text = paragraphs(self.view.heading(self.words, number), text)
        return Screen(
            self.player.chat, turn_key(self.view.game.id, number, phase), text, send=False, final=True
        )
