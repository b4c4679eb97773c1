"""What every chat shares: the clock, the lock, the ids, who the bot is, and its queue of updates."""

import itertools
from collections.abc import Callable

from infra.simulator.monitor import Monitor
from infra.simulator.world.content import Attachment, Tap
from infra.simulator.world.inline import AnswerCache, InlineQuery
from infra.simulator.world.updates import Updates
from infra.simulator.world.users import User
from infra.simulator.world.wire import Json


class Cloud:
    def __init__(self, now: Callable[[], float], bot_id: int, username: str, name: str) -> None:
        self.now = now
        self.bot_id, self.username, self.name = bot_id, username, name
        self.privacy = True
        self.bare_commands = True
        """In privacy mode, a group's `/command` without `@username` goes to the last bot that posted there.

        Turn this off, and it never arrives.
        """
        self.must_post_first = False
        """Until some bot has posted in a group, a bare command there goes to none."""
        self.supports_inline = False
        self.inline_placeholder = ""
        self.monitor = Monitor()
        self.updates = Updates(now)
        self.users: dict[int, User] = {}
        self.taps: dict[str, Tap] = {}
        self.inline_queries: dict[str, InlineQuery] = {}
        self.inline_cache = AnswerCache()
        self.files: dict[str, Attachment] = {}
        self.ids = itertools.count(5_000_000_001)  # Past 32 bits, as real ones are.
        self.message_ids = itertools.count(101)

    def bot_json(self) -> Json:
        return {"id": self.bot_id, "is_bot": True, "first_name": self.name, "username": self.username}

    def keep_file(self, kind: str, name: str, content: bytes) -> Attachment:
        with self.monitor:
            file = Attachment(f"file{next(self.ids)}", kind, name, content)
            self.files[file.id] = file
            return file
