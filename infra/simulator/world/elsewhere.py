"""Chats that the bot is not in. Only inline mode reaches them."""

from collections.abc import Sequence

from infra.simulator.world.chats import Chat
from infra.simulator.world.cloud import Cloud
from infra.simulator.world.links import SUPERGROUP_IDS
from infra.simulator.world.messages import Message
from infra.simulator.world.users import User
from infra.simulator.world.wire import Json


class ChatWithoutBot(Chat):
    def __init__(self, cloud: Cloud, chat_id: int, members: Sequence[User]) -> None:
        super().__init__(cloud, chat_id)
        self.members = list(dict.fromkeys(members))

    @property
    def has_bot(self) -> bool:
        return False

    def bot_hears(self, message: Message) -> bool:
        return False


class ChatBetween(ChatWithoutBot):
    def __init__(self, cloud: Cloud, one: User, other: User) -> None:
        super().__init__(cloud, next(cloud.ids), [one, other])

    def may_post(self, user: User) -> bool:
        return user in self.members

    def to_json(self) -> Json:
        return {"id": self.id, "type": "private"}

    def __repr__(self) -> str:
        return f"the chat between {' and '.join(member.name for member in self.members)}"


class Channel(ChatWithoutBot):
    def __init__(self, cloud: Cloud, title: str, owner: User, subscribers: Sequence[User]) -> None:
        super().__init__(cloud, SUPERGROUP_IDS - next(cloud.ids), [owner, *subscribers])
        self.title = title
        self.owner = owner

    def may_post(self, user: User) -> bool:
        return user is self.owner

    def to_json(self) -> Json:
        return {"id": self.id, "title": self.title, "type": "channel"}

    def __repr__(self) -> str:
        return f"the channel {self.title!r}"
