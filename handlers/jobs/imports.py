"""Downloads and reads a deck file, and keeps its cards until an admin confirms."""

import asyncio
import logging
from typing import TYPE_CHECKING

from handlers.games import groups
from handlers.games.cards import new_cards, own_deck
from handlers.services import Services
from handlers.storage.chats import Group
from handlers.storage.decks import StagedPage, pages
from handlers.storage.outbox import ImportJob, StagedFile, TextMessage
from handlers.storage.requests import File
from handlers.storage.unit_of_work import UnitOfWork, transact
from handlers.views import imports
from infra.deckfiles.limits import MAX_BYTES
from infra.deckfiles.remarks import DeckRefused, Remark, Wording
from infra.telegram.errors import FileTooBig, Rejected
from infra.telegram.messages import Message, Messenger

if TYPE_CHECKING:
    from infra.deckfiles.reader import DeckFile

log = logging.getLogger(__name__)

MOST_STAGED = 20


async def stage_import(
    services: Services, messenger: Messenger, group: Group, number: int, job: ImportJob
) -> None:
    found = await _read(messenger, job.file)

    def stage(uow: UnitOfWork) -> None:
        if uow.outbox.take(group.lane, number):
            current = groups.by_id(uow, group.id)
            message = _stage(uow, current, job, found)
            uow.outbox.add(
                current,
                TextMessage(
                    text=message.text,
                    buttons=message.buttons,
                    topic=job.topic,
                    replaces=job.replaces,
                    essential=True,
                ),
            )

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
    except Rejected as refusal:
        log.warning("Telegram would not hand over a file: %s", refusal)
        return None


def _stage(uow: UnitOfWork, group: Group, job: ImportJob, found: "DeckFile | Remark | None") -> Message:
    _ = groups.words_of(uow, group)
    if found is None or isinstance(found, Remark):
        return imports.refusal(_, found)
    readings = [found, *found.others]
    deck = readings[job.reading % len(readings)]
    staged = uow.services.entropy() % 10**12
    group.staged_imports = [*group.staged_imports, staged][-MOST_STAGED:]
    for number, page in enumerate(pages(deck.cards)):
        uow.staged_pages.put(StagedPage(cards=page), group.lane, staged, number)
    if found.others:
        uow.staged_files.put(StagedFile(job=job), group.lane, staged)
    return imports.preview(
        _,
        imports.Preview(
            staged=staged,
            cards=deck.cards,
            new=len(new_cards(deck.cards, own_deck(uow, group))),
            held=group.own_cards,
            notes=deck.notes,
            other_readings={place: each.label for place, each in enumerate(readings) if each is not deck},
            anonymous=job.anonymous,
            in_album=job.in_album,
        ),
    )
