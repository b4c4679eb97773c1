"""The bot's own place in a group: being added, allowed, upgraded and removed."""

from core import moves
from handlers.buttons import NO_GAME
from handlers.games import groups, people
from handlers.updates.actions.lobby import farewell
from handlers.updates.context import AnyContext, CommandContext, EventContext
from handlers.views import guides

JUST_WELCOMED = 30


def admit(context: AnyContext) -> bool:
    """Note the group as it now is. False if the owner does not allow it."""
    _, uow, group = context.words, context.uow, context.group
    allowed = uow.services.allowed_chats
    if allowed and not allowed & {group.id, group.chat}:
        text = _(
            "Sorry, this bot is private. Its owner can allow this group by its id: {id}",
            id=f"<code>{group.chat}</code>",
        )
        context.toast(text, alert=True)
        if not group.turned_away:
            groups.set_removed(uow, group, False)
            group.turned_away = True
            context.reply(text)
        return False
    group.title = context.request.origin.title or group.title
    groups.set_removed(uow, group, False)
    return True


def welcome(context: AnyContext) -> None:
    _ = context.words
    context.group.welcomed_at = context.uow.now
    context.reply(guides.welcome(_), ((NO_GAME.button(_("🎲 New game"), "new"),),))


def greet(context: CommandContext) -> None:
    # The add-to-group link sends /start with its payload, just after any notice that gets the welcome.
    if not context.request.text or context.uow.now - context.group.welcomed_at > JUST_WELCOMED:
        welcome(context)


def rights_changed(context: EventContext) -> None:
    """The bot may have been unmuted."""
    context.uow.wakes.add(context.group.lane)


def removed(context: EventContext) -> None:
    # The old chat of an upgraded group says nothing about the new one.
    if context.request.origin.chat == context.group.chat:
        groups.set_removed(context.uow, context.group, True)


def upgraded(context: EventContext) -> None:
    group = groups.by_id(context.uow, context.claim.group)
    groups.follow_upgrade(context.uow, group, context.request.new_chat)


def member_left(context: EventContext) -> None:
    uow, group = context.uow, context.group
    people.note_departure(uow, group, context.user)
    if (game := group.live_game) and game.is_present(context.user):
        context.play(moves.Leave(context.user))
        if game.started:
            groups.say(uow, group, farewell(context, game))
    people.stop_waiting(uow, group, context.user)
