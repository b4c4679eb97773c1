"""The board: the group's one message for each round, drawn from what everyone may know."""

from collections.abc import Sequence
from datetime import UTC, datetime

from core.model import CardId
from core.state.game import Status, is_stand_in
from core.state.reveal import Reveal
from core.state.round import Wait
from core.visibility import RoundView
from handlers.buttons import private_chat
from handlers.views.game_view import GameView
from handlers.views.lobby import join_button, waiting_lines
from handlers.views.options import duration
from handlers.views.screen import Screen
from handlers.views.text import lines, numbered, paragraphs, typed
from handlers.views.words import Words
from infra.telegram.messages import Button

SHOW_SECONDS_UNDER = 15 * 60


def board_key(game: str, number: int) -> str:
    return f"{game}:{number}"


def dilemma(_: Words, view: GameView, a: Sequence[CardId], b: Sequence[CardId]) -> str:
    return lines(_("Would you rather…"), view.side("A", a), _("<i>or</i>") if b else None, view.side("B", b))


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


def board(view: GameView, current: RoundView, wait: Wait) -> Screen:
    _, game = view.words, view.game
    cards = [view.card(card) for card in current.candidates]
    played = [
        dilemma(_, view, current.a, current.b) if current.a else None,
        lines(_("<b>Candidates for B</b>"), numbered(cards)) if cards else None,
    ]
    text = paragraphs(
        _heading(view, current.number, current.judge),
        # Once B is picked the dilemma goes last, where a phone shows it however many candidates there are.
        *(reversed(played) if current.b else played),
        questions(_, view, current.number, current.judge),
        lines(_awaiting(view, current), _clock(view, current, wait), absent(view)),
    )
    play = Button(_("📲 Play in private"), url=private_chat(view.bot))
    buttons = ((resume_button(view),),) if game.paused_at else ()
    answered = sum(question.answered for question in current.questions)
    return Screen(
        view.chat,
        board_key(game.id, current.number),
        text,
        (*buttons, (play,), (join_button(view), menu_button(view))),
        stage=f"{current.phase}{len(current.questions)}{answered}{'p' if game.paused_at else ''}",
        copies=view.board_copies,
        revision=wait.opened,
    )


def closed_board(view: GameView, reveal: Reveal) -> Screen:
    _ = view.words
    text = paragraphs(
        _heading(view, reveal.number, reveal.judge),
        dilemma(_, view, reveal.cards("A"), reveal.cards("B")),
        questions(_, view, reveal.number, reveal.judge),
        _("See the reveal below 👇"),
    )
    return Screen(view.chat, board_key(view.game.id, reveal.number), text, send=False, final=True)


def resume_button(view: GameView) -> Button:
    return view.claim().button(view.words("▶️ Resume"), "resume")


def menu_button(view: GameView) -> Button:
    return view.claim().button(view.words("📋 Menu"), "menu")


def _heading(view: GameView, number: int, judge: int) -> str:
    return view.words(
        "☠️ <b>Round {number}</b> · {judge} is the judge", number=number, judge=view.names(judge)
    )


def _awaiting(view: GameView, current: RoundView) -> str:
    _, names = view.words, ", ".join(map(view.names.mention, current.awaited))
    match current.phase:
        case "a":
            return _("🃏 Waiting for {names} to play card A", names=names)
        case "h":
            return _("🃏 Waiting for cards from {names}", names=names)
        case "b":
            return _("⚖️ Waiting for {names} to pick card B", names=names)
        case "v":
            return _("🗳 Waiting for votes from {names}", names=names)


def _clock(view: GameView, current: RoundView, wait: Wait) -> str | None:
    """A time of day needs no edits to stay true. Telegram does not tell us anyone's time zone."""
    _ = view.words
    if view.game.paused_at:
        return _("⏸ <b>Paused.</b> The clock stands still until a player taps Resume.")
    deadline, allowed = wait.deadline, view.game.options.seconds_for(current.phase)
    if deadline is None or allowed is None:
        return None
    until = datetime.fromtimestamp(deadline, UTC).strftime(
        "%H:%M:%S" if allowed < SHOW_SECONDS_UNDER else "%H:%M"
    )
    return _("⏳ {allowed}, until {time} UTC", allowed=duration(_, allowed), time=until)


def absent(view: GameView) -> str:
    def having(status: Status) -> str:
        return view.names.listed(seat.id for seat in view.game.seats if seat.status is status)

    _, joining, away = view.words, having(Status.JOINING), having(Status.AWAY)
    return lines(
        joining and _("🔜 In from the next round: {names}", names=joining),
        away and _("💤 Away: {names}", names=away),
        waiting_lines(view),
    )
