"""Finds the game that a private command means, and asks if it could mean several."""

from collections.abc import Callable, Sequence

from core.refusals import Reason, RulesRefusal
from core.state.game import Game
from handlers.buttons import Claim
from handlers.games import matches, people
from handlers.storage.chats import Group
from handlers.storage.requests import Command
from handlers.updates import deferring, quotes
from handlers.updates.context import Action, AnyContext, BotRefusal, CommandContext

Fits = Callable[[Game, int], bool]
"""Whether a command makes sense in that game, from that person."""


def in_their_game(context: CommandContext, action: Action[Command], fits: Fits = lambda *_: True) -> None:
    if context.has_group:
        require_belonging(context)
        action(context)
        return
    groups = people.playing_in(context.uow, context.person)
    if not groups:
        raise BotRefusal(context.words("You are not in a game. Tap Join in your group."))
    fitting = [group for group in groups if fits(matches.in_progress(group).game, context.user)]
    quoted = [group for group in fitting if quotes.screen_quoted(context, group)]
    among(context, quoted or fitting or groups[:1], action)


def among(context: CommandContext, groups: Sequence[Group], action: Action[Command]) -> None:
    if len(groups) == 1:
        context.claim = Claim(groups[0].id)
        action(context)
    else:
        choices = list(map(deferring.Choice, deferring.titles(context, groups), groups))
        deferring.ask(context, context.words("Which game do you mean?"), choices)


def require_belonging(context: AnyContext) -> None:
    if not context.has_group:
        raise RulesRefusal(Reason.UNKNOWN_BUTTON)
    if not context.belongs:
        raise RulesRefusal(Reason.NOT_PLAYING)
