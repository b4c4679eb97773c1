"""A deployed stack and a simulated Telegram, and how people play on them."""

from dataclasses import dataclass

from handlers.sandbox.verbs import TURNS, VOTE, buttons_for, newest
from infra.simulator.telegram import Telegram
from tests.rehearsal.failure import Failure
from tests.rehearsal.stack import Stack
from tests.rehearsal.watch import Watch
from tests.support.aws import FakeAws

MOST_PHASES = 200


@dataclass
class Stage:
    telegram: Telegram
    aws: FakeAws
    stack: Stack
    watch: Watch

    def queued(self, queue):
        names = ["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"]
        url = self.stack.attribute(queue)
        reply = self.aws.client("sqs").get_queue_attributes(QueueUrl=url, AttributeNames=names)
        return sum(map(int, reply["Attributes"].values()))

    def settle(self):
        """Waits until the bot has nothing left to do but wait for its timers."""
        self.watch.until("the webhook to take every update", lambda: not self.telegram.updates.pending)
        self.watch.until(
            "the courier to finish", lambda: not self.queued("CourierQueue") + self.queued("SideQueue")
        )

    def see(self, chat, text="", *, button=None, seconds=30):
        what = f"{text or button!r} in {chat!r}"
        return self.watch.until(what, lambda: chat.find(text, button=button), seconds)

    def say(self, person, chat, text):
        person.say(chat, text)
        self.settle()

    def tap(self, person, chat, label):
        tap = person.tap(self.see(chat, button=label), label)
        self.watch.until(f"an answer to {label!r}", lambda: tap.answered)
        if tap.url:
            person.follow(tap.url)
        self.settle()

    def open_lobby(self, group, words):
        group.owner.start()
        self.settle()
        self.say(group.owner, group, f"/newgame {words}")

    def start_game(self, group):
        for person in group.members[1:]:
            self.tap(person, group, "Join")
        self.tap(group.owner, group, "Start")

    def play_phase(self, people, choose):
        """Everyone with a turn plays it at once. `choose` picks from the data of a turn's buttons."""
        with self.telegram.monitor.lock:
            for person in people:
                if turn := newest(person.chat, *TURNS):
                    person.tap_data(turn.message, choose(buttons_for(turn.message, *TURNS)))
                elif next_round := newest(person.chat, "next"):
                    person.tap_data(*next_round)
        self.settle()

    def play_until(self, what, reached, people, choose):
        for _ in range(MOST_PHASES):
            # A turn that closely follows its player's tap is held for a second.
            self.watch.until(f"a turn or {what}", lambda: reached() or self._has_a_turn(people))
            with self.telegram.monitor.lock:
                if found := reached():
                    return found
            self.play_phase(people, choose)
        raise Failure(f"{MOST_PHASES} phases were played without {what}")

    def voters(self, group):
        return [person for person in group.members if newest(person.chat, VOTE)]

    def _has_a_turn(self, people):
        return any(newest(person.chat, *TURNS, "next") for person in people)
