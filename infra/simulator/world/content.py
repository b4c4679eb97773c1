"""What a message holds: text, buttons and a file. And a tap on one of the buttons."""

import mimetypes
import unicodedata
from dataclasses import dataclass, field

from infra.simulator.world.entities import Entity
from infra.simulator.world.wire import Json

SHARE_KINDS = ("user", "bot", "group", "channel")


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    data: str | None = None
    url: str | None = None
    style: str | None = None
    share: str | None = None
    """The inline query that it fills in, once the tapper has picked a chat."""
    share_to: tuple[str, ...] = ()
    """The kinds of chat that they may pick, of `SHARE_KINDS`."""

    @property
    def words(self) -> str:
        """The label without its emoji."""
        kept = (c for c in self.label if unicodedata.category(c) not in ("So", "Sk", "Me"))
        return "".join(c for c in kept if c not in "\ufe0f\u200d").strip()

    def to_json(self) -> Json:
        action: Json = {"url": self.url} if self.url else {"callback_data": self.data}
        if self.share is not None:
            allowed = {f"allow_{kind}_chats": True for kind in self.share_to}
            action = {"switch_inline_query_chosen_chat": {"query": self.share, **allowed}}
        return {"text": self.label} | action | ({"style": self.style} if self.style else {})


Keyboard = tuple[tuple[Button, ...], ...]


@dataclass(frozen=True, slots=True)
class Content:
    text: str = ""
    entities: tuple[Entity, ...] = ()
    keyboard: Keyboard = ()
    html: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class Attachment:
    id: str
    kind: str
    """photo, document or sticker."""
    name: str
    content: bytes = field(repr=False)

    @property
    def path(self) -> str:
        return f"{self.kind}s/{self.id}"

    def ids(self) -> Json:
        return {"file_id": self.id, "file_unique_id": f"u{self.id}", "file_size": len(self.content)}

    def to_json(self) -> Json | list[Json]:
        if self.kind == "document":
            mime = mimetypes.guess_type(self.name)[0] or "application/octet-stream"
            return self.ids() | {"file_name": self.name, "mime_type": mime}
        picture = self.ids() | {"width": 512, "height": 512}
        if self.kind == "photo":
            return [picture]
        return picture | {"type": "regular", "is_animated": False, "is_video": False}


@dataclass(eq=False, slots=True)
class Tap:
    """A tap on a button, and the bot's answer once it comes."""

    id: str
    data: str
    at: float
    user_id: int
    chat_id: int
    update: Json | None = field(default=None, repr=False)
    answered: bool = False
    text: str = ""
    url: str = ""
    alert: bool = False
