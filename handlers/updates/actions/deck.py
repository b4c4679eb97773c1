"""A group's own cards: adding, browsing, removing, importing and exporting."""

from core.refusals import Reason, RulesRefusal
from handlers.buttons import NO_GAME
from handlers.games.cards import new_cards, own_deck, save_own_deck
from handlers.storage.decks import own_key
from handlers.storage.outbox import ExportMessage, ImportJob
from handlers.updates.context import AnyContext, BotRefusal, CommandContext, TapContext, number
from handlers.views.deck import browser
from handlers.views.names import mention
from handlers.views.text import IMPORT_MARK, typed
from infra.deckfiles.limits import MAX_CARD_LENGTH, MAX_CARDS, fold, tidy
from infra.telegram.messages import Message


def add_card(context: CommandContext) -> None:
    _, group, card = context.words, context.group, tidy(context.request.text)
    context.require_admin(
        unless=not group.settings.only_admins_add, refusal=_("In this group only admins add cards.")
    )
    if not fold(card):
        raise BotRefusal(_("Put your card after the command: <code>/addcard Lick a bus</code>"))
    if len(card) > MAX_CARD_LENGTH:
        raise RulesRefusal(Reason.TOO_LONG, length=len(card), limit=MAX_CARD_LENGTH)
    cards = own_deck(context.uow, group)
    if not new_cards([card], cards):
        raise BotRefusal(_("That card is already in the deck."))
    _save(context, [*cards, card])
    context.reply(_("🃏 Added as card {number}: {card}", number=group.own_cards, card=typed(card)))


def open_or_import(context: CommandContext) -> None:
    command = context.request
    if command.not_a_file:
        raise BotRefusal(
            context.words("Nothing was imported. Send the deck as a file: text, CSV, xlsx or JSON.")
        )
    if command.file:
        context.require_admin()
        context.uow.outbox.add(context.group, ImportJob(file=command.file, topic=command.origin.topic))
    else:
        context.show(browser(context.words, own_deck(context.uow, context.group), 0))


def turn_page(context: TapContext) -> None:
    context.show(
        browser(context.words, own_deck(context.uow, context.group), number(context.request.argument))
    )


def remove(context: TapContext) -> None:
    context.require_admin()
    page, __, key = context.request.argument.partition(".")
    cards = own_deck(context.uow, context.group)
    if key:
        kept = [card for card in cards if own_key(card) != key]
        if len(kept) == len(cards):
            raise BotRefusal(context.words("That card is already gone."))
        _save(context, cards := kept)
        context.toast(context.words("Removed."))
    context.show(browser(context.words, cards, number(page), removing=True))


def clear(context: TapContext) -> None:
    context.require_admin()
    _, count = context.words, context.group.own_cards
    # The button names the number of cards, so that an old one cannot clear a deck that has grown since.
    if context.request.argument == str(count):
        _save(context, [])
    if not context.group.own_cards:
        context.show(browser(_, [], 0))
        return
    choices = NO_GAME.button(_("🧹 Yes, clear it"), "clear", count), NO_GAME.button(_("✖️ Cancel"), "deck", 0)
    question = _.plural("Remove the {count} card for good?", "Remove all {count} cards for good?", count)
    context.show(Message(question, (choices,)))


def ask_for_file(context: AnyContext) -> None:
    context.require_admin()
    _ = context.words
    text = _(
        "{name}, reply to this message with a deck file: text, CSV, xlsx or JSON. "
        "You will see a preview first.",
        name=mention(context.user, context.request.sender.name),
    )
    context.reply(f"{IMPORT_MARK} {text}", prompt=True)


def confirm_import(context: TapContext) -> None:
    context.require_admin()
    _, group = context.words, context.group
    choice, __, staged = context.request.argument.partition(".")
    pages = (
        context.uow.staged_pages.all(group.lane, number(staged))
        if number(staged) == group.staged_import
        else []
    )
    if not pages or choice not in ("add", "replace", "cancel"):
        raise BotRefusal(_("That import is no longer waiting. Send the file again."))
    group.staged_import = None
    if choice == "cancel":
        context.show(Message(_("Nothing was imported.")))
        return
    kept = own_deck(context.uow, group) if choice == "add" else []
    added = new_cards([card for page in pages for card in page.cards], kept)
    _save(context, kept + added)
    done = _.plural(
        "✅ Imported {count} card. The deck now has {total}.",
        "✅ Imported {count} cards. The deck now has {total}.",
        len(added),
        total=group.own_cards,
    )
    context.show(Message(done))


def export(context: AnyContext) -> None:
    if not context.group.own_cards:
        raise BotRefusal(context.words("The deck is empty."))
    context.uow.outbox.add(
        context.group, ExportMessage(topic=context.request.origin.topic, asker=context.user)
    )


def _save(context: AnyContext, cards: list[str]) -> None:
    if len(cards) > MAX_CARDS:
        raise BotRefusal(
            context.words(
                "That would make {total} cards, and a group keeps {limit}.", total=len(cards), limit=MAX_CARDS
            )
        )
    save_own_deck(context.uow, context.group, cards)
