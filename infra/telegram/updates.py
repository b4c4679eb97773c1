"""The parts of an update that we read. Other kinds and fields are ignored, as new ones come unannounced."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Id = Annotated[int, Field(gt=-(2**53), lt=2**53, strict=True)]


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


class Quoted(Incoming):
    """A message that is replied to or tapped. An inaccessible one has only its id and chat."""

    message_id: Id
    chat: Chat | None = None
    sender: User | None = Field(None, alias="from")
    text: str = ""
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
    document: Document | None = None
    reply_to_message: Quoted | None = None
    forward_origin: object = None
    left_chat_member: User | None = None
    migrate_to_chat_id: Id | None = None
    migrate_from_chat_id: Id | None = None


class CallbackQuery(Incoming):
    id: str = Field(max_length=128)
    sender: User = Field(alias="from")
    message: Quoted | None = None
    data: str = ""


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
    my_chat_member: MemberUpdate | None = None
