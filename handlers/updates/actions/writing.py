"""Write my own: a prompt in private, a confirmation, and then the card is handed in like any other."""

from core import moves
from core.play import turns
from core.refusals import Reason, RulesRefusal
from core.state.game import Game
from handlers.buttons import private_chat
from handlers.games import matches, people
from handlers.games.cards import own_deck
from handlers.storage.chats import Group
from handlers.storage.decks import Outcome, WrittenCard, own_key
from handlers.storage.match import Prompt
from handlers.updates.actions.adding import outcome_for
from handlers.updates.actions.turns import note_move, what_next
from handlers.updates.context import AnyContext, BotRefusal, CommandContext, TapContext
from handlers.views.deck import why_refused
from handlers.views.text import one_line
from infra.deckfiles.limits import fold, tidy

PAYLOAD = "write"
"""What /start is given when a tap in the group opens the private chat for it."""


def could_write(game: Game, user: int) -> bool:
    return game.round is not None and game.round.phase.name == "h" and user in game.awaited()


def is_prompted(group: Group, user: int) -> bool:
    match = matches.in_progress(group)
    return match.writing_now(user) is not None and could_write(match.game, user)


def prompt(context: AnyContext) -> None:
    """The prompt is a screen, so it goes as soon as they play or the turn ends."""
    number = _round(context)
    context.match.players[context.user].writing = Prompt(number, context.uow.now)
    if not context.private:  # Typing in a group is public.
        context.open_link(private_chat(context.bot, PAYLOAD))


def arrive_from_the_group(context: CommandContext) -> None:
    """Their prompt is sent again, below the /start that Telegram has put after it."""
    prompted = [
        group for group in people.playing_in(context.uow, context.person) if is_prompted(group, context.user)
    ]
    if not prompted:
        raise RulesRefusal(Reason.TURN_OVER)
    for player in (matches.in_progress(group).players[context.user] for group in prompted):
        player.writing = player.writing and player.writing._replace(at=context.uow.now)


def write(context: CommandContext) -> None:
    """The draft is a screen too, so only the latest can be confirmed."""
    if not context.request.text:
        prompt(context)
        return
    _, number, card = context.words, _round(context), tidy(one_line(context.request.text))
    outcome = outcome_for(card, set(map(fold, own_deck(context.uow, context.group))), held=0)
    if outcome is not Outcome.ADDED:
        raise BotRefusal(_("⚠️ I cannot use that, as {why}. Write another.", why=why_refused(_, outcome)))
    context.match.players[context.user].writing = Prompt(number, context.uow.now, card)


def confirm(context: TapContext) -> None:
    """The button names its draft by a digest. With none, it cancels."""
    _, number, game, match = context.words, _round(context), context.game, context.match
    player, named = match.players[context.user], context.request.argument
    if not named:
        player.writing = None
        context.toast(_("Cancelled. Nothing was sent."))
        return
    if not (player.writing and player.writing.draft and own_key(player.writing.draft) == named):
        raise BotRefusal(_("You have changed or dropped that card since. Use the latest message."))
    context.uow.written_cards.put(
        WrittenCard(text=player.writing.draft), context.group.lane, game.id, game.written
    )
    context.play(moves.HandInWritten(context.user, number))
    note_move(context, match, changed=True)
    context.toast(what_next(context))


def _round(context: AnyContext) -> int:
    """Refuses unless they may write in it now."""
    game = context.game
    number = context.claim.round or game.rounds_played + 1
    turns.may_write(game, context.user, number)
    if not context.group.settings.allow_writing:
        raise RulesRefusal(Reason.NO_WRITING)
    context.refuse_if_sent_before(context.match.phase_began)
    return number
