"""A group's own cards: browsing, removing, clearing and exporting."""

from handlers.buttons import NO_GAME
from handlers.games.cards import new_cards, own_deck, save_own_deck
from handlers.storage.decks import RemovedCard, own_key
from handlers.storage.outbox import ExportMessage
from handlers.updates.context import AnyContext, BotRefusal, TapContext, number
from handlers.views.deck import browser
from handlers.views.text import typed
from infra.deckfiles.limits import MAX_CARDS
from infra.telegram.messages import Message

EXPORT_AGAIN_AFTER = 600


def turn_page(context: TapContext) -> None:
    context.show(
        browser(context.words, own_deck(context.uow, context.group), number(context.request.argument))
    )


def remove(context: TapContext) -> None:
    context.require_admin()
    _, uow, group = context.words, context.uow, context.group
    page, __, key = context.request.argument.partition(".")
    cards, removed = own_deck(uow, group), None
    if key:
        if (place := next((at for at, card in enumerate(cards) if own_key(card) == key), None)) is None:
            raise BotRefusal(_("That card is already gone."))
        removed = cards.pop(place)
        save(context, cards)
        uow.removed_cards.put(RemovedCard(text=removed, place=place), group.lane, key)
        context.toast(_("🗑 Removed: {card}", card=typed(removed)))
    context.show(browser(_, cards, number(page), removing=True, removed=removed))


def undo_removal(context: TapContext) -> None:
    context.require_admin()
    _, uow, group = context.words, context.uow, context.group
    page, __, key = context.request.argument.partition(".")
    if (removed := uow.removed_cards.get(group.lane, key)) is None:
        raise BotRefusal(_("It is too late to undo that. /addcard adds it again."))
    cards = own_deck(uow, group)
    cards[removed.place : removed.place] = new_cards([removed.text], cards)
    save(context, cards)
    context.toast(_("It is back in the deck."))
    context.show(browser(_, cards, number(page), removing=True))


def clear(context: TapContext) -> None:
    context.require_admin()
    _, group = context.words, context.group
    if context.request.argument == this_deck(context):
        save(context, [])
    elif context.request.argument and group.own_cards:
        context.toast(_("The deck has changed since I asked, so nothing was removed."), alert=True)
    if not group.own_cards:
        context.show(browser(_, [], 0))
        return
    choices = (
        NO_GAME.button(_("🧹 Yes, clear it"), "clear", this_deck(context), style="danger"),
        NO_GAME.button(_("✖️ Cancel"), "deck", 0),
    )
    question = _.plural(
        "Remove the {count} card for good?", "Remove all {count} cards for good?", group.own_cards
    )
    context.show(Message(question, (choices,)))


def export(context: TapContext) -> None:
    _, group, now = context.words, context.group, context.uow.now
    if not group.own_cards:
        raise BotRefusal(_("The deck is empty."))
    version, asked_at = group.last_export or (None, 0)
    if version == group.deck_version and now - asked_at < EXPORT_AGAIN_AFTER:
        context.toast(_("This deck has just been exported. Look further down for its file."))
        return
    group.last_export = group.deck_version, now
    context.uow.outbox.add(group, ExportMessage(topic=context.request.origin.topic, asker=context.user))


def this_deck(context: AnyContext) -> str:
    """For a confirmation's button, so that it holds only for the deck that it asked about."""
    return f"v{context.group.deck_version}"


def save(context: AnyContext, cards: list[str]) -> None:
    if len(cards) > MAX_CARDS:
        _ = context.words
        raise BotRefusal(
            _("That would make {total} cards, and a group keeps {limit}.", total=len(cards), limit=MAX_CARDS)
        )
    save_own_deck(context.uow, context.group, cards)
