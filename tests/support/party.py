"""A group of friends who play by what they see on their phones."""

import random
import re

NAMES = (
    *("Ana", "Ben", "Cleo", "Dara", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jude", "Kiri", "Lena"),
    *("Milo", "Nia", "Omar", "Pia", "Quin", "Rosa", "Sami", "Tao", "Uma", "Vik", "Wen", "Xia", "Yara"),
)


def turn_of(person, title=""):
    """Their newest message that waits for a card or holds a ballot."""
    for message in reversed(person.chat.bot_messages[-8:]):
        if title in message.text and {"1", "2", "A"} & set(message.labels) and "Round" in message.text:
            return message
    return None


class Party:
    """The first person is the group's admin, and the second opens its games."""

    def __init__(self, world, people=4, title="Friends", **group):
        self.world, self.title = world, title
        if isinstance(people, int):
            people = NAMES[:people]
        self.people = [self.newcomer(who) if isinstance(who, str) else who for who in people]
        self.admin, self.host = self.people[0], self.people[1 % len(self.people)]
        self.chat = world.telegram.group(title, [self.admin], self.people, **group)
        world.settle()

    def newcomer(self, name, **details):
        """Someone who has pressed START."""
        person = self.world.telegram.person(name, **details)
        self.tell(person, "/start")
        return person

    def say(self, person, text, **how):
        """Says it in the group, and gives the bot's newest message there."""
        person.say(self.chat, text, **how)
        self.world.settle()
        return self.chat.last if self.chat.bot_messages else None

    def tell(self, person, text, **how):
        person.tell_bot(text, **how)
        self.world.settle()
        return person.chat.last

    def tap(self, person, label, message=None):
        """By default under the group's newest message with that button."""
        tap = person.tap(message or self.chat.find(button=label), label)
        self.world.settle()
        assert tap.answered
        return tap

    def open(self, words="", **how):
        self.say(self.host, f"/newgame {words}", **how)
        for person in self.people:
            if person is not self.host:
                self.tap(person, "Join", self.lobby)
        return self

    def start(self, words="", **how):
        self.open(words, **how)
        self.tap(self.host, "Start", self.lobby)
        return self

    @property
    def lobby(self):
        return self.chat.find("Who's in?")

    @property
    def board(self):
        return self.chat.find(button="Menu")

    @property
    def reveals(self):
        return [message for message in self.chat.bot_messages if message.text.startswith("🎭")]

    @property
    def game(self):
        return self.world.stored(self.chat).game

    @property
    def judge(self):
        return self.person(self.game.round.judge)

    @property
    def pickers(self):
        return [self.person(seat) for seat in self.game.pickers() if seat > 0]

    @property
    def awaited(self):
        return [self.person(seat) for seat in self.game.awaited()]

    @property
    def step(self):
        return self.game.round and f"{self.game.round.number}{self.game.round.phase.name}"

    def person(self, seat):
        return self.world.telegram.people.get(seat)

    def turn(self, person):
        return turn_of(person, self.title)

    def play(self, person, label=None):
        """Taps a button of their turn: by default the first."""
        message = self.turn(person)
        return self.tap(person, label or next(filter(None, message.labels)), message)

    def play_until(self, phase):
        while self.game.round.phase.name != phase:
            self.play(self.awaited[0])
        return self

    def vote(self, *labels):
        """Plays on to the vote, and has the pickers vote in seat order. Gives the newest reveal."""
        for picker, label in zip(self.play_until("v").pickers, labels, strict=False):
            self.play(picker, label)
        return self.reveals[-1] if self.reveals else None

    def play_to_the_end(self, seed=0):
        """Taps at random on whatever the phones show, and gives the closing message."""
        dice, before = random.Random(seed), len(self.chat.messages)
        for _ in range(500):
            for person in self.people:
                if (message := self.turn(person)) and "Your vote" not in message.text:
                    person.tap(
                        message, dice.choice([x for x in message.labels if re.match(r"\d|[AB]\b|Top", x)])
                    )
            self.world.settle()
            if ends := [message for message in self.chat.messages[before:] if " wins" in message.text]:
                return ends[0]
        raise AssertionError(self.chat.transcript(5))

    def scores(self):
        lines = self.say(self.admin, "/score").text.splitlines()[1:]
        return {line.rpartition(":")[0]: int(line.rpartition(":")[2]) for line in lines}
