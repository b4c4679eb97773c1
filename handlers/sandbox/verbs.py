"""All that the sandbox knows of the bot: its buttons' data is `verb:group:game:round:argument`.

Labels would not do, since they change with the language.
"""

from typing import NamedTuple

from infra.simulator.world.chats import Chat
from infra.simulator.world.content import Content
from infra.simulator.world.messages import Message

VOTE = "v"
MY_CARDS = "cards"
NEXT_ROUND = "next"
TURNS = {
    "a": "play card A",
    "h": "hand in a card",
    "b": "pick card B",
    VOTE: "vote for the lesser evil",
}


class Found(NamedTuple):
    message: Message
    data: str


def verb_of(data: str) -> str:
    return data.partition(":")[0]


def game_of(data: str) -> str:
    return ":".join(data.split(":")[1:3])


def names_a_game(data: str) -> bool:
    return not game_of(data).endswith(":")


def round_of(data: str) -> str:
    return ":".join(data.split(":")[1:4])


def verbs_of(content: Content) -> set[str]:
    return {verb_of(button.data) for row in content.keyboard for button in row if button.data}


def buttons_for(message: Message, *verbs: str) -> list[str]:
    """The data of each of the message's buttons that has one of the verbs."""
    return [button.data for button in message.buttons if button.data and verb_of(button.data) in verbs]


def button_of(message: Message, *verbs: str) -> Found | None:
    """The first of them."""
    return next((Found(message, data) for data in buttons_for(message, *verbs)), None)


def newest(chat: Chat, *verbs: str) -> Found | None:
    """The newest message with a button for one of the verbs, and the first such button."""
    for message in reversed(chat.history):
        if message.keyboard and not message.deleted and (found := button_of(message, *verbs)):
            return found
    return None
