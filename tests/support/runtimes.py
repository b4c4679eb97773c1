"""The same world on each real runtime."""

import json
import uuid

from handlers.games.startup import introduce
from handlers.lambdas.clock import ClockFunction
from handlers.lambdas.courier import CourierFunction
from handlers.lambdas.webhook import WebhookFunction
from handlers.local.runtime import running
from handlers.local.time import SkippableClock
from handlers.services import Services
from infra.queue.sqs import SqsQueue
from infra.simulator.server import Server
from infra.store.dynamo import DynamoStore
from tests.support.aws import FakeAws
from tests.support.events import SECRET_SHA256, url_event
from tests.support.world import HeldQueue, World


class DynamoWorld(World):
    """The handlers on DynamoDB, with the queues still held."""

    def open_store(self):
        aws = self.exits.enter_context(FakeAws())
        return DynamoStore(aws.client("dynamodb"), self.exits.enter_context(aws.stack()).table)


class LambdaWorld(World):
    """The three functions on moto. Its delays follow the real clock, so the timers are held here."""

    def start(self):
        server = self.exits.enter_context(Server(self.telegram))
        self.aws = self.exits.enter_context(FakeAws())
        self.stack = stack = self.exits.enter_context(self.aws.stack())
        self.store = DynamoStore(self.aws.client("dynamodb"), stack.table)
        sqs = SqsQueue(self.aws.client("sqs"), stack.courier_url, stack.timer_url, stack.dead_letter_url)
        self.services = Services(self.store, sqs, self.now, **self.options)
        self.queue, self.calls_read = HeldQueue(self.now), 0
        self.webhook = WebhookFunction(self.services, SECRET_SHA256)
        self.courier = CourierFunction(self.services, server.url, lambda: self.telegram.token, sqs)
        self.exits.callback(self.courier.close)
        introduce(self.services, self.telegram.bot_id, self.telegram.username)

    def receive(self, update):
        response = self.webhook(url_event(update))
        assert response["statusCode"] == 200
        if response["body"]:
            call = json.loads(response["body"])
            self.telegram.call(call.pop("method"), call)

    def deliver(self):
        woken = self.aws.invoke(self.stack.courier_url, self.courier)
        rung = super().deliver()
        for call in self.aws.calls[self.calls_read :]:
            if call.action == "SendMessage" and call.request["QueueUrl"] == self.stack.timer_url:
                self.queue.send_later(call.request["MessageBody"], call.request.get("DelaySeconds", 0))
                rung = True
        self.calls_read = len(self.aws.calls)
        return bool(woken or rung)

    def sweep(self):
        ClockFunction(self.services)({"source": "aws.events", "detail-type": "Scheduled Event"})

    def ring(self, body):
        attributes = {"ApproximateReceiveCount": "1"}
        record = {"messageId": uuid.uuid4().hex, "receiptHandle": "r", "body": body, "attributes": attributes}
        assert ClockFunction(self.services)({"Records": [record]}) == {"batchItemFailures": []}


class RunWorld(World):
    """`pick-your-poison run`: long polling, SQLite and the in-process queue."""

    def start(self):
        self.server = self.start_server()
        self.clock = SkippableClock(self.now)
        self.switch_on()
        self.exits.callback(self.switch_off)

    def switch_on(self):
        database = self.folder / "poison.sqlite3"
        self.running = running(
            self.telegram.token, self.server.url, database, clock=self.clock, **self.options
        )
        self.bot = self.run(self.running.__aenter__())
        self.services, self.store = self.bot.services, self.bot.store

    def switch_off(self):
        self.run(self.running.__aexit__(None, None, None))

    def take_updates(self):
        self.run(self.telegram.until(lambda: not self.telegram.updates.pending))

    def deliver(self):
        self.run(self.bot.idle())
        return False

    def wait(self, seconds):
        """In one leap, as after a laptop's sleep."""
        self.settle()
        self.time += seconds
        self.clock.skip(0)
        self.settle()
