"""The board's Menu: buttons for the commands that someone may use, shown to them alone."""

from core.play import rights
from core.refusals import Reason, RulesRefusal
from core.state.options import Writing
from handlers.games import people
from handlers.updates.actions import control, lobby, playing
from handlers.updates.context import AnyContext, TapContext
from handlers.views.names import group_title
from handlers.views.text import rows
from handlers.views.words import Words
from infra.telegram.messages import Message

CONFIRMED = "yes"


def in_the_group(context: TapContext) -> None:
    menu = _menu(context, context.own_words)
    if context.user not in context.match.players:  # In case it has to open in private.
        people.link(context.uow, context.group, context.person)
    context.show_menu_in_the_group(menu.text, menu.buttons)


def show(context: AnyContext) -> None:
    context.show(_menu(context, context.words), context.this_game)


def skip(context: TapContext) -> None:
    _, current = context.words, control.require_right_to_skip(context)
    if (context.claim.round, context.request.argument) == (current.number, current.phase.name):
        control.skip_phase(context, current)
    elif context.unseen:
        context.toast(_("That turn is over. Tap Skip again to skip the one that is on now."), alert=True)
    else:
        raise RulesRefusal(Reason.TURN_OVER)
    _redraw(context)


def pause(context: TapContext) -> None:
    control.pause(context)
    _redraw(context)


def resume(context: TapContext) -> None:
    control.resume(context)
    _redraw(context)


def lock(context: TapContext) -> None:
    control.lock(context)
    _redraw(context)


def stop_writing(context: TapContext) -> None:
    control.stop_writing(context)
    _redraw(context)


def my_turn(context: TapContext) -> None:
    (playing.resend_turn if context.private else playing.my_cards)(context)


def leave(context: TapContext) -> None:
    _, group = context.words, group_title(context.words, context.group.title)
    if not context.unseen:  # The lobby's, where leaving loses nothing.
        lobby.leave(context)
    elif context.request.argument == CONFIRMED:
        lobby.leave(context)
        context.show(Message(_("🚪 You left the game in {group}.", group=group)))
    elif context.game.is_present(context.user):
        _confirm(context, _("Leave the game in {group}?", group=group), _("🚪 Yes, leave"))
    else:
        raise RulesRefusal(Reason.NOT_PLAYING)


def end(context: TapContext) -> None:
    _, group = context.words, group_title(context.words, context.group.title)
    if context.request.argument == CONFIRMED:
        control.end(context)
        context.show(Message(_("🛑 You ended the game in {group}.", group=group)))
    else:
        control.require_right_to_end(context)
        _confirm(context, _("End the game in {group} for everyone?", group=group), _("🛑 Yes, end it"))


def _confirm(context: TapContext, question: str, yes: str) -> None:
    claim, cancel = context.game_claim, context.words("✖️ Cancel")
    buttons = (
        (claim.button(yes, context.request.verb, CONFIRMED, style="danger"),),
        (claim.button(cancel, "menu"),),
    )
    context.show(Message(question, buttons), context.this_game)


def _redraw(context: TapContext) -> None:
    if context.unseen and context.group.live_game:
        show(context)


def _menu(context: AnyContext, _: Words) -> Message:
    game, claim, user, now = context.game, context.game_claim, context.user, context.uow.now
    in_charge = rights.is_host(game, user) or context.is_admin()
    choices = [claim.button(_("🏁 Score"), "score"), claim.button(_("📖 Rules"), "rules")]
    if game.is_present(user):
        choices += [claim.button(_("🃏 My turn"), "hand"), claim.button(_("🚪 Leave"), "leave")]
    if game.round and (in_charge or rights.may_skip(game, user, now)):
        choices.append(
            claim._replace(round=game.round.number).button(_("⏭ Skip"), "skip", game.round.phase.name)
        )
    if game.paused_at and (in_charge or game.is_present(user)):
        choices.append(claim.button(_("▶️ Resume"), "resume"))
    elif in_charge:
        choices.append(claim.button(_("⏸ Pause"), "pause"))
    if in_charge:
        locking = (_("🔓 Unlock table"), "unlock") if game.locked else (_("🔒 Lock table"), "lock")
        choices += [claim.button(*locking), claim.button(_("👢 Kick"), "kick")]
    if in_charge and context.group.settings.allow_writing and game.options.written_cards is not Writing.NONE:
        choices.append(claim.button(_("✍️ Stop written cards"), "nowriting"))
    if in_charge or rights.may_end(game, user, now):
        choices.append(claim.button(_("🛑 End game"), "end", style="danger"))
    return Message(_("📋 Menu for {group}", group=group_title(_, context.group.title)), rows(choices, 2))
