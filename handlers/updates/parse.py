"""An update becomes a request, or nothing if it is no business of ours."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from handlers import buttons
from handlers.buttons import Claim
from handlers.storage.requests import Command, Event, File, Origin, Quote, Request, Sender, Tap, Text
from handlers.views.names import MAX_TITLE, NAMELESS, tidy
from handlers.views.text import IMPORT_MARK, one_line
from infra.telegram.updates import CallbackQuery, Chat, MemberUpdate, Message, Update, User

DISGUISES = (1087968824, 136817688)
"""The users that an anonymous admin and a channel write as."""

_COMMAND = re.compile(r"/([A-Za-z0-9_]{1,32})(?:@([A-Za-z0-9_]{1,64}))?(?: (.*))?")
_LANGUAGE = re.compile(r"[A-Za-z-]{2,12}")


def parse_update(raw: Mapping[str, Any]) -> Request | None:
    try:
        update = Update.model_validate(raw)
    except ValidationError:
        return None
    if update.callback_query:
        return _tap(update.update_id, update.callback_query)
    if update.message:
        return _message(update.update_id, update.message)
    if update.my_chat_member:
        return _membership(update.update_id, update.my_chat_member)
    return None


def _sender(user: User, *, anonymous: bool = False) -> Sender:
    language = user.language_code if _LANGUAGE.fullmatch(user.language_code) else ""
    return Sender(id=user.id, name=tidy(user.first_name) or NAMELESS, language=language, anonymous=anonymous)


def _origin(chat: Chat, user: User, topic: int | None = None) -> Origin | None:
    private = chat.type == "private" and chat.id == user.id
    if not private and not (chat.type in ("group", "supergroup") and chat.id < 0):
        return None
    return Origin(chat=chat.id, private=private, title=tidy(chat.title, MAX_TITLE), topic=topic)


def _tap(update: int, query: CallbackQuery) -> Tap:
    """Every tap needs its answer, even one whose data or place makes no sense."""
    under, user, data = query.message, query.sender, buttons.read(query.data)
    origin = _origin(under.chat, user, under.topic) if under and under.chat else None
    common: dict[str, Any] = {"update": update, "sender": _sender(user), "query": one_line(query.id)}
    if not (under and origin and data) or user.is_bot or user.id in DISGUISES:
        return Tap(origin=Origin(chat=user.id, private=True), **common)
    verb, claim, argument = data
    return Tap(origin=origin, message=under.message_id, verb=verb, claim=claim, argument=argument, **common)


def _message(update: int, message: Message) -> Request | None:
    user = message.left_chat_member or message.sender or User.model_validate({"id": DISGUISES[1]})
    if (origin := _origin(message.chat, user, message.topic)) is None:
        return None
    common: dict[str, Any] = {"update": update, "origin": origin, "sent_at": message.date}
    if message.migrate_to_chat_id or message.migrate_from_chat_id:
        old, new = message.migrate_from_chat_id or origin.chat, message.migrate_to_chat_id or origin.chat
        upgrade = Event(what="upgraded", sender=_sender(user), claim=Claim(old), new_chat=new, **common)
        return upgrade if max(old, new) < 0 else None
    if message.left_chat_member:
        return Event(what="member left", sender=_sender(user), **common)
    anonymous = message.sender_chat is not None or user.id in DISGUISES
    if user.is_bot and not anonymous:
        return None
    common |= {"sender": _sender(user, anonymous=anonymous), "quote": _quote(message), "file": _file(message)}
    return _speech(message, common)


def _speech(message: Message, common: dict[str, Any]) -> Command | Text | None:
    said, quote = one_line(message.text or message.caption), common["quote"]
    if message.forward_origin is None and (command := _COMMAND.fullmatch(said)):
        name, addressee, text = command.groups("")
        not_a_file = bool(message.caption) and not message.document
        return Command(name=name.lower(), addressee=addressee, text=text, not_a_file=not_a_file, **common)
    if common["origin"].private:
        return Text(text=said if message.text else "", **common)
    if quote and (quote.text or "").startswith(IMPORT_MARK):
        return Command(name="deck", not_a_file=not message.document, **common)
    return None


def _quote(message: Message) -> Quote | None:
    quoted = message.reply_to_message
    # In a forum, every message "replies" to its topic's first.
    if quoted is None or quoted.sender is None or quoted.message_id == message.topic:
        return None
    return Quote(user=quoted.sender.id, text=one_line(quoted.text) if quoted.sender.is_bot else None)


def _file(message: Message) -> File | None:
    if (document := message.document) is None:
        return None
    return File(
        id=one_line(document.file_id), name=one_line(document.file_name)[-100:], size=document.file_size
    )


def _membership(update: int, change: MemberUpdate) -> Event | None:
    if (origin := _origin(change.chat, change.sender)) is None:
        return None
    was, now = change.old_chat_member.inside, change.new_chat_member.inside
    return Event(
        update=update,
        sender=_sender(change.sender),
        origin=origin,
        what="bot removed" if not now else "rights changed" if was else "bot added",
    )
