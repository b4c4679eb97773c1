"""Refusals that the simulator does not make. The ones it does are met in test_client.py."""

import pytest

from infra.telegram import errors
from infra.telegram.meanings import failure_for

PERSON, GROUP = 5, -5


@pytest.mark.parametrize(
    ("status", "description", "chat", "meaning"),
    [
        (403, "Forbidden: bot is not a member of the supergroup chat", GROUP, errors.BotRemoved),
        (403, "Forbidden: the group chat was deleted", GROUP, errors.ChatMissing),
        (400, "Bad Request: group chat was deactivated", GROUP, errors.ChatMissing),
        (400, "Bad Request: PEER_ID_INVALID", GROUP, errors.ChatMissing),
        (400, "Bad Request: PEER_ID_INVALID", PERSON, errors.NeverStarted),
        (403, "Forbidden: something new", PERSON, errors.PersonGone),
        (403, "Forbidden: something new", GROUP, errors.CannotPost),
        (400, "Bad Request: have no rights to send a message", GROUP, errors.CannotPost),
        (400, "Bad Request: CHAT_WRITE_FORBIDDEN", GROUP, errors.CannotPost),
        (400, "Bad Request: not enough rights to send photos to the chat", GROUP, errors.UploadForbidden),
        (400, "Bad Request: TOPIC_DELETED", GROUP, errors.TopicGone),
        (400, "Bad Request: MESSAGE_ID_INVALID", GROUP, errors.MessageGone),
        (400, "Bad Request: message not found", GROUP, errors.MessageGone),
        (400, "Bad Request: MESSAGE_TOO_LONG", GROUP, errors.Rejected),
        (400, "Bad Request: text is too long", GROUP, errors.Rejected),
        (
            400,
            'Bad Request: can\'t parse entities: Unsupported start tag "topic_closed"',
            GROUP,
            errors.Rejected,
        ),
        (400, "Bad Request: something new", GROUP, errors.Rejected),
        (413, "Request Entity Too Large", GROUP, errors.Rejected),
        (404, "Not Found", None, errors.BadToken),
        (404, "Not Found: method not found", None, errors.Rejected),
        (408, "Request Timeout", None, errors.TryAgain),
        (500, "Internal Server Error: restart", None, errors.TryAgain),
    ],
)
def test_a_refusal_is_named_for_what_to_do(status, description, chat, meaning):
    assert type(failure_for(status, description, None, chat)) is meaning


def test_a_429_without_a_time_still_pauses():
    assert failure_for(429, "Too Many Requests").seconds > 0
