"""A Telegram account, and how it stands with the bot."""

from infra.simulator.world.wire import Json


class User:
    def __init__(self, user_id: int, name: str) -> None:
        self.id = user_id
        self.name = name
        self.is_bot = False
        self.last_name: str | None = None
        self.username: str | None = None
        self.language: str | None = "en"
        self.seen = False
        """The bot has had an update from them."""
        self.started = False
        self.blocked = False
        self.deleted = False

    def to_json(self) -> Json:
        optional = {"last_name": self.last_name, "username": self.username, "language_code": self.language}
        known = {key: value for key, value in optional.items() if value}
        return {"id": self.id, "is_bot": self.is_bot, "first_name": self.name, **known}

    def __repr__(self) -> str:
        return self.name
