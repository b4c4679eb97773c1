"""The two contenders as a cold start finds them: behind TLS, with Lambda's share of a core."""

import time
from concurrent.futures import ThreadPoolExecutor

from tests.bench import artifacts, tls, trips
from tests.bench.aws import LANES
from tests.bench.bots import Baseline, Ours
from tests.rehearsal.failure import expect
from tests.rehearsal.function import Function

POLL = 0.002


class Secured:
    def __init__(self, folder, certificate):
        super().__init__(folder)
        self._certificate = certificate

    def deploy(self, variables):
        aws, telegram = variables["AWS_ENDPOINT_URL"], variables["TELEGRAM_API_URL"]
        fronts = {
            "AWS_ENDPOINT_URL_DYNAMODB": self._front(aws, trips.DYNAMODB),
            "AWS_ENDPOINT_URL_SQS": self._front(aws, trips.SQS),
            "AWS_ENDPOINT_URL_SECRETS_MANAGER": self._front(aws, trips.SQS),
            "TELEGRAM_API_URL": self._front(telegram, trips.TELEGRAM),
        }
        super().deploy(variables | fronts)

    def add(self, function):
        function.environment = function.environment | {"WRAPPED": function.handler}
        function.handler = "sharing.handler"
        return super().add(function)

    def go_cold(self):
        for function in self.functions:
            function.stop()

    def _front(self, url, trip):
        front = tls.in_front_of(url, self._certificate, lambda: trip if self.aws.distant else 0)
        return self._exits.enter_context(front)


class ColdBaseline(Secured, Baseline):
    def deploy(self, variables):
        super().deploy(variables)
        self.webhook.memory = artifacts.declared("Webhook")[1]["memory"]  # The most that any of ours has.


class ColdOurs(Secured, Ours):
    """The queue is polled while the webhook runs, as Lambda polls a FIFO queue.

    A message waits while its lane has another under way. Any other goes to an idle courier, or starts one.
    """

    def deploy(self, variables):
        super().deploy(variables)
        self._couriers = [self.courier]

    def go_cold(self):
        """Pacing is on from here, as it is when deployed. It would only slow the setting of the scene."""
        super().go_cold()
        for function in self.functions:
            function.environment["TELEGRAM_RATE_LIMITS"] = "on"

    def settle(self):
        if not self.aws.distant:
            return super().settle()
        busy = {}
        with ThreadPoolExecutor() as pool:
            webhook = pool.submit(self.take_updates)
            while not webhook.done() or self.aws.queues[LANES] or busy:
                held = {lane for _, lanes in busy.values() for lane in lanes}
                if records := self.aws.receive(LANES, held):
                    courier = next((c for c in self._couriers if c not in busy), None) or self._one_more()
                    lanes = {record["attributes"]["MessageGroupId"] for record in records}
                    busy[courier] = pool.submit(courier.invoke, {"Records": records}), lanes
                time.sleep(POLL)
                for courier in [courier for courier, (call, _) in busy.items() if call.done()]:
                    report = busy.pop(courier)[0].result()
                    expect(not report["batchItemFailures"], f"The courier failed: {courier.log[-3:]}")
        return webhook.result()

    def _one_more(self):
        handler, limits = artifacts.declared("Courier")
        self._couriers.append(
            self.add(Function("Courier", self.code, handler, self.courier.environment, **limits))
        )
        return self._couriers[-1]
