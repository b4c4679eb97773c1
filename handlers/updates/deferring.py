"""A command that has to wait for a tap: to say who sent it, or which game it is for."""

from collections.abc import Sequence

from core.refusals import Reason, RulesRefusal
from handlers.buttons import Claim
from handlers.storage.chats import Group
from handlers.storage.requests import DeferredRequest, Sender
from handlers.updates.context import CommandContext, TapContext, number
from handlers.views.names import Names
from handlers.views.text import rows, typed
from infra.telegram.messages import Button, Message

TAKE_UP = "go"
"""The verb of the buttons that take such a command up."""


def ask_who_sent(context: CommandContext) -> None:
    _ = context.words
    text = _(
        "I can't see who sent {command}. Tap the button to send it as yourself.",
        command=typed(f"/{context.request.name}"),
    )
    context.reply(text, ((_button(_("🙋 It's me"), context.group, _keep(context)),),))


def ask_which_game(context: CommandContext, groups: Sequence[Group], question: str) -> None:
    _, kept = context.words, _keep(context)
    titles = Names({place: group.title or _("Your group") for place, group in enumerate(groups)})
    choices = [_button(titles.label(place), group, kept) for place, group in enumerate(groups)]
    context.reply(question, rows(choices, 1))


def take_up(context: TapContext) -> CommandContext:
    """The command that a tap takes up. It is used once, and becomes the tapper's own."""
    _, tap, lane = context.words, context.request, context.here.lane
    kept = number(tap.argument)
    if (deferred := context.uow.deferred.get(lane, kept)) is None:
        raise RulesRefusal(Reason.UNKNOWN_BUTTON)
    context.uow.deferred.delete(lane, kept)
    context.show(
        Message(_("Done.") if context.private else _("✅ Sent by {name}.", name=typed(tap.sender.name)))
    )
    own = {"update": tap.update, "sender": tap.sender, "claim": tap.claim}
    return context.continue_as(deferred.request.model_copy(update=own))


def _keep(context: CommandContext) -> int:
    nameless = context.request.model_copy(update={"sender": Sender(id=context.user)})
    context.uow.deferred.put(DeferredRequest(request=nameless), context.here.lane, nameless.update)
    return nameless.update


def _button(label: str, group: Group, kept: int) -> Button:
    """It names the game and round as they are now, so that a late tap cannot act on later ones."""
    game = group.live_game
    claim = Claim(group.id, game.id if game else "0", game.round.number if game and game.round else 0)
    return claim.button(label, TAKE_UP, kept)
