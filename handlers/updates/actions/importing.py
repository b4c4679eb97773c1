"""Importing a deck file: finding the file that is meant, and confirming its preview."""

from handlers.games.cards import new_cards, own_deck
from handlers.storage.outbox import ImportJob, TextMessage
from handlers.storage.requests import File
from handlers.updates import quotes
from handlers.updates.actions.deck import save, this_deck
from handlers.updates.context import (
    AnyContext,
    BotRefusal,
    CommandContext,
    TapContext,
    TextContext,
    as_command,
    number,
)
from handlers.views import imports
from handlers.views.deck import browser
from handlers.views.names import mention
from handlers.views.text import IMPORT_MARK
from infra.telegram.messages import Message

DECK_VERBS = {"import", "deck", "remove", "clear", "staged", "unadd"}


def command_meant(context: TextContext) -> CommandContext | None:
    """A file is for us if it replies to one of our messages about the deck, or came with one that was."""
    file, quote = context.request.file, quotes.quote_of_ours(context)
    to_the_prompt = quote is not None and (quote.text or "").startswith(IMPORT_MARK)
    if file is None:
        return as_command(context, "deck", not_a_file=True) if to_the_prompt else None
    about_the_deck = any(verb in DECK_VERBS for verb, _ in quotes.buttons_quoted(context))
    with_another = bool(file.album) and file.album == context.group.importing_album
    return as_command(context, "deck") if to_the_prompt or about_the_deck or with_another else None


def open_or_import(context: CommandContext) -> None:
    _, command = context.words, context.request
    if command.not_a_file:
        raise BotRefusal(_("Nothing was imported. Send the deck as a file: text, CSV, xlsx or JSON."))
    # An anonymous admin's tap may not show their rights, so they can confirm by replying to the preview.
    offers = [
        choice
        for verb, choice in quotes.buttons_quoted(context)
        if verb == "staged" and choice.startswith("add.")
    ]
    if file := command.file or (command.quote and command.quote.file):
        _start(context, file)
    elif offers and command.text.casefold() == "add" and command.quote:
        context.require_admin()
        done = _apply(context, offers[0])
        context.send(TextMessage(text=done.text, replaces=(command.origin.chat, command.quote.message)))
    else:
        context.show(browser(_, own_deck(context.uow, context.group), 0))


def ask_for_file(context: TapContext) -> None:
    context.require_admin()
    text = context.words(
        "{name}, reply to this message with a deck file: text, CSV, xlsx or JSON. "
        "You will see a preview first.",
        name=mention(context.user, context.request.sender.name),
    )
    context.send(TextMessage(text=f"{IMPORT_MARK} {text}", prompt=True, about=[context.user]))


def confirm(context: TapContext) -> None:
    context.require_admin()
    context.show(_apply(context, context.request.argument))


def _start(context: CommandContext, file: File) -> None:
    command, group = context.request, context.group
    # In privacy mode, the files of a set that have neither a caption nor a reply do not reach the bot.
    first_of_a_set = bool(file.album) and file.album != group.importing_album and command.quote is None
    context.require_admin()
    group.importing_album = file.album or group.importing_album
    job = ImportJob(
        file=file,
        topic=command.origin.topic,
        anonymous=command.sender.anonymous_admin,
        in_album=first_of_a_set,
    )
    context.uow.outbox.add(group, job)


def _apply(context: AnyContext, argument: str) -> Message:
    """The argument is `choice.import`, and for some choices `.detail`. Returns what the preview becomes."""
    _, uow, group = context.words, context.uow, context.group
    choice, staged_id, detail = [*argument.split(".", 2), "", ""][:3]
    staged = number(staged_id)
    found = uow.staged_pages.all(group.lane, staged) if staged in group.staged_imports else []
    if not found or choice not in ("add", "replace", "cancel", "read"):
        raise BotRefusal(_("That import is over. Send the file again."))
    cards, held = [card for page in found for card in page.cards], own_deck(uow, group)
    if choice == "replace" and detail != this_deck(context) and (lost := len(new_cards(held, cards))):
        return imports.replace_warning(_, staged, this_deck(context), lost, len(new_cards(cards, held)))
    group.staged_imports.remove(staged)
    if choice == "cancel":
        return Message(_("Nothing was imported."))
    if choice == "read":
        return _read_again(context, staged, number(detail))
    kept = held if choice == "add" else []
    added = new_cards(cards, kept)
    save(context, kept + added)
    return imports.done(_, len(added), group.own_cards)


def _read_again(context: AnyContext, staged: int, reading: int) -> Message:
    _, group = context.words, context.group
    if (kept := context.uow.staged_files.get(group.lane, staged)) is None:
        raise BotRefusal(_("That import is over. Send the file again."))
    again = {"reading": reading, "replaces": context.tap.message if context.tap else None}
    context.uow.outbox.add(group, kept.job.model_copy(update=again))
    return Message(_("📄 Reading the file again…"))
