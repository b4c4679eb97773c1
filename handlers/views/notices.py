"""Notices: screens that say how things stand, and so are deleted as soon as that changes."""

from collections.abc import Iterator
from functools import partial

from core.state.game import MIN_SEATS, Status, is_stand_in
from handlers.views.board import absent, menu_button, resume_button
from handlers.views.game_view import GameView, PlayerView
from handlers.views.lobby import join_button, stand_in_button
from handlers.views.names import group_title
from handlers.views.screen import Screen
from handlers.views.text import paragraphs
from handlers.views.words import Words
from infra.telegram.messages import Keyboard


def in_the_group(view: GameView) -> Iterator[Screen]:
    _, game = view.words, view.game
    if view.new_host:
        yield Screen(view.chat, f"{game.id}:host:{view.new_host}", _new_host(view, view.new_host), aside=True)
    if game.in_lobby:
        yield from _before_starting(view)
    elif game.short_handed:
        yield _short_of_players(view)
    elif game.paused_at and not game.ending:
        text = _("⏸ <b>Paused.</b> The clock stands still until a player taps Resume.")
        yield Screen(
            view.chat,
            f"{game.id}:paused",
            text,
            ((resume_button(view), menu_button(view)),),
            copies=view.notice_copies,
        )


def in_private(_: Words, view: GameView, player: PlayerView) -> Iterator[Screen]:
    game, seat, group = view.game, player.seat, group_title(_, view.title)
    notice, away = partial(Screen, player.chat, rings=True), f"{game.id}:away:{seat.since if seat else 0}"
    if player.id in game.kicked:
        yield notice(
            f"{game.id}:kicked", _("👢 {group}: you were removed from this game.", group=group), keep=True
        )
    elif player.lost_seat:
        text = _(
            "💺 {group}: the table was full, so a newcomer took your seat while you were away. "
            "If one comes free, tap Join in the group.",
            group=group,
        )
        yield notice(f"{away}:replaced", text, keep=True)
    elif seat and seat.status is Status.AWAY and not game.ending:
        text = _("💤 You are away in {group}, so nobody waits for you. Your score is safe.", group=group)
        yield notice(
            away,
            text,
            ((view.claim().button(_("🙋 I'm back"), "back", style="primary"),),),
            copies=player.copies,
        )
    elif seat and seat.since and seat.ready:
        yield notice(away, _("🙋 {group}: welcome back!", group=group), send=False, final=True)
    if player.id == view.new_host:
        text = _("👑 {group}: you are now the host, so you can skip, pause and end the game.", group=group)
        yield notice(f"{game.id}:host", text)


def too_few_to_start(_: Words) -> str:
    return _("The game needs at least {needed} players.", needed=MIN_SEATS)


def short_handed(_: Words) -> str:
    return _("⏸ <b>Paused.</b> The game needs {needed} players, and one must be a person.", needed=MIN_SEATS)


def still_to_start(_: Words, names: str) -> str:
    return _("Not seated yet: {names}. Start without them?", names=names)


def _new_host(view: GameView, host: int) -> str:
    _, names = view.words, view.names
    if view.opened_by and view.opened_by in view.waiting:
        return _(
            "👑 {opener} has no seat yet, so {name} is now the host.",
            opener=names.mention(view.opened_by),
            name=names.mention(host),
        )
    return _("👑 {name} is now the host.", name=names(host))


def _before_starting(view: GameView) -> Iterator[Screen]:
    _, game, claim = view.words, view.game, view.claim()
    notice = partial(Screen, view.chat, aside=True, copies=view.notice_copies)
    if view.started_too_soon:
        text = f"{too_few_to_start(_)} {_('A stand-in is a computer player that can fill a seat.')}"
        yield notice(f"{game.id}:too-few", text, ((stand_in_button(view),),))
    elif len(game.seats) >= MIN_SEATS and any(user in view.waiting for user in view.warned_of):
        text = still_to_start(_, view.names.listed(view.waiting))
        yield notice(f"{game.id}:anyway", text, ((claim.button(_("▶️ Start anyway"), "start"),),))


def _short_of_players(view: GameView) -> Screen:
    _ = view.words
    advice = _("It goes on by itself when someone joins or comes back, or you can add a stand-in.")
    buttons: Keyboard = (join_button(view), stand_in_button(view)), (resume_button(view), menu_button(view))
    if not any(seat.present and not is_stand_in(seat.id) for seat in view.game.seats):
        advice = _("It goes on by itself when someone joins.")
        buttons = ((join_button(view), menu_button(view)),)
    if view.game.locked:
        advice = _(
            "Anyone who is away can tap Join. "
            "To let someone new in, the host or an admin can tap Menu, then Unlock table."
        )
    text = paragraphs(short_handed(_), advice, absent(view))
    key = f"{view.game.id}:pause:{view.game.rounds_played}"
    return Screen(view.chat, key, text, buttons, stage="pause", copies=view.board_copies + view.notice_copies)
