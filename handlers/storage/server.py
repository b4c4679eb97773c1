"""What the bot has found out about the Bot API server."""

from handlers.storage.record import DAY, Lifetime, Record, Since


class NoEphemeral(Record):
    """It posted an ephemeral message for everyone to see. While this lasts, no courier sends another."""

    KEY = "no-ephemeral"
    LIFETIME = Lifetime(DAY, Since.LAST_WRITE)
