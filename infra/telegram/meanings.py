"""What each of Telegram's refusals means. Pure, and free of python-telegram-bot.

Telegram has no error codes beyond the HTTP status, so the description has to be read.
"""

import re
from collections.abc import Mapping
from typing import Any

from infra.telegram.errors import (
    BadToken,
    BotRemoved,
    CannotPost,
    FileTooBig,
    MessageGone,
    NeverStarted,
    PersonGone,
    PollingConflict,
    Rejected,
    SlowDown,
    TelegramFailure,
    TopicGone,
    TryAgain,
    Upgraded,
)

DEFAULT_RETRY_AFTER = 5


class BadText(Rejected):
    """Broken markup, or too long. Our mistake: it is worth one more try as plain, shorter text."""


_HARMLESS = re.compile(r"message is not modified|query is too old|query id is invalid", re.I)

# The first match wins. Broken markup is first because its description quotes the text.
_MEANINGS: tuple[tuple[str, type[TelegramFailure]], ...] = (
    (r"can't parse entities|(message|caption|text) is too long|(message|caption|entities)_too_long", BadText),
    (r"can't initiate conversation", NeverStarted),
    (r"blocked by the user|user is deactivated|user_is_blocked|can't send messages to bots", PersonGone),
    (r"bot was kicked|bot is not a member|chat was (deleted|deactivated)|channel_private", BotRemoved),
    (r"message thread not found|topic_deleted", TopicGone),
    # A group may forbid pictures or files and still allow the game.
    (r"rights to send (photos|documents)|chat_send_(photos|docs|media)_forbidden", Rejected),
    (r"not enough rights|have no (rights|write access)|need administrator rights", CannotPost),
    (r"topic_closed|chat_write_forbidden|chat_restricted|chat_send_plain_forbidden", CannotPost),
    (r"message (to edit )?not found|message can't be edited|message_id_invalid", MessageGone),
    (r"file is too big", FileTooBig),
)


def failure_for(
    status: int, description: str, parameters: Mapping[str, Any] | None = None, chat: int | None = None
) -> TelegramFailure | None:
    """The error to raise for a refused call to `chat`, or None if the call counts as done."""
    parameters = parameters or {}
    if status == 429:
        return SlowDown(parameters.get("retry_after") or DEFAULT_RETRY_AFTER)
    if status in (401, 404):  # A malformed token is a path that does not exist.
        return BadToken(description)
    if status == 409:
        return PollingConflict(description)
    if status == 408 or not 400 <= status < 500:
        return TryAgain(f"{status} {description}")
    for pattern, meaning in _MEANINGS:
        if re.search(pattern, description, re.I):
            return meaning(description)
    if "migrate_to_chat_id" in parameters or "upgraded to a supergroup" in description:
        return Upgraded(parameters.get("migrate_to_chat_id"))
    return None if _HARMLESS.search(description) else _by_chat(status, description, chat)


def _by_chat(status: int, description: str, chat: int | None) -> TelegramFailure:
    """People have positive ids and groups negative ones."""
    if chat is not None:
        if re.search(r"chat not found|peer_id_invalid", description, re.I):
            return NeverStarted(description) if chat > 0 else BotRemoved(description)
        if status == 403:
            # Closing a game cannot be undone, so an unknown ban in a group is only taken for a mute.
            return PersonGone(description) if chat > 0 else CannotPost(description)
    return Rejected(description)
