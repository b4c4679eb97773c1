"""The parts of an update that we read. Other kinds and fields are ignored, as new ones come unannounced."""

from typing import Annotated

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

Id = Annotated[int, Field(gt=-(2**53), lt=2**53, strict=True)]
MEDIA = (
    *("animation", "audio", "contact", "dice", "document", "location", "photo"),
    *("poll", "sticker", "story", "video", "video_note", "voice"),
)
"""What a person can send besides text. A message with none of these is a notice, such as a pin."""


class Incoming(BaseModel):
    model_config = ConfigDict(defer_build=True, frozen=True, hide_input_in_errors=True)


class User(Incoming):
    id: Annotated[Id, Field(gt=0)]
    is_bot: bool = False
    first_name: str = ""
    language_code: str = ""


class Chat(Incoming):
    id: Id
    type: str
    title: str = ""


class Document(Incoming):
    file_id: str = Field(max_length=1024)
    file_name: str = ""
    file_size: Id = 0


class Entity(Incoming):
    type: str
    offset: Id
    length: Id


class Button(Incoming):
    text: str = ""
    callback_data: str = ""


class Markup(Incoming):
    inline_keyboard: list[list[Button]] = Field(default_factory=list)


class Quoted(Incoming):
    """A message that is replied to or tapped. An inaccessible one has only its id and chat."""

    message_id: Id
    """0 for an ephemeral one."""
    ephemeral_message_id: Id | None = None
    chat: Chat | None = None
    sender: User | None = Field(None, alias="from")
    text: str = ""
    document: Document | None = None
    reply_markup: Markup | None = None
    message_thread_id: Id | None = None
    is_topic_message: bool = False

    @property
    def topic(self) -> int | None:
        """Outside a topic the thread id names a reply chain, and sending it back fails."""
        return self.message_thread_id if self.is_topic_message else None


class Message(Quoted):
    chat: Chat
    date: Id | None = None
    sender_chat: Chat | None = None
    caption: str = ""
    entities: list[Entity] = Field(default_factory=list)
    caption_entities: list[Entity] = Field(default_factory=list)
    media_group_id: str = Field("", max_length=64)
    has_media: object = Field(None, validation_alias=AliasChoices(*MEDIA))
    reply_to_message: Quoted | None = None
    forward_origin: object = None
    via_bot: object = None
    new_chat_members: list[User] = Field(default_factory=list)
    left_chat_member: User | None = None
    migrate_to_chat_id: Id | None = None
    migrate_from_chat_id: Id | None = None


class CallbackQuery(Incoming):
    id: str = Field(max_length=128)
    sender: User = Field(alias="from")
    message: Quoted | None = None
    inline_message_id: str = Field("", max_length=128)
    chat_instance: str = ""
    data: str = ""


class InlineQuery(Incoming):
    id: str = Field(max_length=128)
    sender: User = Field(alias="from")
    query: str = Field("", max_length=1024)
    chat_type: str = ""


class Member(Incoming):
    status: str
    is_member: bool = True

    @property
    def inside(self) -> bool:
        return self.is_member and self.status not in ("left", "kicked")


class MemberUpdate(Incoming):
    chat: Chat
    sender: User = Field(alias="from")
    old_chat_member: Member
    new_chat_member: Member


class Update(Incoming):
    update_id: Id
    message: Message | None = None
    callback_query: CallbackQuery | None = None
    inline_query: InlineQuery | None = None
    my_chat_member: MemberUpdate | None = None
