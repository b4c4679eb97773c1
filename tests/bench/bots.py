"""The two contenders, deployed: real processes, each with a Telegram and an AWS of its own on loopback.

One thing happens at a time, so nothing that is timed competes for a core. A `Party` can play on either.
"""

import json
import time
from collections import Counter
from contextlib import ExitStack, closing, contextmanager

import botocore.session

from handlers.games.startup import introduce
from handlers.services import Services
from infra.simulator.server import Server
from infra.simulator.telegram import Telegram
from infra.store.dynamo import DynamoStore
from tests.bench import artifacts, trips
from tests.bench.aws import DEAD_LETTERS, LANES, TIMERS, Aws
from tests.rehearsal.failure import expect
from tests.rehearsal.function import REGION, Function
from tests.rehearsal.loopback import serve
from tests.support.events import SECRET_SHA256, url_event

TABLE = "games"


class Bot:
    time_to_read = 0

    def __init__(self, folder, *, paced=False):
        self.code, self.paced, self.skipped = folder / "artifact", paced, 0.0
        self.telegram = Telegram(self.now, rate_limits=paced)
        self.aws = Aws(self.now, self.telegram.token)
        self.functions, self.seconds = [], Counter()
        self._exits, self._telegram_delay = ExitStack(), trips.TELEGRAM

    def __enter__(self):
        self._server = self._exits.enter_context(Server(self.telegram))
        aws_url = self._exits.enter_context(serve(self.aws.respond))
        self._calibrate(aws_url)
        self._introduce(aws_url)
        self.deploy(
            {"AWS_ENDPOINT_URL": aws_url, "TELEGRAM_API_URL": self._server.url, "POISON_TABLE": TABLE}
        )
        return self

    def __exit__(self, *_):
        self._exits.close()

    def now(self):
        return time.time() + self.skipped

    @contextmanager
    def distant(self):
        """Calls take their round trips. The moves that only set a scene go without."""
        self.aws.distant, self._server.delay = True, self._telegram_delay
        yield
        self.aws.distant, self._server.delay = False, 0

    def settle(self):
        """Returns how long the webhook took to respond to the last update, if there was one."""
        seconds = self.take_updates()
        self.work_queues()
        return seconds

    def take_updates(self):
        seconds = None
        for update in self.telegram.take_updates():
            response, seconds = self.invoke(self.webhook, url_event(update))
            expect(response["statusCode"] == 200, f"The webhook responded {response}")
            if response["body"]:
                call = json.loads(response["body"])
                self.telegram.call(call.pop("method"), call)
        return seconds

    def work_queues(self):
        pass

    def await_held_turns(self):
        """A turn that closely follows its player's tap is held for a second."""
        while soon := [timer.due for timer in self.aws.queues[TIMERS] if timer.due < self.now() + 2]:
            time.sleep(max(0, min(soon) - self.now()))
            self.settle()

    def invoke(self, function, event):
        began = time.perf_counter()
        result = function.invoke(event | {"skipped": self.skipped})
        seconds = time.perf_counter() - began
        self.seconds[function] += -(-seconds // 0.001) / 1000  # Lambda bills by the millisecond begun.
        return result, seconds

    def check(self):
        """A bot that is quick because it failed must not be timed."""
        for function in self.functions:
            troubles = [line for line in function.log if '"level":"INFO"' not in line]
            expect(not troubles, "\n".join([f"{function.name} logged:", *troubles[:20]]))
        refused = [call for call in self.telegram.calls if call.status != 200]
        expect(not refused, f"Telegram refused {refused[:3]}")

    def add(self, function):
        self.functions.append(self._exits.enter_context(function))
        return function

    def _calibrate(self, aws_url):
        """Takes the stand-ins' own time off their delays, so that a call takes its round trip and no less."""
        read = json.dumps({"Key": {"pk": {"S": "none"}, "sk": {"S": "none"}}})
        with self.distant():
            to_aws = trips.quickest(aws_url, "X-Amz-Target: DynamoDB_20120810.GetItem\r\n", read)
            to_telegram = trips.quickest(f"{self._server.url}/bot{self.telegram.token}/getMe")
        self.aws.overhead = to_aws - trips.DYNAMODB
        self._telegram_delay -= to_telegram - trips.TELEGRAM

    def _introduce(self, aws_url):
        client = botocore.session.get_session().create_client(
            "dynamodb", REGION, endpoint_url=aws_url, aws_access_key_id="none", aws_secret_access_key="none"
        )
        with closing(client):
            services = Services(DynamoStore(client, TABLE), queue=None)
            introduce(services, self.telegram.bot_id, self.telegram.username)
        self.aws.billed.clear()


class Baseline(Bot):
    def deploy(self, variables):
        variables |= {"TELEGRAM_BOT_TOKEN": self.telegram.token}
        self.webhook = self.add(Function("Baseline", self.code, "baseline.handler", variables))


class Ours(Bot):
    """With `paced`, the functions' clocks can be moved on, so that a game's waits can be skipped."""

    def deploy(self, variables):
        aws_url = variables["AWS_ENDPOINT_URL"]
        variables |= {
            "POISON_COURIER_QUEUE_URL": f"{aws_url}/{LANES}",
            "POISON_TIMER_QUEUE_URL": f"{aws_url}/{TIMERS}",
            "POISON_DEAD_LETTER_QUEUE_URL": f"{aws_url}/{DEAD_LETTERS}",
            "POISON_TOKEN_SECRET_ARN": "token",
            "POISON_WEBHOOK_SECRET_SHA256": SECRET_SHA256,
            "TELEGRAM_RATE_LIMITS": "on" if self.paced else "off",
        }
        self.webhook, self.courier, self.clock = (
            self.add(self._function(name, variables)) for name in ("Webhook", "Courier", "Clock")
        )

    def work_queues(self):
        queues = self.aws.queues
        while self._trigger(TIMERS, self.clock) or queues[LANES]:
            if queues[LANES]:
                time.sleep(max(0, queues[LANES][0].due - self.now()))
                self._trigger(LANES, self.courier)

    def wait(self, seconds):
        end = self.now() + seconds
        self.settle()
        while self.now() < end:
            due = min([end, *(timer.due for timer in self.aws.queues[TIMERS])])
            self.skipped += max(0, due - self.now())
            self.settle()

    def _trigger(self, queue, function):
        if records := self.aws.receive(queue):
            report, _ = self.invoke(function, {"Records": records})
            expect(not report["batchItemFailures"], f"{function.name} failed: {function.log[-3:]}")
        return bool(records)

    def _function(self, name, variables):
        handler, limits = artifacts.declared(name)
        if self.paced:
            handler, variables = "skipping.handler", variables | {"WRAPPED": handler}
        return Function(name, self.code, handler, variables, **limits)
