"""Reads and checks `reply_markup`."""

import re
from typing import Any

from infra.simulator.api.errors import bad_request
from infra.simulator.api.params import flag, nested, text
from infra.simulator.world.content import SHARE_KINDS, Button, Keyboard
from infra.simulator.world.links import read_link, read_message_link

MAX_DATA_BYTES = 64
MAX_ROW = 8
MAX_BUTTONS = 100
STYLES = ("primary", "success", "danger")


def read_keyboard(markup: dict[str, Any] | None, username: str) -> Keyboard:
    rows = (markup or {}).get("inline_keyboard", [])
    if not isinstance(rows, list | tuple) or not all(isinstance(row, list | tuple) for row in rows):
        raise bad_request('field "inline_keyboard" must be an Array of Arrays')
    # Telegram cuts an oversized keyboard short. A lost button is a bug, so here it is refused.
    if any(len(row) > MAX_ROW for row in rows) or sum(map(len, rows)) > MAX_BUTTONS:
        raise bad_request("reply markup is too long")
    return tuple(tuple(_button(button, username) for button in row) for row in rows if row)


def _button(raw: object, username: str) -> Button:
    if not isinstance(raw, dict) or not isinstance(raw.get("text"), str) or not raw["text"].strip():
        raise bad_request('can\'t parse inline keyboard button: Field "text" must be a non-empty String')
    if (style := raw.get("style")) not in (None, *STYLES):
        raise bad_request("can't parse inline keyboard button: invalid button style specified")
    if url := raw.get("url"):
        if not _leads_somewhere(str(url), username):
            raise bad_request("BUTTON_URL_INVALID")
        return Button(raw["text"], url=str(url), style=style)
    if (chosen := nested(raw, "switch_inline_query_chosen_chat", dict)) is not None:
        if not (kinds := tuple(kind for kind in SHARE_KINDS if flag(chosen, f"allow_{kind}_chats"))):
            raise bad_request("can't parse inline keyboard button: At least one chat type must be allowed")
        return Button(raw["text"], style=style, share=text(chosen, "query"), share_to=kinds)
    if not (data := raw.get("callback_data")):
        raise bad_request(
            "can't parse inline keyboard button: Text buttons are unallowed in the inline keyboard"
        )
    if len(str(data).encode()) > MAX_DATA_BYTES:
        raise bad_request("BUTTON_DATA_INVALID")
    return Button(raw["text"], data=str(data), style=style)


def _leads_somewhere(url: str, username: str) -> bool:
    if re.match(rf"https://t\.me/{username}\b", url, re.IGNORECASE):
        return bool(read_link(url, username))
    if url.startswith("https://t.me/c/"):
        return bool(read_message_link(url))
    return bool(re.fullmatch(r"(https?|tg)://\S+", url))
