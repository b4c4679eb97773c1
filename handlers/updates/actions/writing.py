"""Write my own: a prompt in private, a confirmation, and then the card is handed in like any other."""

from core import moves
from core.play import turns
from core.refusals import Reason, RulesRefusal
from core.state.game import Game
from handlers.buttons import private_chat
from handlers.games import matches, people
from handlers.games.cards import own_deck
from handlers.storage.chats import Group
from handlers.storage.decks import Outcome, WrittenCard
from handlers.storage.match import Prompt
from handlers.updates import deferring
from handlers.updates.actions.adding import outcome_for
from handlers.updates.actions.turns import note_move, what_next
from handlers.updates.context import AnyContext, BotRefusal, CommandContext
from handlers.views.deck import why_refused
from handlers.views.text import one_line, paragraphs, typed
from infra.deckfiles.limits import MAX_CARDS, fold, tidy

PAYLOAD = "write"
"""What /start is given when a tap in the group opens the private chat for it."""
CONFIRMED = 1


def could_write(game: Game, user: int) -> bool:
    return game.round is not None and game.round.phase.name == "h" and user in game.awaited()


def is_prompted(group: Group, user: int) -> bool:
    match = matches.in_progress(group)
    asked = match.players[user].writing if user in match.players else None
    return asked is not None and asked.round == match.game.rounds_played + 1 and could_write(match.game, user)


def prompt(context: AnyContext) -> None:
    """The prompt is a screen, so it goes as soon as they play or the turn ends."""
    number = _round(context)
    context.match.players[context.user].writing = Prompt(number, context.uow.now)
    if not context.private:  # Typing in a group is public.
        context.open_link(private_chat(context.bot, PAYLOAD))


def arrive_from_the_group(context: CommandContext) -> None:
    """Their prompt is just above, unless the turn has ended on the way."""
    if not any(is_prompted(group, context.user) for group in people.playing_in(context.uow, context.person)):
        raise RulesRefusal(Reason.TURN_OVER)


def write(context: CommandContext) -> None:
    if not context.request.text:
        prompt(context)
        return
    _, number, card = context.words, _round(context), tidy(one_line(context.request.text))
    if context.request.choice == CONFIRMED:
        _hand_in(context, number, card)
        return
    outcome = outcome_for(card, set(map(fold, own_deck(context.uow, context.group))), held=0)
    if outcome is not Outcome.ADDED:
        raise BotRefusal(_("⚠️ I cannot use that, as {why}. Write another.", why=why_refused(_, outcome)))
    has_room = context.group.own_cards < MAX_CARDS
    question = paragraphs(
        f"“{typed(card)}”",
        _("Hand this in? To change it, just write it again."),
        _("If it becomes B, it joins the group's own cards.") if has_room else None,
    )
    deferring.ask(context, question, [deferring.Choice(_("✅ Hand it in"), context.group, CONFIRMED)])


def _hand_in(context: CommandContext, number: int, card: str) -> None:
    game, match = context.game, context.match
    context.uow.written_cards.put(WrittenCard(text=card), context.group.lane, game.id, game.written)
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
