"""What the board, a ballot and a reveal all say of a vote."""

from collections.abc import Sequence

from core.model import CardId
from core.state.game import is_stand_in
from core.state.round import Side
from handlers.buttons import Claim
from handlers.views.game_view import GameView
from handlers.views.text import lines, typed
from handlers.views.words import Words
from infra.telegram.messages import Button, Keyboard

BAR = 5
"""The most squares in a side's bar, which leaves room on its line for a name or two."""
SQUARES: dict[Side, str] = {"A": "🟦", "B": "🟩"}


def bar(side: Side, votes: int, most: int) -> str:
    return f"{SQUARES[side] * max(1, round(votes * BAR / max(most, BAR)))} <b>{votes}</b>"


def dilemma(_: Words, view: GameView, a: Sequence[CardId], b: Sequence[CardId]) -> str:
    return lines(_("Would you rather…"), view.side("A", a), _("<i>or</i>") if b else None, view.side("B", b))


def how_to_vote(_: Words, *, can_double: bool) -> str:
    doubledown = _(
        "🔥 <b>×2</b> is your Doubledown: 2 points if most agree. If they don't, it is gone for this game."
    )
    return lines(_("Answer honestly. You get 1 point if most agree."), doubledown if can_double else None)


def vote_buttons(claim: Claim, *, can_double: bool) -> Keyboard:
    """In the colours of the reveal's bars."""
    plain = claim.button("A", "v", "A", style="primary"), claim.button("B", "v", "B", style="success")
    doubled = tuple(claim.button(f"{side} ×2", "v", f"{side}2") for side in "AB")
    return (plain, doubled) if can_double else (plain,)


def ask_button(_: Words, claim: Claim) -> Button:
    return claim.button(_("❓ Ask the judge"), "ask")


def questions(_: Words, view: GameView, number: int, judge: int) -> str:
    stock = [
        _("It is exactly as bad as it sounds."),
        _("Whichever makes it worse."),
        _("The card says what it says."),
    ]
    said = []
    for place, exchange in enumerate(view.questions.get(number, ())):
        said.append(f"❓ {view.names(exchange.asker)}: {typed(exchange.question)}")
        if is_stand_in(judge):
            said.append(f"💬 {view.names(judge)}: {stock[(number + place) % len(stock)]}")
        elif exchange.answer is not None:
            said.append(f"💬 {view.names(judge)}: {typed(exchange.answer)}")
    return lines(*said)
