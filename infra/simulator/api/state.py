"""All that the Bot API's methods read and change."""

from collections.abc import Callable

from infra.simulator.api.limits import RateLimits
from infra.simulator.world.chats import Chat
from infra.simulator.world.cloud import Cloud


class State(Cloud):
    """The cloud, with its chats and the bot's profile and allowance."""

    def __init__(self, now: Callable[[], float], bot_id: int, username: str, name: str) -> None:
        super().__init__(now, bot_id, username, name)
        self.chats: dict[int, Chat] = {}
        self.can_join_groups = True
        self.commands: dict[tuple[str, str], dict[str, str]] = {}
        """Menus, by the scope's type and the language ("" is the default)."""
        self.descriptions: dict[str, str] = {}
        self.short_descriptions: dict[str, str] = {}
        self.version: tuple[int, int] = (10, 5)
        """The version of the Bot API. Lower it to act as an old server."""
        self.lose_ephemeral: Callable[[], bool] = lambda: False
        """Asked about each ephemeral message. If true, the send succeeds and nothing is delivered."""
        self.rate_limits = False
        self._limits = RateLimits()

    def pace(self, chat: int) -> None:
        if self.rate_limits:
            self._limits.admit(chat, self.now())
