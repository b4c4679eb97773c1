"""What every chat has, and the private chat between one person and the bot."""

from abc import ABC, abstractmethod

from infra.simulator.world.cloud import Cloud
from infra.simulator.world.content import Attachment, Content
from infra.simulator.world.messages import Message
from infra.simulator.world.users import User
from infra.simulator.world.wire import Json


class Chat(ABC):
    def __init__(self, cloud: Cloud, chat_id: int) -> None:
        self.cloud = cloud
        self.id = chat_id
        self.history: list[Message] = []
        """Everything ever posted, deleted messages and service notices too."""
        self.last_bot: int | None = None
        """The id of the last bot that posted here."""
        self.inline: dict[str, Message] = {}
        """The messages posted through the bot's inline mode, by their `inline_id`."""
        self._by_id: dict[tuple[int, int], Message] = {}

    @property
    def messages(self) -> list[Message]:
        """What a reader sees, oldest first."""
        return [m for m in self.history if not m.deleted and (m.text or m.attachment)]

    @property
    def bot_messages(self) -> list[Message]:
        return [message for message in self.messages if message.from_bot]

    @property
    def last(self) -> Message:
        """The bot's newest message."""
        return self.find()

    def find(self, text: str = "", *, button: str | None = None) -> Message:
        """The bot's newest message that holds this text and has this button, or `LookupError`."""
        for message in reversed(self.history):
            if not message.from_bot or message.deleted or text not in message.text:
                continue
            if button is None or any(button in (b.label, b.words) for b in message.buttons):
                return message
        raise LookupError(f"No message with text {text!r} and button {button!r} in {self.transcript(5)}")

    def transcript(self, last: int = 0) -> str:
        return "\n".join([f"--- {self!r}", *map(repr, self.messages[-last:])])

    def lookup(self, message_id: int) -> Message | None:
        message = self._by_id.get((self.id, message_id))
        return message if message and not message.deleted else None

    def post(
        self,
        sender: User | None,
        content: Content,
        *,
        topic: int | None = None,
        reply_to: Message | None = None,
        attachment: Attachment | None = None,
        fields: Json | None = None,
    ) -> Message:
        """Adds a message, without telling the bot."""
        message = self.compose(sender, content, topic, reply_to)
        message.id, message.attachment = self.next_message_id(), attachment
        message.envelope |= fields or {}
        if not sender or sender.is_bot:
            self.last_bot = sender.id if sender else self.cloud.bot_id
        self.history.append(message)
        self._by_id[self.id, message.id] = message
        return message

    def compose(
        self, sender: User | None, content: Content, topic: int | None, reply_to: Message | None
    ) -> Message:
        """A message that has no id, and is not in the chat yet."""
        author = sender.to_json() if sender else self.cloud.bot_json()
        envelope = {"from": author, "chat": self.to_json(), **self.thread(topic, reply_to)}
        message = Message(self, 0, self.cloud.now(), sender, [content], envelope, topic)
        # In a topic, a message that replies to nothing arrives as a reply to the topic's first notice.
        message.reply_to = reply_to or (self.lookup(topic) if topic else None)
        return message

    def tell_bot(self, message: Message) -> None:
        message.update = self.cloud.updates.add("message", message.to_json(), message.chat_id)

    def notice(self, sender: User, topic: int | None = None, **fields: object) -> Message:
        """Posts a service message, which the bot gets whatever its privacy mode."""
        message = self.post(sender, Content(), topic=topic, fields=fields)
        if self.has_bot:
            self.tell_bot(message)
        return message

    def tell_membership(self, by: User, old: Json, new: Json, at: float | None = None) -> None:
        bot = {"user": self.cloud.bot_json()}
        change = {
            "chat": self.to_json(),
            "from": by.to_json(),
            "date": int(self.cloud.now() if at is None else at),
            "old_chat_member": bot | old,
            "new_chat_member": bot | new,
        }
        self.cloud.updates.add("my_chat_member", change, self.id)

    @property
    def has_bot(self) -> bool:
        return True

    def may_post(self, user: User) -> bool:
        return True

    def next_message_id(self) -> int:
        return next(self.cloud.message_ids)

    def thread(self, topic: int | None, reply_to: Message | None) -> Json:
        return {}

    @abstractmethod
    def to_json(self) -> Json: ...

    @abstractmethod
    def bot_hears(self, message: Message) -> bool: ...


class PrivateChat(Chat):
    def __init__(self, cloud: Cloud, user: User) -> None:
        super().__init__(cloud, user.id)
        self.user = user

    def to_json(self) -> Json:
        names = ("id", "first_name", "last_name", "username")
        return {key: value for key, value in self.user.to_json().items() if key in names} | {
            "type": "private"
        }

    def bot_hears(self, message: Message) -> bool:
        return True

    def __repr__(self) -> str:
        return f"{self.user.name}'s private chat"
