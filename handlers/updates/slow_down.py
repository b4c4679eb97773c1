"""Who pays for an update, and what is said to someone who has passed their budget. It reads no record."""

from math import ceil

from handlers.games import budget
from handlers.services import Services
from handlers.storage.requests import Command, Event, Request, Tap, Text
from handlers.updates.parse import InlineQuery, InlineTap
from handlers.views.words import words
from infra.telegram.messages import Answer, DirectReply

AnyRequest = Request | InlineQuery | InlineTap


def payer_of(request: AnyRequest) -> int | None:
    """A keystroke stores nothing. All anonymous admins have one id, and so one budget."""
    return None if isinstance(request, InlineQuery) else request.sender.id


def must_be_heard(request: AnyRequest) -> bool:
    """Nothing else would tell the bot of these, and once it knows, a repeat writes nothing."""
    return isinstance(request, Event) and request.what in ("bot removed", "member left", "upgraded")


def answer(services: Services, request: AnyRequest, payer: int) -> Answer | DirectReply | None:
    text = words(request.sender.language).plural(
        "Slow down, please: you have sent me a lot lately. Try again in {count} minute.",
        "Slow down, please: you have sent me a lot lately. Try again in {count} minutes.",
        ceil(budget.wait_for(services, payer) / 60),
    )
    if isinstance(request, Tap | InlineTap):
        return Answer(request.query, text, alert=True)
    if isinstance(request, Command | Text) and budget.is_to_be_told(services, payer):
        return DirectReply(request.origin.chat, text, request.origin.topic)
    return None
