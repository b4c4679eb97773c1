"""Reads a message's content from a call, and changes it. Every kind of message shares this."""

from dataclasses import replace

from infra.simulator.api import markup
from infra.simulator.api.errors import bad_request
from infra.simulator.api.keyboards import read_keyboard
from infra.simulator.api.params import Params, nested, text
from infra.simulator.api.state import State
from infra.simulator.world.content import Content, Keyboard
from infra.simulator.world.entities import with_automatic
from infra.simulator.world.messages import Message
from infra.simulator.world.wire import utf16_length

MAX_TEXT = 4096


def read_content(state: State, params: Params, field: str, limit: int) -> Content:
    source = text(params, field)
    plain, entities = markup.parse(source, text(params, "parse_mode"))
    if field == "text" and not plain:
        raise bad_request("message text is empty")
    if utf16_length(plain) > limit:
        raise bad_request("message is too long" if field == "text" else "message caption is too long")
    keyboard = read_keyboard(nested(params, "reply_markup", dict), state.username)
    return Content(plain, with_automatic(plain, entities), keyboard, source)


def check_inline_keyboard(params: Params) -> None:
    """An edit can bring no other kind of markup."""
    if "force_reply" in (nested(params, "reply_markup", dict) or {}):
        raise bad_request("inline keyboard expected")


def replace_text(state: State, message: Message, content: Content) -> None:
    if message.attachment:
        raise bad_request("there is no text in the message to edit")
    _edit(state, message, content)


def replace_keyboard(state: State, message: Message, keyboard: Keyboard) -> None:
    _edit(state, message, replace(message.content, keyboard=keyboard))


def _edit(state: State, message: Message, content: Content) -> None:
    state.pace(message.chat_id)
    if content == message.content:
        raise bad_request(
            "message is not modified: specified new message content and reply markup are exactly the same"
            " as a current content and reply markup of the message"
        )
    message.versions.append(content)
    message.edited_at = state.now()
