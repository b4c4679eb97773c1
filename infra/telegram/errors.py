"""Telegram's refusals, named for what the caller should do. None of them holds the token."""


class TelegramFailure(Exception):
    pass


class SlowDown(TelegramFailure):
    """429: send nothing to that chat for `seconds`."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"retry after {seconds} s")
        self.seconds = seconds


class TryAgain(TelegramFailure):
    """5xx, a time-out or a garbled reply. Telegram may have acted."""


class NeverStarted(TelegramFailure):
    """The person has not pressed START."""


class PersonGone(TelegramFailure):
    """The person blocked the bot or deleted their account."""


class BotRemoved(TelegramFailure):
    """The bot is no longer in the group."""


class ChatMissing(TelegramFailure):
    """The group was deleted, or is being upgraded and the notices are still to come. Wait for them."""


class CannotPost(TelegramFailure):
    """The bot is muted, or the topic is closed."""


class TopicGone(TelegramFailure):
    """Use the General topic."""


class Upgraded(TelegramFailure):
    """The group is now a supergroup. Only a send's error says which."""

    def __init__(self, chat: int | None) -> None:
        super().__init__(f"upgraded to {chat}")
        self.chat = chat


class MessageGone(TelegramFailure):
    """The message was deleted or can no longer be edited. Send it again if it is still needed."""


class PostedInPublic(TelegramFailure):
    """The server is too old for ephemeral messages, and showed this one to the whole group."""

    def __init__(self, message_id: int) -> None:
        super().__init__(f"posted for everyone as message {message_id}")
        self.message_id = message_id


class FileTooBig(TelegramFailure):
    pass


class Rejected(TelegramFailure):
    """Refused for a reason that we do not know, even as plain and shorter text."""


class UploadForbidden(Rejected):
    """The group allows no pictures, or no files. Text may still go through."""


class OurMistake(Rejected):
    """Our own code raised, so the same call would fail the same way."""


class BadToken(TelegramFailure):
    """Telegram does not know the token."""


class PollingConflict(TelegramFailure):
    """409: a webhook is set, or another copy is polling."""
