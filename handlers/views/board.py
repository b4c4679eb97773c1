"""The board: the round in progress, as everyone may know it. It is deleted when the round is over."""

from core.play.turns import QUESTIONS_A_ROUND
from core.state.game import Status
from core.state.round import Wait
from core.visibility import RoundView
from handlers.buttons import private_chat
from handlers.views import times, voting
from handlers.views.game_view import GameView
from handlers.views.lobby import join_button, waiting_lines
from handlers.views.screen import Screen
from handlers.views.text import expandable, lines, numbered, paragraphs
from infra.telegram.messages import Button, Keyboard


def board_key(game: str, number: int, phase: str) -> str:
    """The vote has a key of its own, so that it comes as a new message, at the bottom of the chat."""
    return f"{game}:{number}" + ("v" if phase == "v" else "")


def board(view: GameView, current: RoundView, wait: Wait) -> Screen:
    _, game = view.words, view.game
    heading = _(
        "☠️ <b>Round {number}</b> · {judge} is the judge",
        number=current.number,
        judge=view.names(current.judge),
    )
    text = paragraphs(
        heading,
        _vote(view, current) if current.phase == "v" else _cards_so_far(view, current),
        lines(_awaiting(view, current), _clock(view), absent(view), _passed_over(view, current)),
    )
    answered = sum(question.answered for question in current.questions)
    return Screen(
        view.chat,
        board_key(game.id, current.number, current.phase),
        text,
        _buttons(view, current),
        stage=f"{current.phase}{len(current.questions)}{answered}{'p' if game.paused_at else ''}",
        copies=view.board_copies,
        revision=wait.opened,
    )


def resume_button(view: GameView) -> Button:
    return view.claim().button(view.words("▶️ Resume"), "resume", style="success")


def menu_button(view: GameView) -> Button:
    return view.claim().button(view.words("📋 Menu"), "menu")


def absent(view: GameView) -> str:
    def having(status: Status) -> str:
        return view.names.listed(seat.id for seat in view.game.seats if seat.status is status)

    _, joining, away = view.words, having(Status.JOINING), having(Status.AWAY)
    return lines(
        joining and _("🔜 In from the next round: {names}", names=joining),
        away and _("💤 Away: {names}", names=away),
        waiting_lines(view),
        _("🔒 The table is locked.") if view.game.locked else None,
    )


def _cards_so_far(view: GameView, current: RoundView) -> str:
    _, cards = view.words, numbered(map(view.card, current.candidates))
    return paragraphs(
        voting.dilemma(_, view, current.a, ()) if current.a else None,
        cards and lines(_("<b>Candidates for B</b>"), cards),
    )


def _vote(view: GameView, current: RoundView) -> str:
    _, judge = view.words, view.names(current.judge)
    unanswered = current.judge_is_active and not all(question.answered for question in current.questions)
    return paragraphs(
        voting.dilemma(_, view, current.a, current.b),
        lines(
            voting.questions(_, view, current.number, current.judge),
            _("↩️ {judge}, reply to this message to answer.", judge=judge) if unanswered else None,
        ),
        lines(
            voting.how_to_vote(_, can_double=True),
            _("⚖️ {judge} votes too, but gets no point for it.", judge=judge)
            if current.judge in current.on_turn
            else None,
            _("👥 Not playing? Vote too, as the audience."),
        ),
    )


def _passed_over(view: GameView, current: RoundView) -> str | None:
    """A judge who is quick, or a stand-in, picks B before any board has shown the candidates."""
    others = [f"• {view.card(card)}" for card in current.candidates if card not in current.b]
    return expandable(lines(view.words("The judge passed over:"), *others)) if current.b and others else None


def _buttons(view: GameView, current: RoundView) -> Keyboard:
    _, claim = view.words, view.claim(current.number)
    in_private = Button(_("📲 Play in private"), url=private_chat(view.bot))
    playing: Keyboard = ((claim.button(_("🃏 My cards"), "cards", style="primary"), in_private),)
    if current.phase == "v":
        takes_questions = current.judge_is_active and len(current.questions) < QUESTIONS_A_ROUND
        asking = (voting.ask_button(_, claim),) if takes_questions else ()
        playing = (*voting.vote_buttons(claim, can_double=True), (*asking, in_private))
    paused = ((resume_button(view),),) if view.game.paused_at else ()
    return *paused, *playing, (join_button(view), menu_button(view))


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


def _clock(view: GameView) -> str | None:
    _ = view.words
    if view.game.paused_at:
        return _("⏸ <b>Paused.</b> The clock stands still until a player taps Resume.")
    return times.deadline(_, view.game)
