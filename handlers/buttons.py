"""A button's data: `verb:group:game:round:argument`. It is only a claim, and it never names a card."""

import re
from typing import NamedTuple

from infra.telegram.messages import Button, Style

_DATA = re.compile(r"([a-z]{1,12}):(-?[0-9]{1,16}):([0-9a-f]{0,8}):([0-9]{1,6}):([A-Za-z0-9_.-]{0,40})")
_SUPERGROUPS = -(10**12)


class Claim(NamedTuple):
    group: int = 0
    game: str = ""
    round: int = 0

    def button(self, label: str, verb: str, argument: object = "", *, style: Style | None = None) -> Button:
        return Button(label, f"{verb}:{self.group}:{self.game}:{self.round}:{argument}", style=style)


NO_GAME = Claim()
NEW_HAND_MARK = "n"
"""Opens the argument of each card in a hand taken this round, so that the old hand's can be refused."""


def read(data: str) -> tuple[str, Claim, str] | None:
    """The verb, claim and argument. A group's id is negative, so any other number names none."""
    if match := _DATA.fullmatch(data):
        verb, group, game, number, argument = match.groups()
        return verb, Claim(min(int(group), 0), game, int(number)), argument
    return None


def private_chat(bot: str, payload: str = "") -> str:
    return f"https://t.me/{bot}" + (f"?start={payload}" if payload else "")


def add_to_group(bot: str) -> str:
    return f"https://t.me/{bot}?startgroup=play"


def message_in_group(chat: int, message_id: int) -> str | None:
    """Only a supergroup has links."""
    return (
        f"https://t.me/c/{_SUPERGROUPS - chat}/{message_id}" if message_id and chat < _SUPERGROUPS else None
    )
