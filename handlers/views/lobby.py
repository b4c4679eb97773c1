"""The lobby, before a game starts."""

from core.state.game import MIN_SEATS
from handlers.views import options
from handlers.views.game_view import GameView
from handlers.views.screen import Screen
from handlers.views.text import lines, paragraphs
from infra.telegram.messages import Button


def join_button(view: GameView) -> Button:
    return view.claim().button(view.words("✋ Join"), "join")


def stand_in_button(view: GameView) -> Button:
    return view.claim().button(view.words("🤖 Add stand-in"), "add")


def waiting_lines(view: GameView) -> str:
    _ = view.words
    return lines(*(_("👋 {name}: tap Join, then START", name=view.names(user)) for user in view.waiting))


def lobby(view: GameView) -> Screen:
    _, game, claim = view.words, view.game, view.claim()
    key, chat = f"{game.id}:lobby", view.chat
    if not game.in_lobby:
        state = _("The game is on!") if game.started else _("This lobby is closed.")
        players = view.names.listed(seat.id for seat in game.seats)
        text = paragraphs(f"☠️ <b>Pick Your Poison</b> · {state}", players, options.summary(_, game.options))
        return Screen(chat, key, text, send=False, final=True)

    seats = [
        _("• {name} (host)", name=view.names(seat.id)) if seat.id == game.host else f"• {view.names(seat.id)}"
        for seat in game.seats
    ]
    missing = MIN_SEATS - len(seats)
    if missing > 0:
        advice = _.plural(
            "{count} more player is needed. Tap Join, or add a stand-in.",
            "{count} more players are needed. Tap Join, or add stand-ins.",
            missing,
        )
    elif view.waiting:
        advice = _("Not everyone has a seat yet. Give them a moment, then tap Start.")
    else:
        advice = _("Everyone in? Tap Start.")
    text = paragraphs(
        _("☠️ <b>Pick Your Poison</b> · Who's in?"),
        lines(
            _("<b>Players</b> {count}/{seats}", count=len(seats), seats=game.options.seats),
            *seats,
            waiting_lines(view),
        ),
        options.summary(_, game.options),
        advice,
    )
    buttons = (
        (join_button(view), claim.button(_("🚪 Leave"), "leave")),
        (claim.button(_("▶️ Start"), "start"), claim.button(_("⚙️ Settings"), "settings")),
        (stand_in_button(view), claim.button(_("➖ Remove stand-in"), "drop")),
    )
    return Screen(
        chat,
        key,
        text,
        buttons,
        stage=f"{len(seats)}+{len(view.waiting)}",
        copies=view.board_copies,
        revision=game.touched,
    )
