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
    ChatMissing,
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
    UploadForbidden,
)

DEFAULT_RETRY_AFTER = 5


_HARMLESS = re.compile(r"message is not modified|query is too old|query id is invalid", re.I)

# The first match wins. Broken markup is first because its description quotes the text.
_MEANINGS: tuple[tuple[str, type[TelegramFailure]], ...] = (
    (
        r"can't parse entities|(message|caption|text) is too long|(message|caption|entities)_too_long",
        Rejected,
    ),
    (r"can't initiate conversation", NeverStarted),
    (r"blocked by the user|user is deactivated|user_is_blocked|can't send messages to bots", PersonGone),
    (r"bot was kicked|bot is not a member|channel_private", BotRemoved),
    (r"chat was (deleted|deactivated)", ChatMissing),
    (r"message thread not found|topic_deleted", TopicGone),
    (r"rights to send (photos|documents)|chat_send_(photos|docs|media)_forbidden", UploadForbidden),
    (r"not enough rights|have no (rights|write access)|need administrator rights", CannotPost),
    (r"topic_closed|chat_write_forbidden|chat_restricted|chat_send_plain_forbidden", CannotPost),
    (r"message (to edit |to delete |to be replied )?not found", MessageGone),
    (r"message can't be edited|message_id_invalid", MessageGone),
    (r"file is too big", FileTooBig),
)


def failure_for(
    status: int, description: str, parameters: Mapping[str, Any] | None = None, chat: int | None = None
) -> TelegramFailure | None:
    """The error to raise for a refused call to `chat`, or None if the call counts as done."""
    parameters = parameters or {}
    if status == 429:
        return SlowDown(parameters.get("retry_after") or DEFAULT_RETRY_AFTER)
    # A malformed token is a path that does not exist, and so is a method that the server is too old for.
    if status in (401, 404) and "method not found" not in description.lower():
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
            in_a_group = ChatMissing if "peer_id_invalid" in description.lower() else BotRemoved
            return NeverStarted(description) if chat > 0 else in_a_group(description)
        if status == 403:
            # Closing a game cannot be undone, so an unknown ban in a group is only taken for a mute.
            return PersonGone(description) if chat > 0 else CannotPost(description)
    return Rejected(description)
