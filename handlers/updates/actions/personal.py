"""The private chat outside a turn: /start, /hand, birthday, language and being forgotten."""

from functools import partial

from core.birthday import DAYS_IN_MONTH
from core.refusals import Reason, RulesRefusal
from core.state.game import Status
from handlers.buttons import NO_GAME, add_to_group
from handlers.games import matches, people
from handlers.games.forgetting import forget_in_group
from handlers.storage.chats import Group
from handlers.storage.repository import unless_unreadable
from handlers.storage.unit_of_work import transact
from handlers.updates.actions.control import send_turn_again
from handlers.updates.context import AnyContext, BotRefusal, CommandContext, TapContext, number
from handlers.views import guides, personal, reasons
from handlers.views.names import group_title
from handlers.views.words import languages
from infra.telegram.messages import Button, Message


def start(context: CommandContext) -> None:
    """Seats them wherever they tapped Join. The payload is not trusted with anything."""
    _, playing = context.words, people.playing_in(context.uow, context.person)
    waited = [group for group in playing if context.user in matches.in_progress(group).waiting]
    unblocked(context)
    for group in waited:
        context.reply(_take_seat(context, group))
    if waited:
        return
    if context.request.text == "menu":
        context.reply(_("Now I can write to you. Tap Menu in your group again."))
    else:
        context.reply(
            guides.welcome(_), ((Button(_("➕ Add me to a group"), url=add_to_group(context.bot)),),)
        )


def _take_seat(context: AnyContext, group: Group) -> str:
    _, title = context.words, group_title(context.words, group.title)
    try:
        people.seat(context.uow, group, context.person, context.request.sender.name)
    except RulesRefusal as refusal:
        people.stop_waiting(context.uow, group, context.user)
        return f"{title}: {reasons.explain(_, refusal)}"
    if group.game and (seat := group.game.seat(context.user)) and seat.status is Status.JOINING:
        return _("✅ You're in, from the next round! Your turns for {group} will come here.", group=title)
    return _("✅ You're in! Your turns for {group} will come here.", group=title)


def unblocked(context: AnyContext) -> None:
    for player in people.as_player(context.uow, context.person):
        player.reachable = True


def blocked(context: AnyContext) -> None:
    people.lose_touch(context.uow, context.user)


def resend_turns(context: AnyContext) -> None:
    _, playing = context.words, people.playing_in(context.uow, context.person)
    if not playing:
        raise BotRefusal(_("You are not in a game. Tap Join in your group."))
    unblocked(context)
    resent = [group for group in playing if send_turn_again(matches.in_progress(group), context.user)]
    if not resent:
        raise BotRefusal(_("It is not your turn. I will message you when it is."))


def spread_language(context: AnyContext) -> None:
    """Each match keeps its players' languages, so that the courier need not read every person."""
    for player in people.as_player(context.uow, context.person):
        player.language = context.person.language


def show_languages(context: AnyContext) -> None:
    context.show(personal.language_menu(context.words, context.person.chosen_language))


def choose_language(context: TapContext) -> None:
    if context.request.argument not in ("", *languages()):
        raise RulesRefusal(Reason.UNKNOWN_BUTTON)
    context.person.chosen_language = context.request.argument
    spread_language(context)
    show_languages(context)


def show_months(context: AnyContext) -> None:
    context.show(personal.months(context.words, context.person.birthday))


def choose_birthday(context: TapContext) -> None:
    _, person, choice = context.words, context.person, context.request.argument
    if not choice:
        show_months(context)
        return
    if choice == "none":
        person.birthday = None
        context.show(Message(_("🎂 Your birthday is not kept.")))
        return
    month, *day = map(number, choice.split(".", 1))
    if not 1 <= month <= len(DAYS_IN_MONTH) or (day and not 1 <= day[0] <= DAYS_IN_MONTH[month - 1]):
        raise RulesRefusal(Reason.UNKNOWN_BUTTON)
    if day:
        person.birthday, person.forgotten = (month, day[0]), False
        context.show(Message(_("🎂 Saved: {date}.", date=personal.date(_, person.birthday))))
    else:
        context.show(personal.days(_, month))


def offer_to_forget(context: AnyContext) -> None:
    _ = context.words
    choices = (
        NO_GAME.button(_("🗑 Yes, forget me"), "forget", "yes"),
        NO_GAME.button(_("✖️ Cancel"), "forget", "no"),
    )
    context.reply(
        _("Remove your name, birthday and stats from every group? This cannot be undone."), (choices,)
    )


def forget(context: TapContext) -> None:
    _, person = context.words, context.person
    if context.request.argument != "yes":
        context.show(Message(_("Nothing was removed.")))
        return
    # One transaction for each group, however many there are. Each is safe to repeat, and the list goes last.
    for group in person.groups:
        with unless_unreadable():
            transact(context.uow.services, partial(forget_in_group, group_id=group, user=person.id))
    playing = [group.id for group in people.playing_in(context.uow, person)]
    person.birthday, person.groups, person.prompt, person.forgotten = None, playing, None, not playing
    person.chosen_language = person.telegram_language = ""
    done = _("🗑 Done. Your name, birthday and stats are gone.")
    if playing:
        done += " " + _("You keep your seat, without a name, until the game ends.")
    context.show(Message(done))
