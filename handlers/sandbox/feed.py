"""What the page is told: the people, the hint, and each message that it has not seen as it now is."""

from collections import deque
from dataclasses import asdict
from typing import Any

from handlers.sandbox.hints import next_step
from handlers.sandbox.room import Player, Room
from handlers.sandbox.verbs import KEPT
from infra.simulator.world.entities import Entity
from infra.simulator.world.messages import Message

Json = dict[str, Any]
Node = str | Json

QUOTED = 80


class Feed:
    """One for each open page."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._state: Json = {}
        self._edits_sent: dict[Message, int] = {}

    def news(self) -> Json | None:
        room = self._room
        chats = [room.group, *(player.person.chat for player in room.players)]
        recent = [message for chat in chats for message in chat.history[-KEPT:]]
        changed = [m for m in recent if (m.text or m.attachment) and self._edits_sent.get(m) != m.edits]
        state = {
            "bot": room.telegram.name,
            "group": {"id": room.group.id, "title": room.group.title},
            "players": [_player(player) for player in room.players],
            "full": room.full,
            "hint": asdict(next_step(room)),
            "kept": KEPT,
        }
        if not changed and state == self._state:
            return None
        self._state, self._edits_sent = state, {message: message.edits for message in recent}
        return state | {"messages": [_message(message) for message in changed]}


def _player(player: Player) -> Json:
    person, turn = player.person, player.turn
    return {
        "id": person.id,
        "name": person.name,
        "language": person.language,
        "autoplay": player.autoplay,
        "turn": turn.id if turn else None,
        "start": bool(player.link) or not person.started,
        "invited": bool(player.link),
    }


def _message(message: Message) -> Json:
    file, quoted = message.attachment, message.reply_to
    return {
        "chat": message.chat_id,
        "id": message.id,
        "at": message.at,
        "sender": message.sender.id if message.sender else None,
        "edited": message.edits > 0,
        "text": rich_text(message.text, message.entities),
        "buttons": [[asdict(button) for button in row] for row in message.keyboard],
        "prompt": message.force_reply,
        "mentions": message.notified,
        "quote": quoted and quoted.text[:QUOTED],
        "file": file and {"id": file.id, "kind": file.kind, "name": file.name, "size": len(file.content)},
    }


def rich_text(text: str, entities: tuple[Entity, ...]) -> list[Node]:
    """A tree of strings and `{kind, children}`, so that the page never parses markup."""
    return _nodes(text, 0, len(text), deque(entities))


def _nodes(text: str, start: int, end: int, entities: deque[Entity]) -> list[Node]:
    nodes: list[Node] = []
    while entities and entities[0].start < end:
        entity = entities.popleft()
        children = _nodes(text, entity.start, entity.end, entities)
        nodes += [text[start : entity.start], {"kind": entity.kind, "url": entity.url, "children": children}]
        start = entity.end
    return [node for node in [*nodes, text[start:end]] if node]
