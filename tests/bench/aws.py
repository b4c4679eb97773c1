"""The few calls that the functions make to AWS, answered from memory and counted as AWS bills them.

moto takes longer over a call than the whole round trip that we want to add. This does its work *within* the
round trip, so its own time is not in the figures.
"""

import json
import time
import uuid
from base64 import b64decode
from collections import Counter, defaultdict
from dataclasses import dataclass
from math import ceil

from tests.bench import trips
from tests.rehearsal.failure import expect
from tests.rehearsal.loopback import Response

TRIPS = {"DynamoDB_20120810": trips.DYNAMODB, "AmazonSQS": trips.SQS, "secretsmanager": trips.SQS}
LANES, TIMERS, DEAD_LETTERS = "lanes.fifo", "timers", "dead.fifo"
BATCH = 10


def size(item):
    """Bytes, as DynamoDB counts them: the names too, and a number as a byte for two digits and one more."""
    total = 0
    for name, typed in (item or {}).items():
        [(kind, value)] = typed.items()
        if kind == "N":
            total += len(name) + ceil(len(value) / 2) + 1
        elif kind == "S":
            total += len(name) + len(value.encode())
        else:
            total += len(name) + len(value if isinstance(value, bytes) else b64decode(value))
    return total


def units(size, unit):
    return max(1, ceil(size / unit))


@dataclass(frozen=True)
class Queued:
    due: float
    body: str
    lane: str


class Aws:
    def __init__(self, now, secret):
        self._now, self._secret = now, secret
        self._partitions = defaultdict(dict)
        self.queues = {LANES: [], TIMERS: [], DEAD_LETTERS: []}
        self.distant = False
        """Whether calls take their round trip."""
        self.overhead = 0
        """What its HTTP server adds to a call, which comes off the round trip."""
        self.billed = Counter()

    def respond(self, request):
        arrived = time.perf_counter()
        service, action = request.headers["X-Amz-Target"].split(".")
        body = json.dumps(self.call(action, json.loads(request.body))).encode()
        if self.distant:
            trips.sleep_until(arrived + TRIPS[service] - self.overhead)
        return Response(200, body, {"Content-Type": "application/x-amz-json-1.0"})

    def call(self, action, request):
        match action:
            case "GetItem":
                item = self._partitions[request["Key"]["pk"]["S"]].get(request["Key"]["sk"]["S"])
                self.billed["read units"] += units(size(item), 4096)
                return {"Item": item} if item else {}
            case "Query":
                return self._query(request["ExpressionAttributeValues"])
            case "PutItem" | "DeleteItem":
                self.billed["write units"] += self._write(request)
            case "TransactWriteItems":
                writes = [write for entry in request["TransactItems"] for write in entry.values()]
                self.billed["write units"] += 2 * sum(map(self._write, writes))
            case "SendMessage":
                self._send(request)
            case "DeleteMessage":  # A lane let go before its batch ends.
                self._bill(LANES, 1)
            case "GetSecretValue":
                self.billed["secret reads"] += 1
                return {"SecretString": self._secret}
            case _:
                raise NotImplementedError(action)
        return {}

    def receive(self, queue, held=()):
        """A batch of what is due outside the `held` lanes, as `Records`, billed a receive and a delete."""
        due = [each for each in self.queues[queue] if each.due <= self._now() and each.lane not in held][
            :BATCH
        ]
        for message in due:
            self.queues[queue].remove(message)
        if due:
            self._bill(queue, 2)
        return [
            {
                "messageId": str(uuid.uuid4()),
                "receiptHandle": "receipt",
                "body": message.body,
                "attributes": {"MessageGroupId": message.lane, "ApproximateReceiveCount": "1"},
            }
            for message in due
        ]

    def _query(self, values):
        partition, prefix = self._partitions[values[":pk"]["S"]], values.get(":prefix", {"S": ""})["S"]
        items = [partition[key] for key in sorted(partition) if key.startswith(prefix)]
        self.billed["read units"] += units(sum(map(size, items)), 4096)
        if ":body" in values:
            return {"Count": sum(item["body"] == values[":body"] for item in items)}
        return {"Items": items}

    def _write(self, request):
        """Returns its units, which go by the larger of the old item and the new."""
        new = request.get("Item")
        partition, key = ((new or request["Key"])[name]["S"] for name in ("pk", "sk"))
        old = self._partitions[partition].pop(key, None)
        if "ConditionExpression" in request:
            read = request.get("ExpressionAttributeValues", {}).get(":read")
            expect(read == (old and old["version"]), f"A write of {key} lost a race, and nothing here races")
        if new:
            self._partitions[partition][key] = new
        return units(max(size(old), size(new)), 1024)

    def _send(self, request):
        queue = request["QueueUrl"].rpartition("/")[2]
        travel = trips.SQS + trips.QUEUE_TO_FUNCTION if self.distant else 0
        due = self._now() + travel + request.get("DelaySeconds", 0)
        self.queues[queue].append(Queued(due, request["MessageBody"], request.get("MessageGroupId", "")))
        self._bill(queue, 1)

    def _bill(self, queue, requests):
        self.billed["FIFO requests" if queue.endswith(".fifo") else "standard requests"] += requests
