"""Watches a `Rig` from outside, and notes each broken promise."""

import json
import re
from collections import Counter, defaultdict
from functools import cache
from unittest.mock import patch

from core import moves
from core.decks import catalogue
from core.decks.ids import FIRST_WRITTEN, PLAYER, bare, is_built_in
from core.play.clock import alarm
from core.visibility import round_view
from handlers.courier.delivery import Delivery
from handlers.games import matches
from handlers.games.drawing import screens_of
from handlers.storage.chats import Group
from handlers.storage.queue_messages import Timer
from handlers.storage.unit_of_work import UnitOfWork
from handlers.views.text import split

ABOUT_A_GAME = re.compile(r"(a|h|b|v|u|back|join|start|cards):")
TURN_DATA = re.compile(r"[ahbuv]:-\d+:\w+:\d+:(n?[12]?\d|top[01]|[AB]2?|[ahb])")
TELLS_OF_VOTES = re.compile(r"🟦|🟩|B was handed in by|\(🔥×2\)|Audience:")


class Witness:
    def __init__(self, rig):
        self.rig, self.broken = rig, []
        self.groups, self.lobbies = {}, {}
        self.journal = defaultdict(list)
        """For each game, the moves whose write landed, with their times."""
        self.effects, self.harmless = Counter(), set()
        """By update: how many of its writes landed, and whether it was allowed but had nothing to change."""
        self.may_know, self.votes = defaultdict(set), defaultdict(set)
        self.written = {}
        self.audience, self.audience_in_time = defaultdict(set), Counter()
        """By round: who voted, and how many had before it ended."""
        self._made, self._committing, self._busy, self._lost_before = [], {}, False, 0
        rig.watchers.append(self)
        self._spy(matches, "play", self._play)
        self._spy(UnitOfWork, "commit", self._commit)
        self._spy(Delivery, "run", self._deliver)

    def expect(self, holds, promise, *evidence):
        # Noted and not raised, as the handlers would swallow the exception.
        if not holds:
            self.broken.append("\n".join([promise, *map(str, evidence)]))

    def landed(self, writes):
        this = self.rig.running[-1]
        made = self._committing.pop(id(this), [])
        for game_id, move, now in made:
            self.journal[game_id].append((move, now))
        if this.update and (
            any(not isinstance(move, moves.Unattended) for _, move, _ in made)
            or any(write.body and '"kind":"text"' in write.body for write in writes)
        ):
            self.effects[this.update] += 1
            self.expect(self.effects[this.update] == 1, "An update counted twice", this.update, made)
        for write in writes:
            if "#written#" in write.key and write.expected is None:
                self.rig.counts["written_cards"] += 1
                self.written[FIRST_WRITTEN + int(write.key.rpartition("#")[2])] = json.loads(write.body)[
                    "text"
                ]
            if write.partition.startswith("votes#"):
                self._audience_voted(write)
            if write.key == "head" and write.partition.startswith("g"):
                self._skips_only_what_was_seen(this.update, made, self.groups.get(write.partition))
                self._learn(Group.parse(write.body))

    def acknowledged(self, update, answer):
        text, number = answer and answer.text, update["update_id"]
        if text and text.startswith(
            ("Got it", "Your vote", "Six new cards", "Taken back", "A stand-in sat", "The game is on")
        ):
            self.expect(
                self.effects[number] or number in self.harmless, "An acknowledged move is lost", update
            )
        if text and text.startswith("Your vote"):
            own = update["callback_query"]["data"].rpartition(":")[2].replace("2", " ×2")
            self.expect(text == f"Your vote: {own}", "A secret leaked: another's vote", text)
        if text:
            self._keeps_hands_secret(update["callback_query"]["from"]["id"], text)

    def shown(self, message):
        chat, text = (message.receiver or message.chat).id, message.text
        self._keeps_hands_secret(chat, " ".join([text, *(button.label for button in message.buttons)]))
        for button in message.buttons:
            if button.data and button.data[1] == ":":
                may_be_there = chat > 0 or button.data.startswith("v:")
                self.expect(
                    may_be_there and TURN_DATA.fullmatch(button.data), "A secret leaked: data", button
                )
        if not (heading := re.search(r"Round (\d+)", text)):
            return
        number = int(heading[1])
        if TELLS_OF_VOTES.search(text):
            self.expect(number in self.may_know["reveals"], "A secret leaked: an early reveal", message)
        if chat < 0 and text.startswith("🎭"):
            shown = sum(map(int, re.findall(r"\d+", "".join(re.findall("Audience.*", text)))))
            counted = self.audience_in_time[number] <= shown <= len(self.audience[number])
            self.expect(
                counted or len(self.groups) > 1, "The audience is miscounted", message, self.audience[number]
            )
        if vote := re.search(r"Your vote: ([AB])( ×2)?", text):
            own = (vote[1], bool(vote[2])) in self.votes[chat, number]
            self.expect(own, "A secret leaked: another's vote", message)

    def delivered(self, lane):
        """Once the courier has nothing left to do or to wait for, the chats must match the game."""
        lost = self.rig.counts["message_lost"]
        if lane in self.groups and not (self._busy or self.rig.running) and self.rig.dice.random() < 0.3:
            group = self.groups[lane]
            if self._read != group:
                return  # The wake for the newer one failed, and whoever sent it has yet to try again.
            self.check_screens(group)
            if not lost and group.live_game:
                dues = [timer.due for timer in map(Timer.parse, self.rig.timers) if timer.lane == group.lane]
                self.expect(dues and min(dues) <= alarm(group.game), "A game has no timer", dues)

    def check_screens(self, group):
        if group.game is None or self.rig.telegram.chats[group.chat].id != group.chat:
            return
        wanted = defaultdict(list)
        uow = self.rig.uow()
        for screen in screens_of(uow, group, uow.ledgers.edit(group.lane)):
            for part in split(screen.text, screen.buttons):
                data = [button.data for row in part.buttons for button in row]
                wanted[screen.destination.id].append(((part.text, data), screen.send))
        for chat in [group.chat, *(user for user, player in group.match.players.items() if player.reachable)]:
            showing = {
                message: (message.html, [button.data for button in message.buttons])
                for message in self.rig.telegram.chats[chat].history
                if message.from_bot and message.chat_id == chat and not message.deleted
            }
            for looks, needed in wanted[chat]:
                there = looks in showing.values()
                self.expect(there or not needed, "A screen is missing", looks, *list(showing)[-3:])
            for message, looks in showing.items():
                live = any(data and ABOUT_A_GAME.match(data) for data in looks[1])
                # Replies keep their buttons, and so does a copy that the bot cannot know of.
                if live and "☠️" in message.text + "☠️" * (chat > 0) and message not in self.rig.unrecorded:
                    self.expect(
                        (looks, True) in wanted[chat], "A screen is out of date", message, *wanted[chat]
                    )

    def _audience_voted(self, write):
        _, lane, _, number = write.partition.split("#")
        self.rig.counts["audience_votes"] += 1
        self.audience[int(number)].add(write.key)
        if self.groups[lane].game.rounds_played < int(number):
            self.audience_in_time[int(number)] = len(self.audience[int(number)])

    def _skips_only_what_was_seen(self, update, made, before):
        if (date := self.rig.dates.get(update)) and any(isinstance(move, moves.Skip) for _, move, _ in made):
            self.expect(date >= before.match.phase_began, "A late /skip ended a later phase", update)

    def _keeps_hands_secret(self, chat, text):
        for group in self.groups.values():
            if (
                chat != group.chat
                and not (group.match and chat in group.match.players)
                and len(self.groups) > 2
            ):
                continue  # With many games on, they share cards.
            known = self.may_know[chat] | self.may_know[group.id]
            for seat in group.game.seats if group.game else ():
                for card in set(map(bare, seat.hand)) - known:
                    if is_built_in(card) and wording(card).search(text):
                        within = any(wording(card).search(_text(k)) for k in known if is_built_in(k))
                        self.expect(within, "A secret leaked: a hand", _text(card), text)
            for draft, writer in re.findall(r"(Draft number \d+ by (\w+))", text if group.game else ""):
                is_public = any(self.written.get(card) == draft for card in self.may_know[group.id])
                self.expect(is_public or int(writer, 16) == chat, "A secret leaked: a written card", text)

    def _learn(self, group):
        self.groups[str(group.lane)] = group
        if (game := group.game) is None:
            return
        public = self.may_know[group.id]
        self.may_know["reveals"].add(game.rounds_played)
        for seat in game.seats:
            self.may_know[seat.id].update(map(bare, seat.hand))
        if game.last:
            public.update(map(bare, game.last.cards("A") + game.last.cards("B")))
            self.may_know["reveals"].update(range(game.rounds_played))
        if game.round:
            public.update(map(bare, round_view(game).a + round_view(game).candidates))
            for seat, vote in getattr(game.round.phase, "votes", {}).items():
                self.votes[seat, game.round.number].add((vote.side, vote.doubled))

    def _spy(self, owner, name, spy):
        real = getattr(owner, name)
        self.rig.exits.enter_context(patch.object(owner, name, lambda *arguments: spy(real, *arguments)))

    def _play(self, real, uow, group, move):
        before = matches.in_progress(group).game
        if before.id not in self.lobbies:
            self.lobbies[before.id] = before.model_copy(deep=True)
        if changed := real(uow, group, move):
            vars(uow).setdefault("made", []).append((group, before.id, move))
        elif not isinstance(move, moves.Unattended):
            self.harmless.add(self.rig.running[-1].update)
        return changed

    def _commit(self, real, uow):
        # A refusal starts again from fresh records, and so drops the moves made on the old ones.
        made = [m for m in getattr(uow, "made", ()) if uow.groups.get(m[0].lane) is m[0]]
        this = id(self.rig.running[-1])
        self._committing[this] = [(game_id, move, uow.now) for _, game_id, move in made]
        try:
            real(uow)
        finally:
            self._committing.pop(this, None)

    async def _deliver(self, real, delivery):
        self._busy, self._read = True, delivery._outbox._chat
        await real(delivery)
        self._busy = bool(delivery.retries or delivery.failures)


def _text(card):
    return catalogue.text(card, "en")


@cache
def wording(card):
    """Matches a built-in card, whoever it names."""
    return re.compile(".+?".join(map(re.escape, _text(card).split(PLAYER))))
