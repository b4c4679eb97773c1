"""/addcard: a card for each line, which its sender can take back."""

import re

from core.decks.catalogue import CUSTOM
from handlers.games.cards import new_cards, own_deck, save_own_deck
from handlers.storage.decks import AddedCards, AddedLine, Outcome
from handlers.updates.context import AnyContext, BotRefusal, CommandContext, TapContext, number
from handlers.views.deck import added_report
from infra.deckfiles.limits import MAX_CARD_LENGTH, MAX_CARDS, fold, tidy

_LIST_MARK = re.compile(r"([-*•–:]|\d{1,3}[.)]) ")


def add_cards(context: CommandContext) -> None:
    _, uow, group, command = context.words, context.uow, context.group, context.request
    context.require_admin(
        unless=not group.settings.only_admins_add, refusal=_("In this group only admins add cards.")
    )
    if not command.text:
        raise BotRefusal(_("Put your card after the command: <code>/addcard Lick a bus</code>"))
    cards, entries = own_deck(uow, group), []
    known = set(map(fold, cards))
    for card in map(tidy, _lines(command.text)):
        if (outcome := outcome_for(card, known, len(cards))) is Outcome.ADDED:
            cards.append(card)
            known.add(fold(card))
        entries.append(AddedLine(text=card, outcome=outcome, number=len(cards)))
    if len(cards) > group.own_cards:
        save_own_deck(uow, group, cards)
        added = AddedCards(author=context.user, deck_version=group.deck_version, lines=entries)
        uow.added_cards.put(added, group.lane, command.update)
    report = added_report(_, command.update, entries, _when_dealt(context))
    context.reply(report.text, report.buttons, essential=True)


def take_back(context: TapContext) -> None:
    _, uow, group = context.words, context.uow, context.group
    update, __, place = context.request.argument.partition(".")
    if uow.added_cards.get(group.lane, number(update)) is None:
        raise BotRefusal(_("It is too late to take that back. An admin can remove it with /deck."))
    added = uow.added_cards.edit(group.lane, number(update))
    refusal = _("Only whoever added a card, or an admin, can take it back.")
    context.require_admin(unless=added.author == context.user, refusal=refusal)
    theirs = _still_there(context, added)
    chosen = [
        line
        for at, line in enumerate(added.lines)
        if line.outcome is Outcome.ADDED and fold(line.text) in theirs and place in ("", str(at))
    ]
    if not chosen:
        raise BotRefusal(_("That card is already gone."))
    save_own_deck(uow, group, new_cards(own_deck(uow, group), [line.text for line in chosen]))
    for line in chosen:
        line.outcome = Outcome.TAKEN_BACK
    context.toast(_("Taken back."))
    context.show(added_report(_, number(update), added.lines, _when_dealt(context)))


def _when_dealt(context: AnyContext) -> str:
    _, game = context.words, context.group.live_game
    if game and game.in_lobby and CUSTOM in game.options.decks:
        return _("New cards can come up in the game that is about to start.")
    if CUSTOM not in context.group.settings.defaults.decks:
        return _("New cards come up only in a later game that has Custom among its decks: see /settings.")
    if game:
        return _("New cards can come up from the next /newgame, and not in this game.")
    return _("New cards can come up from the next /newgame.")


def _still_there(context: TapContext, added: AddedCards) -> set[str]:
    """The deck's cards, folded, but for any that was removed and then added again by another /addcard."""
    uow, group = context.uow, context.group
    later = [
        each for each in uow.added_cards.all_readable(group.lane) if each.deck_version > added.deck_version
    ]
    again = {fold(line.text) for each in later for line in each.lines if line.outcome is Outcome.ADDED}
    return set(map(fold, own_deck(uow, group))) - again


def _lines(text: str) -> list[str]:
    """Without their bullets or numbers, if they are a list."""
    lines = text.split("\n")
    return [line.partition(" ")[2] for line in lines] if all(map(_LIST_MARK.match, lines)) else lines


def outcome_for(card: str, known: set[str], held: int) -> Outcome:
    if not fold(card):
        return Outcome.INVISIBLE
    if len(card) > MAX_CARD_LENGTH:
        return Outcome.TOO_LONG
    if fold(card) in known:
        return Outcome.REPEAT
    return Outcome.ADDED if held < MAX_CARDS else Outcome.NO_ROOM
