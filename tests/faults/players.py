"""People who act only on what their phones show."""

import itertools
import random
import re

from handlers.updates.actions.questions import could_answer
from infra.simulator.world.groups import UPGRADE_ORDERS
from tests.support.party import NAMES, finger_on

PATIENCE = 20
"""Seconds after which someone taps again, if the first tap seems to have done nothing."""
CHOICE = re.compile(r"(a|h|b|v|picked):")
WHIMS = (
    *("doze", "ask_for_hand", "tap_twice", "tap_twice", "ask", "ask", "leave", "add_card", "ask_score"),
    *("open_menu", "pause", "skip", "ask_for_board", "block", "upgrade"),
    *("type_a_label", "type_a_label", "chatter", "chatter", "chatter", "change_their_mind"),
    *(
        "write",
        "write",
        "write",
        "take_a_new_hand",
        "lock_and_unlock",
        "restart_the_app",
        "double_tap_the_menu",
        "send_a_command_late",
    ),
)


class Crowd:
    """One group and one game. The first person is its admin and never leaves; the last is the host."""

    def __init__(
        self,
        rig,
        people,
        words="3",
        *,
        stand_ins=0,
        whimsy=0,
        think=4,
        seed=0,
        title="Friends",
        in_group=0,
        impatience=0,
        audience=0,
    ):
        """`in_group` is the chance of playing a turn there, and `impatience` of tapping Next round."""
        self.in_group, self.impatience = in_group, impatience
        self.rig, self.dice = rig, random.Random(f"crowd {seed}")
        self.words, self.stand_ins, self.whimsy, self.think = words, stand_ins, whimsy, think
        persons = [rig.telegram.person(name) for name in NAMES[:people]]
        self.audience = [rig.telegram.person(f"Watcher {number}") for number in range(audience)]
        self.chat = rig.telegram.group(title, persons[:1], persons + self.audience)
        self.players = {person.id: Player(self, person) for person in persons}
        self.admin, self.host = persons[0], persons[-1]
        self.lobby = self.game_id = None
        self.taps, self.numbers, self.cards = 0, itertools.count(1), []
        self.meant = set()
        """All that anyone typed for others to see."""
        rig.watchers.append(self)
        for person in persons:
            if person is self.host or self.dice.random() < 0.3:
                person.start()
        rig.after(1, lambda: self.say(self.host, f"/newgame {words}"))

    def say(self, person, command, **how):
        """With the bot's name, if this group does not deliver a bare command."""
        telegram, (name, space, rest) = self.rig.telegram, command.partition(" ")
        name += "" if telegram.bare_commands else f"@{telegram.username}"
        return person.say(self.chat, name + space + rest, **how)

    def words_for_all(self):
        self.meant.add(text := f"Words number {next(self.numbers)}?")
        return text

    def shown(self, message):
        if message.chat is self.chat and not message.edits and not message.deleted:
            self._react_to(message)
        if player := self.players.get((message.receiver or message.chat).id):
            player.notice()
        elif message.chat is self.chat and ("Who's in?" in message.text or "Paused" in message.text):
            if "Who's in?" in message.text:
                game_id = message.button("Join").data.split(":")[2] if message.buttons else None
                self.game_id = self.game_id or game_id
                self.lobby = message if game_id == self.game_id else self.lobby
            for player in self.players.values():
                player.notice()

    def _react_to(self, message):
        def soon(person, label):
            data = message.button(label).data
            self.rig.after(self.dice.uniform(0, self.think), lambda: person.tap_data(message, data), "player")

        if "Next round" in message.labels:
            for player in self.players.values():
                if self.dice.random() < self.impatience:
                    soon(player.person, "Next round")
        elif "A ×2" in message.labels and not message.receiver:
            for watcher in self.audience * 2:
                soon(watcher, self.dice.choice(["A", "B", "A ×2"]))

    def answered(self, answer):
        for player in self.players.values() if answer.url else ():
            player.notice()

    def poke(self):
        """What people do when nothing has happened for long."""
        self.say(self.admin, "/score")
        for player in self.players.values():
            if not player.person.blocked:
                player.person.tell_bot("/hand")


class Player:
    def __init__(self, crowd, person):
        self.crowd, self.person, self.rig, self.dice = crowd, person, crowd.rig, crowd.dice
        self.tapped, self.ignored, self.links = {}, set(), []
        self.next_look = self.asked_to_ask = None
        self.in_two_minds = False
        self.on_the_board = set()
        """Their taps there. The board may have been behind, so a refusal is no reason to give up the turn."""

    def notice(self, seconds=None):
        seconds = seconds or self.dice.uniform(0, self.crowd.think)
        if self.next_look is None or self.rig.time + seconds < self.next_look:
            due = self.next_look = self.rig.time + seconds
            self.rig.after(seconds, lambda: self.next_look == due and self.look(), "player")

    def look(self):
        self.next_look = None
        if self.person.blocked:
            return
        for tap in [tap for tap in self.links if tap.url]:
            self.links.remove(tap)
            self.person.follow(tap.url)
        for message, label in itertools.chain(self.in_private(), self.in_the_group()):
            key = message, message.edits, label
            earlier = self.tapped.get(key)
            if (
                earlier
                and earlier.text
                and not earlier.text.startswith(("Got it.", "That was your old"))
                and earlier not in self.on_the_board
            ):
                continue
            self.notice(PATIENCE)
            if not earlier or self.rig.time >= earlier.at + PATIENCE - 1:
                self.tapped[key] = self.tap(message, label) if label else self.take_turn(message)
                return

    def in_private(self):
        for message in reversed(self.person.chat.history[-12:] + self.crowd.chat.ephemeral_for(self.person)):
            if not message.from_bot or message.deleted or message in self.ignored:
                continue
            if message.force_reply:
                self.ignored.add(message)
                if "Write a card" in message.text:
                    draft = f"Draft number {next(self.crowd.numbers)} by {self.person.id:x}"
                    self.person.tell_bot(draft, reply_to=message)
                elif not (self.in_two_minds and "✍️" in message.text):
                    self.person.tell_bot(self.crowd.words_for_all(), reply_to=message)
            elif message.keyboard and (data := message.keyboard[0][0].data):
                if data.startswith(("back:", "add:")):
                    yield message, message.labels[0]
                elif "Hand it in" in message.labels and "Draft" in message.text:
                    yield message, "Hand it in"
                elif CHOICE.match(data) and "Your vote" not in message.text:
                    yield message, None

    def in_the_group(self):
        crowd, lobby = self.crowd, self.crowd.lobby
        if lobby and lobby.keyboard and not lobby.deleted:
            seated = lobby.text.count("•")
            if not re.search(rf"•\s{self.person.name}", lobby.text):
                yield lobby, "Join"
            elif self.person is crowd.host and seated - lobby.text.count("🤖") == len(crowd.players):
                yield lobby, "Add stand-in" if seated < len(crowd.players) + crowd.stand_ins else "Start"
        if self.person is crowd.admin:
            for message in crowd.chat.messages[-12:]:
                if "clock stands still" in message.text and message.keyboard:
                    yield message, "Resume"

    def tap(self, message, label):
        self.crowd.taps += 1
        tap = self.person.tap(message, label)
        if label in ("Join", "Menu", "My cards", "Write my own"):
            self.links.append(tap)
        return tap

    def take_turn(self, message):
        if self.dice.random() < self.crowd.whimsy:
            getattr(self, self.dice.choice(WHIMS))(message)
        return None if message in self.ignored or self.person.blocked else self.choose(message)

    def choose(self, message):
        label = self.dice.choice(self.moves_on(message))
        if not message.receiver and self.dice.random() < self.crowd.in_group:
            on_the_board = label if "A" in message.labels else "My cards"
            if boards := [each for each in self.crowd.chat.messages[-12:] if on_the_board in each.labels]:
                self.on_the_board.add(tap := self.tap(boards[-1], on_the_board))
                return tap
        return self.tap(message, label)

    def moves_on(self, message):
        """Take back is on show from the start, but nobody taps it before they have picked."""
        idle = ("ask:", "picked:", "write:", "swap:") + (() if "Your first" in message.text else ("u:",))
        return [
            button.label for button in message.buttons if button.data and not button.data.startswith(idle)
        ]

    def say(self, text):
        return self.crowd.say(self.person, text)

    def doze(self, message):
        if "⏳" in message.text and not message.receiver:
            self.ignored.add(message)

    def write(self, message):
        if "Write my own" in message.labels:
            self.tap(message, "Write my own")
            self.look_away(message)

    def take_a_new_hand(self, message):
        """They may then tap a card before the new ones show."""
        if "New hand" in message.labels:
            self.tap(message, "New hand")

    def ask_for_hand(self, _):
        self.person.tell_bot("/hand")

    def tap_twice(self, message):
        """The second half lands on whatever is under the finger by then."""
        self.double_tap(message, self.dice.choice(self.moves_on(message)))
        self.look_away(message)

    def double_tap(self, message, label):
        under_it = finger_on(message, label)
        self.tap(message, label)

        def again():
            under, button = under_it()
            if button and button.data and not button.data.startswith(("ask:", "go:")):
                self.tap(under, button.label)

        self.rig.after(0.3, again, "player")

    def double_tap_the_menu(self, _):
        menus = self.menus_with("Skip")
        self.double_tap(menus[-1], "Skip") if menus else self.open_menu(None)

    def lock_and_unlock(self, _):
        for label in ("Unlock table", "Lock table"):
            if menus := self.menus_with(label):
                self.tap(menus[-1], label)
                return
        self.open_menu(None)

    def menus_with(self, label):
        seen = self.person.chat.bot_messages + self.crowd.chat.ephemeral_for(self.person)
        return [message for message in seen if label in message.labels]

    def restart_the_app(self, _):
        self.person.restart_app()

    def look_away(self, message):
        self.ignored.add(message)
        self.rig.after(8, lambda: (self.ignored.discard(message), self.notice()))

    def any_message(self, chat):
        return self.dice.choice([None, *chat.history[-8:]])

    def type_a_label(self, message):
        label = self.dice.choice(self.moves_on(message)).replace("×", "x")
        self.person.tell_bot(
            self.dice.choice([label, label.lower()]), reply_to=self.any_message(self.person.chat)
        )
        self.look_away(message)

    @property
    def may_be_prompted(self):
        """From tapping "Ask the judge" until they have seen its prompt go."""
        prompts = [
            each for each in self.person.chat.history if each.force_reply and "ask the judge" in each.text
        ]
        return self.asked_to_ask and not any(
            each.deleted and each.at >= self.asked_to_ask for each in prompts
        )

    def chatter(self, _=None):
        """They talk, in reply to anything. Only a judge with a question open means that as an answer."""
        if self.may_be_prompted or self.person.blocked:
            return
        chat, text = (
            self.dice.choice([self.person.chat, self.crowd.chat]),
            f"Chatter {next(self.crowd.numbers)}",
        )
        quoted, game = self.any_message(chat), self.rig.stored(self.crowd.chat).game
        if quoted and quoted.from_bot and could_answer(game, self.person.id):
            self.crowd.meant.add(text)
        self.person.say(chat, text, reply_to=quoted)
        self.rig.after(self.dice.uniform(0, 15), self.chatter) if self.dice.random() < 0.5 else None

    def change_their_mind(self, message):
        if "Ask the judge" in message.labels and not self.may_be_prompted:
            self.ask_for_a_prompt(message)
            self.in_two_minds = True
            self.rig.after(self.dice.uniform(2, 10), self.chatter)

    def ask_for_a_prompt(self, message):
        self.asked_to_ask, self.in_two_minds = self.rig.time, False
        self.tap(message, "Ask the judge")

    def send_a_command_late(self, _):
        said = self.say(self.dice.choice(["/skip", "/skip", "/pause", f"/ask {self.crowd.words_for_all()}"]))
        self.rig.held_up[said.update["update_id"]] = self.dice.uniform(3, 60)

    def ask(self, message):
        if "Ask the judge" in message.labels:
            if self.dice.random() < 0.5 and not self.may_be_prompted:
                self.ask_for_a_prompt(message)
            else:
                self.say(f"/ask {self.crowd.words_for_all()}")
            self.look_away(message)

    def leave(self, _):
        if self.person is not self.crowd.admin:
            self.say("/leave")
            if self.dice.random() < 0.7:
                self.rig.after(self.dice.uniform(1, 30), self.come_back)

    def come_back(self):
        self.say("/join")
        self.rig.after(60, lambda: (self.tapped.clear(), self.notice()))

    def add_card(self, _):
        self.crowd.cards.append(card := f"Lick bus number {next(self.crowd.numbers)}")
        self.say(f"/addcard {card}")

    def ask_score(self, _):
        self.say("/score")

    def open_menu(self, _):
        if boards := [message for message in self.crowd.chat.messages if "Menu" in message.labels]:
            self.tap(boards[-1], "Menu")

    def pause(self, _):
        self.say("/pause")

    def skip(self, _):
        self.say("/skip")

    def ask_for_board(self, _):
        self.say("/newgame")

    def block(self, _):
        if self.person is not self.crowd.admin:
            self.person.block_bot(tell_bot=self.dice.random() < 0.5)
            # Later than any late update: Telegram never tells of a return before the block itself.
            self.rig.after(self.dice.uniform(90, 120), self.unblock)

    def unblock(self):
        self.person.start()
        self.notice()

    def upgrade(self, _):
        if not self.crowd.chat.supergroup:
            self.crowd.chat.upgrade(order=self.dice.choice(UPGRADE_ORDERS))
