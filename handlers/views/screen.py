"""A screen: a message that should exist for as long as the game is in a certain state."""

from dataclasses import dataclass

from handlers.storage.keys import Destination
from infra.telegram.messages import Keyboard


@dataclass(frozen=True)
class Screen:
    destination: Destination
    key: str
    text: str
    buttons: Keyboard = ()
    prompt: bool = False
    send: bool = True
    """If false, it is not worth a message of its own, and only updates one that is there."""
    final: bool = False
    """It will not change again, so the courier may forget it."""
    keep: bool = False
    """It stays true, so its message stays. Any other is deleted once its screen is no longer wanted."""
    rings: bool = False
    """Any other is sent without a sound."""
    landmark: bool = False
    """A link to the group may point at it."""
    aside: bool = False
    """It is no more urgent than a reply."""
    not_before: float = 0
    """It is not sent before this time."""
    awaited: bool = False
    """A turn that the game is waiting on."""
    stage: str = ""
    """A change of stage is news. Other changes can wait."""
    copies: int = 0
    """Sent anew whenever this rises."""
    copy_asked_by: int = 0
    outside_the_game: bool = False
    """It gives way to a game's messages, goes to its own `topic`, and is given up if the bot may not post."""
    topic: int | None = None
    revision: int = 0
    """Tells a screen that changed and changed back from one that never did, in case of a crash between."""
