"""Turns an outbox entry into the messages that it stands for."""

from dataclasses import replace

from core.state.game import Game
from handlers.games import groups
from handlers.games.cards import own_deck
from handlers.games.drawing import game_view
from handlers.storage.chats import ChatRecord, Group
from handlers.storage.ledger import Ledger
from handlers.storage.outbox import GameMessage, OutboxMessage, TextMessage
from handlers.storage.record import Unreadable
from handlers.storage.unit_of_work import UnitOfWork
from handlers.views import finale, race, reveal
from handlers.views.text import split
from handlers.views.words import words
from infra.telegram.messages import Message, Upload


def compose(uow: UnitOfWork, chat: ChatRecord, ledger: Ledger, item: OutboxMessage) -> list[Message]:
    if isinstance(item, TextMessage):
        parts = split(item.text, item.buttons, prompt=item.prompt)
        messages, rings = [replace(part, reply_to=item.reply_to) for part in parts], item.rings
    elif not isinstance(chat, Group):
        raise Unreadable("A person's outbox holds only text")
    elif isinstance(item, GameMessage):
        game = _game(uow, chat, item.game)
        messages = _about_game(uow, chat, game, ledger, item)
        rings = item.kind == "finale" and game.winner is not None
    else:
        messages, rings = _export(uow, chat), False
    return [replace(message, silent=not rings or message is not messages[-1]) for message in messages]


def excuse_for(uow: UnitOfWork, chat: ChatRecord, item: OutboxMessage, *, forbidden: bool) -> Message | None:
    """What to say instead of an upload that did not get through. Nobody asked for the chart."""
    if not isinstance(chat, Group):
        return None
    _ = groups.words_of(uow, chat)
    if isinstance(item, GameMessage):
        return (
            Message(_("📈 No chart this time: this group does not let me send photos."))
            if forbidden
            else None
        )
    if forbidden:
        return Message(
            _("⚠️ This group does not let me send files. Ask an admin to allow them, then tap Export.")
        )
    return Message(_("⚠️ Telegram would not take the file. Tap Export again in a few minutes."))


def _about_game(
    uow: UnitOfWork, group: Group, game: Game, ledger: Ledger, item: GameMessage
) -> list[Message]:
    view = game_view(uow, group, game, ledger, also_round=item.round)
    if item.kind == "reveal":
        for finished in (*view.behind, game.last):
            if finished and finished.number == item.round:
                screen = reveal.announcement(view, finished)
                return split(screen.text, screen.buttons)
        raise Unreadable("A finished round is missing")

    reveals = [each.reveal for each in uow.finished_rounds.all_readable(group.lane, game.id)]
    if item.kind == "finale":
        return finale.finale(view, reveals)
    # Pillow is slow to import, and needed once a game.
    from infra.chart.lettering import known_by_number
    from infra.chart.race import race_chart

    racers = race.racers(view, reveals)
    if not racers:
        return []
    picture = Upload("race.png", race_chart(racers, game.options.target), photo=True)
    return [Message(race.caption(view, known_by_number(racers)), upload=picture)]


def _game(uow: UnitOfWork, group: Group, game_id: str) -> Game:
    if group.game and group.game.id == game_id:
        return group.game
    if finished := uow.finished_games.get(group.lane, game_id):
        return finished.game
    raise Unreadable("A finished game is missing")


def _export(uow: UnitOfWork, group: Group) -> list[Message]:
    from infra.deckfiles.export import export_deck

    _, cards = words(group.settings.language), own_deck(uow, group)
    if not cards:
        return [Message(_("The deck is empty."))]
    caption = _.plural("📤 The group's {count} card.", "📤 The group's {count} cards.", len(cards))
    return [Message(caption, upload=Upload(*export_deck(cards)))]
