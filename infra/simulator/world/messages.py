"""A message, as people see it and as the Bot API writes it."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from typing import Protocol

from infra.simulator.world.cloud import Cloud
from infra.simulator.world.content import Attachment, Button, Content, Keyboard
from infra.simulator.world.entities import AUTOMATIC, Entity
from infra.simulator.world.users import User
from infra.simulator.world.wire import Json, utf16_length


class Place(Protocol):
    """What a message knows of the chat that holds it."""

    id: int
    cloud: Cloud

    def bot_hears(self, message: Message) -> bool: ...


@dataclass(eq=False, repr=False, slots=True)
class Message:
    chat: Place
    id: int
    at: float
    sender: User | None
    """None is the bot."""
    versions: list[Content]
    """As it was sent, then after each edit."""
    envelope: Json
    """Chat, sender and service fields, as they were when it was sent."""
    topic: int | None = None
    reply_to: Message | None = None
    attachment: Attachment | None = None
    force_reply: bool = False
    link_preview: bool = False
    silent: bool = False
    """It was sent with `disable_notification`."""
    notified: tuple[int, ...] = ()
    """The ids of the people whose mention rang their phone."""
    edited_at: float | None = None
    deleted: bool = False
    inaccessible: bool = False
    """Set it to make the message too old for the bot to read or edit."""
    update: Json | None = None
    """The update that told the bot of it, if any did."""
    receiver: User | None = None
    """The one member who sees it, if it is ephemeral. Its `id` is then 0."""
    ephemeral_id: int | None = None
    inline_id: str | None = None
    """The bot's only name for it, if someone posted it from an inline query."""

    @property
    def chat_id(self) -> int:
        """It keeps the old id when its group is upgraded."""
        return int(self.envelope["chat"]["id"])

    @property
    def chat_instance(self) -> str:
        """Names its chat in every tap, and tells nothing of the chat's id."""
        digest = hashlib.blake2b(str(self.chat_id).encode(), digest_size=8).digest()
        return str(int.from_bytes(digest, signed=True))

    @property
    def from_bot(self) -> bool:
        return self.sender is None

    @property
    def rings(self) -> bool:
        """The bot sent it with a sound."""
        return self.from_bot and not self.silent and not self.receiver

    @property
    def content(self) -> Content:
        return self.versions[-1]

    @property
    def text(self) -> str:
        """The text or caption, without markup."""
        return self.content.text

    @property
    def html(self) -> str:
        return self.content.html

    @property
    def entities(self) -> tuple[Entity, ...]:
        return self.content.entities

    @property
    def tappable(self) -> list[str]:
        """The pieces of its text that Telegram made tappable unasked."""
        return self.marked(*AUTOMATIC)

    def marked(self, *kinds: str) -> list[str]:
        """The pieces of its text that have an entity of one of these kinds."""
        return [self.text[entity.start : entity.end] for entity in self.entities if entity.kind in kinds]

    @property
    def command(self) -> str:
        """The command that it starts with, as written, or ""."""
        return next(
            (self.text[: e.end] for e in self.entities if e.kind == "bot_command" and not e.start), ""
        )

    @property
    def keyboard(self) -> Keyboard:
        return self.content.keyboard

    @property
    def buttons(self) -> list[Button]:
        return [button for row in self.keyboard for button in row]

    @property
    def labels(self) -> list[str]:
        """The buttons' labels, without their emoji."""
        return [button.words for button in self.buttons]

    @property
    def edits(self) -> int:
        return len(self.versions) - 1

    def button(self, label: str) -> Button:
        """The first button with this label, with or without its emoji."""
        for button in self.buttons:
            if label in (button.label, button.words):
                return button
        raise LookupError(f"No button {label!r} under {self!r}")

    def delete(self) -> None:
        with self.chat.cloud.monitor:
            self.deleted = True

    def ids(self) -> Json:
        """The fields that tell it from the chat's other messages."""
        if not self.receiver:
            return {"message_id": self.id}
        receiver = self.receiver.to_json()
        return {"message_id": 0, "ephemeral_message_id": self.ephemeral_id, "receiver_user": receiver}

    def to_json(self, *, with_reply: bool = True) -> Json:
        body = {**self.ids(), "date": int(self.at), **self.envelope}
        if self.text:
            body["caption" if self.attachment else "text"] = self.text
        if self.entities:
            body["caption_entities" if self.attachment else "entities"] = list(map(self._wire, self.entities))
        if self.attachment:
            body[self.attachment.kind] = self.attachment.to_json()
        if self.keyboard:
            body["reply_markup"] = {"inline_keyboard": [[b.to_json() for b in row] for row in self.keyboard]}
        if self.edited_at is not None:
            body["edit_date"] = int(self.edited_at)
        if with_reply and self.reply_to and not self.reply_to.deleted:
            body["reply_to_message"] = self.reply_to.to_json(with_reply=False)
        return body

    def _wire(self, entity: Entity) -> Json:
        body: Json = {
            "type": entity.kind,
            "offset": utf16_length(self.text[: entity.start]),
            "length": utf16_length(self.text[entity.start : entity.end]),
        }
        if entity.url:
            body["url"] = entity.url
        if entity.unix_time:
            body["unix_time"] = entity.unix_time
        if entity.time_format:
            body["date_time_format"] = entity.time_format
        if entity.user:
            user = self.chat.cloud.users.get(entity.user)
            body["user"] = user.to_json() if user else {"id": entity.user, "is_bot": False, "first_name": ""}
        return body

    def __repr__(self) -> str:
        file = f"({self.attachment.kind} {self.attachment.name}) " if self.attachment else ""
        buttons = "".join(f" [{button.label}]" for button in self.buttons)
        to = f" (only to {self.receiver.name})" if self.receiver else ""
        return f"{self.sender.name if self.sender else 'bot'}{to}: {file}{self.text}{buttons}"
