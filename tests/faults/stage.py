"""Two groups frozen at a moment of play, which each fuzzed example can start from."""

import sqlite3
from contextlib import closing

from core.decks import catalogue
from core.decks.ids import PLAYER, is_built_in
from tests.faults.players import Crowd
from tests.faults.rig import Rig

MOMENTS = ("lobby", "a", "h", "b", "v", "ended")
TITLE, OWN_CARD = "Secret Society", "Lick the secret bus"


class Stage(Rig):
    """The outsider is in no group but their own, where they host a lobby. The onlooker has no seat."""

    def __init__(self):
        super().__init__(0)
        self.saved, self.answers, self.said = {}, [], []

    def __enter__(self):
        super().__enter__()
        telegram = self.telegram
        self.crowd = Crowd(self, 4, "3 untimed two-for-one", think=1, title=TITLE)
        self.chat, self.players = self.crowd.chat, list(self.crowd.chat.members)
        self.outsider, self.onlooker = telegram.person("Zed"), telegram.person("Yan")
        self.other_chat = telegram.group("Elsewhere", [self.outsider])
        self.chat.add(self.onlooker)
        self.outsider.start(), self.onlooker.start()
        self.outsider.say(self.other_chat, "/newgame")
        self.crowd.admin.say(self.chat, f"/addcard {OWN_CARD}")
        self.crowd.admin.send_document(self.chat, "cards.txt", b"One card\nAnother card", "/deck")
        self.crowd.admin.say(self.chat, "/stats", disguise="channel")
        for moment in MOMENTS:
            self.run(600, until=lambda moment=moment: self._moment() == moment)
            assert self._moment() == moment
            self.store._db.backup(copy := self.exits.enter_context(closing(sqlite3.connect(":memory:"))))
            self.saved[moment] = copy, self.time
        self.run(60)
        self._collect_samples()
        self.watchers[:] = [self]
        return self

    def _collect_samples(self):
        """A button of every screen, and an update of every kind. None of the updates is handled."""
        admin, chat, telegram = self.crowd.admin, self.chat, self.telegram
        for command in ("/settings", "/deck", "/newgame", "/kick"):
            admin.say(chat, command)
        for command in ("/birthday", "/language", "/forgetme"):
            admin.tell_bot(command)
        self.run(10)
        admin.tap(chat.find(button="Leave"), "Settings")
        self.run(10)
        versions = [version for message in chat.history + admin.chat.history for version in message.versions]
        buttons = {button.data for version in versions for row in version.keyboard for button in row}
        self.real_buttons = sorted(buttons - {None})

        topic = (forum := telegram.group("Forum", [admin], forum=True)).add_topic("Games")
        admin.say(forum, "/newgame 5 fast", topic=topic)
        admin.edit(admin.say(chat, "/addcard Lick a bus"), "/addcard Lick a tram")
        admin.say(chat, "/kick", reply_to=self.crowd.host.say(chat, "/ask Why?"))
        admin.say(chat, "/endgame", disguise="anonymous"), admin.say(chat, "/join", disguise="channel")
        admin.send_document(chat, "cards.csv", b"card\nOne", "/deck"), admin.send_sticker(admin.chat)
        admin.tell_bot("Because.", reply_to=admin.chat.last), admin.start("join")
        self.onlooker.say(chat, "/join"), self.onlooker.block_bot(), self.onlooker.unblock_bot()
        for data in {data.partition(":")[0]: data for data in self.real_buttons}.values():
            admin.tap_data((admin.chat if data[1] == ":" else chat).bot_messages[0], data)
        chat.remove(self.players[1]), chat.add(self.players[1]), chat.rename(TITLE)
        chat.mute_bot(), chat.kick_bot(), chat.add_bot()
        telegram.group("Growing", [admin]).upgrade()
        self.real_updates = telegram.take_updates()

    def _moment(self):
        game = self.stored(self.chat).game
        if game is None or len(game.seats) < len(self.players):
            return None
        return "ended" if game.ending else game.round.phase.name if game.round else "lobby"

    def restore(self, moment):
        copy, self.time = self.saved[moment]
        copy.backup(self.store._db)
        self.telegram.take_updates()
        for kept in (self._events, self.lanes, self.errors, self.answers, self.said, self.dead_letters):
            kept.clear()
        self.services.cache.clear()
        return self.stored(self.chat)

    def take(self, *updates):
        for update in updates:
            self._receive(update)
        self.run(10)
        assert (self.errors, self.dead_letters) == ([], [])

    def shown(self, message):
        self.said.append(message)

    def answered(self, answer):
        self.answers.append(answer)

    def secrets(self, group):
        names = [person.name for person in self.players]
        return [TITLE, OWN_CARD, *names, *self.hands(group.game, self.outsider)]

    def hands(self, game, other_than):
        held = [card for seat in game.seats if seat.id != other_than.id for card in seat.hand]
        return [max(catalogue.text(card, "en").split(PLAYER), key=len) for card in held if is_built_in(card)]
