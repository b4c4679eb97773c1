"""Running a game in progress: skipping, pausing, kicking, ending, and the board's Menu."""

from core import moves
from core.play import rights
from core.refusals import Reason, RulesRefusal
from core.state.game import MIN_SEATS, Status
from core.state.round import Round
from handlers.buttons import private_chat
from handlers.games import matches, people
from handlers.storage.match import Match
from handlers.storage.outbox import TextMessage
from handlers.updates.context import AnyContext, BotRefusal, CommandContext, TapContext, number
from handlers.views.names import group_title
from handlers.views.text import rows
from handlers.views.words import Words, words
from infra.telegram.messages import Message


def skip(context: CommandContext) -> None:
    current = _require_right_to_skip(context)
    meant = context.request.during or (context.claim.round or current.number, current.phase.name)
    if meant != (current.number, current.phase.name):
        raise RulesRefusal(Reason.TURN_OVER)
    _skip(context, current)


def skip_from_menu(context: TapContext) -> None:
    _, game, current = context.words, context.game, _require_right_to_skip(context)
    if (context.claim.round, context.request.argument) == (current.number, current.phase.name):
        _skip(context, current)
    elif context.private:
        context.toast(_("That turn is over. Tap Skip again to skip the one that is on now."), alert=True)
    else:
        raise RulesRefusal(Reason.TURN_OVER)
    if context.private and context.group.live_game:
        context.show(_menu(context, _, in_charge=rights.is_host(game, context.user) or context.is_admin()))


def _require_right_to_skip(context: AnyContext) -> Round:
    _, game = context.words, context.game
    if game.round is None:
        raise BotRefusal(_("Nobody is being waited for."))
    refusal = _("Only the host or an admin can skip. In an untimed game any player can, after 10 minutes.")
    context.require_admin(unless=rights.may_skip(game, context.user, context.uow.now), refusal=refusal)
    return game.round


def _skip(context: AnyContext, current: Round) -> None:
    _, names = context.group_words, context.names.listed(context.game.awaited())
    context.play(moves.Skip(current.number, current.phase.name))
    context.announce(_("⏭ No more waiting for {names}.", names=names))


def pause(context: AnyContext) -> None:
    _require_host(context)
    context.play(moves.Pause())
    _ = context.group_words
    resume_button = context.game_claim.button(_("▶️ Resume"), "resume")
    context.announce(
        _("⏸ <b>Paused.</b> The clock stands still until a player taps Resume."), ((resume_button,),)
    )


def resume(context: AnyContext) -> None:
    _ = context.group_words
    if not context.play(moves.Resume(context.user)):
        context.toast(context.words("The game is not paused."))
    elif context.game.short_handed:
        context.toast(context.words("The game needs at least {needed} players.", needed=MIN_SEATS))
    else:
        context.announce(_("▶️ The clock is running again."))
        for seat in context.game.awaited():  # Their phones must ring, or the turn runs out unseen.
            send_turn_again(context.match, seat)


def kick(context: CommandContext) -> None:
    quote = context.request.quote
    if name := _kick_or_offer(context, quote.user if quote and quote.text is None else None):
        context.announce(context.group_words("👢 {name} was removed from this game.", name=name))


def kick_chosen(context: TapContext) -> None:
    chosen = context.request.argument
    if name := _kick_or_offer(context, number(chosen) if chosen else None):
        context.show(Message(context.words("👢 {name} was removed from this game.", name=name)))
        if context.private:
            context.announce(context.group_words("👢 {name} was removed from this game.", name=name))


def _kick_or_offer(context: AnyContext, chosen: int | None) -> str | None:
    """Returns the name of whoever was removed."""
    _require_host(context)
    _, match, names, group = context.words, context.match, context.names, context.group
    if chosen is not None and chosen != context.user:
        context.play(moves.Kick(chosen, unseated=chosen in match.players or chosen in match.waiting))
        people.stop_waiting(context.uow, group, chosen)
        return names(chosen)
    seats = dict.fromkeys([*(seat.id for seat in match.game.seats if seat.present), *match.waiting])
    choices = [
        context.game_claim.button(names.label(seat), "kick", seat) for seat in seats if seat != context.user
    ]
    if not choices:
        raise BotRefusal(_("There is nobody to remove."))
    question = _("Who should be removed from the game in {group}?", group=group_title(_, group.title))
    context.reply(question, rows(choices, 2))
    return None


def end(context: AnyContext) -> None:
    _require_right_to_end(context)
    context.toast(context.words("Done."))
    context.play(moves.End())


def end_from_menu(context: TapContext) -> None:
    if context.request.argument == "yes":
        end(context)
        return
    _require_right_to_end(context)
    _ = context.words
    question = _("End the game in {group} for everyone?", group=group_title(_, context.group.title))
    context.reply(question, ((context.game_claim.button(_("🛑 Yes, end it"), "end", "yes"),),))


def _require_right_to_end(context: AnyContext) -> None:
    refusal = context.words(
        "Only the host or an admin can end the game. "
        "Anyone can end a lobby, a paused game or an untimed one after an idle hour."
    )
    context.require_admin(unless=rights.may_end(context.game, context.user, context.uow.now), refusal=refusal)


def resend_turn(context: AnyContext) -> None:
    if not send_turn_again(matches.in_progress(context.group), context.user):
        raise BotRefusal(context.words("It is not your turn. I will message you when it is."))
    context.toast(context.words("Sent."))


def send_turn_again(match: Match, user: int) -> bool:
    game = match.game
    seat = game.seat(user)
    if seat is None or not seat.present:
        return False
    # During the vote everyone has something to see again: a ballot, or the judge's questions.
    voting = game.round is not None and game.round.phase.name == "v" and seat.status is Status.ACTIVE
    if voting or seat.status is Status.AWAY or game.short_handed or user in game.awaited():
        match.players[user].copies += 1
        return True
    return False


def menu(context: AnyContext) -> None:
    who, game = context.person, context.game
    if not who.reachable:
        context.open_link(private_chat(context.bot, "menu"))
        return
    shown = _menu(
        context, words(who.language), in_charge=rights.is_host(game, context.user) or context.is_admin()
    )
    people.link(context.group, who)
    context.uow.outbox.add(who, TextMessage(text=shown.text, buttons=shown.buttons))
    context.toast(context.words("The menu is in our private chat."))


def _menu(context: AnyContext, _: Words, *, in_charge: bool) -> Message:
    game, claim, now = context.game, context.game_claim, context.uow.now
    choices = [claim.button(_("🏁 Score"), "score"), claim.button(_("📖 Rules"), "rules")]
    if game.is_present(context.user):
        choices += [claim.button(_("🃏 My turn"), "hand"), claim.button(_("🚪 Leave"), "leave")]
    if game.round and (in_charge or rights.may_skip(game, context.user, now)):
        choices.append(
            claim._replace(round=game.round.number).button(_("⏭ Skip"), "skip", game.round.phase.name)
        )
    if game.paused_at and game.is_present(context.user):
        choices.append(claim.button(_("▶️ Resume"), "resume"))
    if in_charge:
        choices += [claim.button(_("⏸ Pause"), "pause"), claim.button(_("👢 Kick"), "kick")]
    if in_charge or rights.may_end(game, context.user, now):
        choices.append(claim.button(_("🛑 End game"), "end"))
    return Message(_("📋 Menu for {group}", group=group_title(_, context.group.title)), rows(choices, 2))


def _require_host(context: AnyContext) -> None:
    refusal = context.words("Only the host or an admin can do that.")
    context.require_admin(unless=rights.is_host(context.game, context.user), refusal=refusal)
