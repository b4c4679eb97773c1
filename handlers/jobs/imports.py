"""Downloads and reads a deck file, and keeps its cards until an admin confirms."""

import asyncio
from typing import TYPE_CHECKING

from handlers.games import groups
from handlers.games.cards import new_cards, own_deck
from handlers.services import Services
from handlers.storage.chats import Group
from handlers.storage.decks import StagedPage, pages
from handlers.storage.outbox import ImportJob, TextMessage
from handlers.storage.requests import File
from handlers.storage.unit_of_work import UnitOfWork, transact
from handlers.views.deck import preview
from handlers.views.text import typed
from handlers.views.words import Words, words
from infra.deckfiles.limits import MAX_BYTES
from infra.deckfiles.remarks import DeckRefused, Remark, Wording
from infra.telegram.errors import FileTooBig, Rejected
from infra.telegram.messages import Message, Messenger

if TYPE_CHECKING:
    from infra.deckfiles.reader import DeckFile


async def stage_import(
    services: Services, messenger: Messenger, group: Group, number: int, job: ImportJob
) -> None:
    found = await _read(messenger, job.file)

    def stage(uow: UnitOfWork) -> None:
        if uow.outbox.take(group.lane, number):
            current = groups.by_id(uow, group.id)
            message = _stage(uow, current, found)
            uow.outbox.add(current, TextMessage(text=message.text, buttons=message.buttons, topic=job.topic))

    transact(services, stage)


async def _read(messenger: Messenger, file: File) -> "DeckFile | Remark | None":
    """The cards, or why there are none. None if Telegram would not hand the file over."""
    from infra.deckfiles.reader import read_deck  # Its parsers are slow to import.

    too_big = Remark(Wording.TOO_BIG, {"size": max(file.size, MAX_BYTES + 1), "limit": MAX_BYTES})
    if file.size > MAX_BYTES:
        return too_big
    try:
        return await asyncio.to_thread(read_deck, await messenger.download(file.id, MAX_BYTES), file.name)
    except FileTooBig:
        return too_big
    except DeckRefused as refused:
        return refused.remark
    except Rejected:
        return None


def _stage(uow: UnitOfWork, group: Group, found: "DeckFile | Remark | None") -> Message:
    _ = words(group.settings.language)
    if found is None or isinstance(found, Remark):
        cause = _said(_, found) if found else _("Telegram would not give me the file.")
        return Message(_("⚠️ Nothing was imported. {cause}", cause=cause))
    group.staged_import = uow.services.entropy() % 10**12
    for number, page in enumerate(pages(found.cards)):
        uow.staged_pages.put(StagedPage(cards=page), group.lane, group.staged_import, number)
    new = len(new_cards(found.cards, own_deck(uow, group)))
    notes = [_said(_, note) for note in found.notes]
    return preview(_, group.staged_import, found.cards, new, group.own_cards, notes)


def _said(_: Words, remark: Remark) -> str:
    return _(
        remark.template, **{name: typed(v) if isinstance(v, str) else v for name, v in remark.values.items()}
    )
