"""A group of friends who play by what they see on their phones."""

import random
import re

from core.state.options import Break
from handlers.games import groups
from handlers.games.cards import own_deck
from handlers.storage.unit_of_work import UnitOfWork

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


def counts_down_to(message):
    [moment] = [entity.unix_time for entity in message.entities if entity.time_format == "r"]
    return moment


def finger_on(message, label):
    """Gives a function that finds the button which is in that place now, in this message or a newer one."""
    [(rows_below, across)] = [
        (len(message.keyboard) - row, (buttons.index(button) + 0.5) / len(buttons))
        for row, buttons in enumerate(message.keyboard, 1)
        if (button := message.button(label)) in buttons
    ]

    was_newest = message is message.chat.last

    def under_it():
        newest = message.chat.last
        moved = was_newest and newest.buttons and newest is not message
        now = newest if moved or message.deleted or not message.buttons else message
        rows = now.keyboard[::-1][rows_below:]
        return now, rows[0][int(across * len(rows[0]))] if rows else None

    return under_it


class Party:
    """The first person is the group's admin, and the second opens its games.

    The group has turned the break off, unless it is given `breaks`.
    """

    def __init__(self, world, people=4, title="Friends", *, breaks=False, **group):
        self.world, self.title = world, title
        if isinstance(people, int):
            people = NAMES[:people]
        self.people = [self.newcomer(who) if isinstance(who, str) else who for who in people]
        self.admin, self.host = self.people[0], self.people[1 % len(self.people)]
        self.chat = world.telegram.group(title, [self.admin], self.people, **group)
        world.settle()
        if not breaks and self.chat.has_bot:
            self.do_without_breaks()

    def do_without_breaks(self):
        uow = UnitOfWork(self.world.services)
        settings = groups.of_chat(uow, self.chat.id).settings
        settings.defaults = settings.defaults.model_copy(update={"break_length": Break.OFF})
        self.world.store.commit(uow.writes())

    def newcomer(self, name, **details):
        """Someone who has pressed START."""
        person = self.world.telegram.person(name, **details)
        self.tell(person, "/start")
        return person

    def say(self, person, text, **how):
        """Says it in the group, and gives the bot's newest message there."""
        person.say(self.chat, text, **how)
        self.look()
        return self.chat.last if self.chat.bot_messages else None

    def tell(self, person, text, **how):
        person.tell_bot(text, **how)
        self.look()
        return person.chat.last

    def tap(self, person, label, message=None):
        """By default under the group's newest message with that button."""
        tap = person.tap(message or self.chat.find(button=label), label)
        self.look()
        assert tap.answered
        return tap

    def offers(self, person, chat, text=""):
        """Types the bot's name and the text there."""
        self.world.telegram.supports_inline = True
        query = person.ask_inline(chat, text)
        self.world.settle()
        assert query.answered
        return query

    def post_inline(self, person, chat, text=""):
        posted = person.post_inline(self.offers(person, chat, text))
        self.look()
        return posted

    def double_tap(self, person, label, message=None):
        """The second half lands on whatever is there 300 ms later. Gives both taps, or None for a miss."""
        message = message or self.chat.find(button=label)
        under_it, first = finger_on(message, label), person.tap(message, label)
        self.world.wait(0.3)
        message, button = under_it()
        second = person.tap_data(message, button.data) if button and button.data else None
        self.look()
        return first, second

    def look(self):
        """People take a moment to read, in a world where that matters."""
        seconds = self.world.time_to_read
        self.world.wait(seconds) if seconds else self.world.settle()

    def give_a_lead(self, person, points):
        uow = UnitOfWork(self.world.services)
        groups.of_chat(uow, self.chat.id).game.seat(person.id).score += points
        self.world.store.commit(uow.writes())

    def page_with(self, person, label, panel):
        """Leafs through the settings until that button shows."""
        if label not in panel.labels and "Back" in panel.labels:
            self.tap(person, "Back", panel)
        for page in [button.label for row in panel.keyboard[:-1] for button in row]:
            if label not in panel.labels:
                self.tap(person, page, panel)
            if label not in panel.labels:
                self.tap(person, "Back", panel)
        return panel

    def set(self, person, label, panel=None):
        return self.tap(person, label, self.page_with(person, label, panel or self.say(person, "/settings")))

    def menu(self, person):
        """As the board's button shows it, to them alone."""
        self.tap(person, "Menu")
        return self.chat.ephemeral_for(person)[-1]

    def private_menu(self, person):
        """As it opens where the group cannot show it."""
        self.chat.refuses_ephemeral = True
        person.follow(self.tap(person, "Menu").url)
        self.chat.refuses_ephemeral = False
        self.look()
        return person.chat.find("Menu for")

    def my_cards(self, person):
        self.tap(person, "My cards")
        return self.chat.ephemeral_for(person)[-1]

    def add_cards(self, *cards):
        return self.say(self.admin, "/addcard " + "\n".join(cards))

    def send_deck(self, *cards, by=None, caption="/deck", **how):
        (by or self.admin).send_document(self.chat, "cards.txt", "\n".join(cards).encode(), caption, **how)
        self.look()
        return self.chat.last

    @property
    def own_cards(self):
        return own_deck(UnitOfWork(self.world.services), self.world.stored(self.chat))

    @property
    def questions(self):
        """Every question and answer of the game."""
        lane = self.world.stored(self.chat).lane
        rounds = UnitOfWork(self.world.services).questions.all(lane, self.game.id)
        return [(each.question, each.answer) for asked in rounds for each in asked.exchanges]

    def vote_of(self, person):
        vote = self.game.round.phase.votes.get(person.id)
        return vote and vote.side + "2" * vote.doubled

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
            self.look()
            if until := self.game.break_until:
                self.world.wait(until - self.world.time)
            if ends := [message for message in self.chat.messages[before:] if " wins!" in message.text]:
                return ends[0]
        raise AssertionError(self.chat.transcript(5))

    def scores(self):
        lines = self.say(self.admin, "/score").text.splitlines()[1:]
        return {line.rpartition(":")[0]: int(line.rpartition(":")[2]) for line in lines}
