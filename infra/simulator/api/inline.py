"""Inline mode: the answer to a query, and finding a message that someone posted from one."""

import re

from infra.simulator.api.content import MAX_TEXT, check_inline_keyboard, read_content
from infra.simulator.api.errors import QUERY_TOO_OLD, bad_request
from infra.simulator.api.params import Params, flag, nested, number, text
from infra.simulator.api.state import State
from infra.simulator.world.inline import InlineResult
from infra.simulator.world.messages import Message
from infra.simulator.world.updates import INLINE_QUERY_LIFETIME

MAX_RESULTS = 50
MAX_RESULT_ID_BYTES = 64
DEFAULT_CACHE_TIME = 300


def answer_inline_query(state: State, params: Params) -> bool:
    query = state.inline_queries.get(text(params, "inline_query_id"))
    if not query or query.answered or state.now() - query.at > INLINE_QUERY_LIFETIME:
        raise bad_request(QUERY_TOO_OLD)
    results, (button, start_parameter) = _results(state, params), _button(params)
    cache_time = number(params, "cache_time")
    query.answered, query.results = True, results
    query.button, query.start_parameter = button, start_parameter
    query.cache_time = DEFAULT_CACHE_TIME if cache_time is None else cache_time
    query.is_personal = flag(params, "is_personal")
    state.inline_cache.keep(query, state.now())
    return True


def named_message(state: State, inline_id: str) -> Message:
    """The bot may edit it whether or not it is in that chat."""
    for chat in state.chats.values():
        if (message := chat.inline.get(inline_id)) and not message.deleted:
            return message
    raise bad_request("MESSAGE_ID_INVALID")


def _results(state: State, params: Params) -> tuple[InlineResult, ...]:
    listed = nested(params, "results", list) or []
    if len(listed) > MAX_RESULTS:
        raise bad_request("RESULTS_TOO_MUCH")
    results = tuple(_result(state, raw) for raw in listed)
    if len({result.id for result in results}) < len(results):
        raise bad_request("RESULT_ID_DUPLICATE")
    return results


def _result(state: State, raw: object) -> InlineResult:
    if not isinstance(raw, dict) or raw.get("type") != "article":
        raise bad_request("can't parse inline query result: the simulator has only articles")
    if not 0 < len(text(raw, "id").encode()) <= MAX_RESULT_ID_BYTES:
        raise bad_request("RESULT_ID_INVALID")
    if not text(raw, "title").strip():
        raise bad_request("ARTICLE_TITLE_EMPTY")
    check_inline_keyboard(raw)
    given = nested(raw, "input_message_content", dict) or {}
    message = {
        "text": given.get("message_text"),
        "parse_mode": given.get("parse_mode"),
        "reply_markup": raw.get("reply_markup"),
    }
    content = read_content(state, message, "text", MAX_TEXT)
    return InlineResult(text(raw, "id"), text(raw, "title"), text(raw, "description"), content)


def _button(params: Params) -> tuple[str, str]:
    if (button := nested(params, "button", dict)) is None:
        return "", ""
    if not text(button, "text").strip():
        raise bad_request("SWITCH_PM_TEXT_EMPTY")
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", payload := text(button, "start_parameter")):
        raise bad_request("START_PARAM_INVALID")
    return text(button, "text"), payload
