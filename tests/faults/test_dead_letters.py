"""What can never be processed is set aside, and its group goes on, on both runtimes."""

import asyncio
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from handlers.games import groups
from handlers.games.startup import introduce
from handlers.lambdas.clock import ClockFunction
from handlers.lambdas.courier import CourierFunction
from handlers.local.runtime import running
from handlers.local.time import SkippableClock
from handlers.services import Services
from handlers.storage.outbox import AdminsJob, GameMessage, OutboxEntry, TextMessage
from handlers.storage.requests import Command, Origin, Sender
from handlers.storage.unit_of_work import UnitOfWork
from handlers.updates.receive import receive
from infra.queue.local import DEAD_LETTERS
from infra.queue.sqs import SqsQueue
from infra.simulator.server import Server
from infra.simulator.telegram import Telegram
from infra.store.base import Write
from infra.store.dynamo import DynamoStore


def on_aws(exits, telegram, url, clock, fixture):
    aws, stack = fixture("aws"), fixture("stack")
    queue = SqsQueue(aws.client("sqs"), stack.courier_url, stack.timer_url, stack.dead_letter_url)
    services = Services(DynamoStore(aws.client("dynamodb"), stack.table), queue, clock.now, paced=False)
    introduce(services, telegram.bot_id, telegram.username)
    courier = CourierFunction(services, url, lambda: telegram.token, queue)
    exits.enter_context(closing(courier))

    def settle(first=lambda: None):
        first()
        for update in telegram.take_updates():
            receive(services, update)
        while aws.invoke(stack.courier_url, courier) + aws.invoke(stack.timer_url, ClockFunction(services)):
            pass

    def dead_letters():
        return [record["body"] for record in aws.receive(stack.dead_letter_url)]

    return SimpleNamespace(services=services, settle=settle, dead_letters=dead_letters)


def on_one_computer(exits, telegram, url, clock, fixture):
    run = exits.enter_context(asyncio.Runner()).run
    context = running(telegram.token, url, fixture("tmp_path") / "bot.db", paced=False, clock=clock)
    bot = run(context.__aenter__())
    exits.callback(lambda: run(context.__aexit__(None, None, None)))

    async def settle(first):
        first()
        await telegram.until(lambda: not telegram.updates.pending)
        await bot.idle()

    return SimpleNamespace(
        services=bot.services,
        settle=lambda first=lambda: None: run(settle(first)),
        dead_letters=lambda: [item.body for item in bot.store.query(DEAD_LETTERS, "")],
    )


@pytest.mark.parametrize("runtime", [on_aws, on_one_computer])
def test_junk_messages_and_damaged_posts_become_dead_letters_and_the_group_goes_on(runtime, request):
    clock = SkippableClock(lambda: 1_800_000_000)
    telegram = Telegram(clock.now)
    with ExitStack() as exits:
        bot = runtime(
            exits, telegram, exits.enter_context(Server(telegram)).url, clock, request.getfixturevalue
        )
        services, ana = bot.services, telegram.person("Ana", started=True)
        chat = telegram.group("Friends", [ana])
        lane = f"g{chat.id}"
        bot.settle()

        def spoil():
            services.queue.send(lane, "junk wake")
            services.queue.send_later("junk timer", 0)
            uow = UnitOfWork(services)
            group = groups.by_id(uow, chat.id)
            uow.outbox.add(group, TextMessage(text="To be damaged"))
            damaged = OutboxEntry.KEY.format(group.outbox_number)
            uow.outbox.add(group, GameMessage(kind="reveal", game="no-such-game", round=1))
            senseless = Command(
                update=1,
                sender=Sender(id=1, name="senseless"),
                origin=Origin(chat=-404, private=False),
                name="score",
            )
            services.store.commit([Write("g-404", "head", "junk group", None)])
            uow.outbox.add(group, AdminsJob(request=senseless, asked_at=0))
            uow.outbox.add(group, TextMessage(text="Behind them all"))
            services.store.commit([write for write in uow.writes() if write.key != damaged])
            services.store.commit([Write(lane, damaged, '{"item": "junk post', None)])
            ana.say(chat, "/newgame")

        bot.settle(spoil)
        bot.settle(lambda: ana.say(chat, "/rules"))
        dead = bot.dead_letters()
        marks = ["junk wake", "junk timer", "junk post", "no-such-game", "senseless"]
        assert [sum(mark in body for body in dead) for mark in marks] == [1] * len(marks)
        assert services.store.query(lane, "post#") == []
    for text in ("Behind them all", "Who's in?", "How to play"):
        assert sum(text in message.text for message in chat.bot_messages) == 1
