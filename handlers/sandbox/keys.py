"""The number by which the page knows a message. It is the id, but an ephemeral message has none."""

from infra.simulator.world.chats import Chat
from infra.simulator.world.groups import Group
from infra.simulator.world.messages import Message


def key_of(message: Message) -> int:
    """A group's ephemeral messages count down from -1."""
    if message.receiver and isinstance(message.chat, Group):
        return -1 - message.chat.ephemeral.index(message)
    return message.id


def message_at(chat: Chat, key: int) -> Message:
    """Even a deleted one, since a tap may cross with that. Raises `KeyError` if there never was one."""
    if key < 0 and isinstance(chat, Group):
        return dict(enumerate(chat.ephemeral))[-1 - key]
    return {message.id: message for message in chat.history}[key]


def place_of(message: Message) -> float:
    """What the page sorts by. An ephemeral message goes just after the public one that came before it."""
    if not (message.receiver and isinstance(message.chat, Group)):
        return message.id
    seen = message.chat.seen_by(message.receiver)
    return max((earlier.id for earlier in seen[: seen.index(message)]), default=0) + 0.5
