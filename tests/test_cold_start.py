"""What keeps the first tap after a quiet spell quick, as an order of events. `make bench` times it."""

import json
import os
import ssl
import subprocess
import sys
from contextlib import ExitStack, closing

import boto3
import pytest
from botocore.exceptions import SSLError

from infra import aws as clients
from infra.simulator.server import Server
from infra.store.base import Write
from infra.store.dynamo import DynamoStore
from tests.bench import tls
from tests.bench.aws import LANES, TIMERS, Aws
from tests.rehearsal.loopback import serve
from tests.support.events import SECRET_SHA256, url_event
from tests.support.party import Party

WATCHED = """
import json, ssl, sys, time
import certifi

function, bundle, now = sys.argv[1:]
certifi.where, time.time = lambda: bundle, lambda: float(now)
events, load = [], ssl.SSLContext.load_verify_locations
ssl.SSLContext.load_verify_locations = lambda *a, **k: (events.append("certificates"), load(*a, **k))

def note(event, args):
    if event == "import":
        events.append(args[0])
    elif event == "socket.connect":
        events.append("connect")

sys.addaudithook(note)
handler = __import__(f"handlers.lambdas.{function}", fromlist=["handler"]).handler
imported = len(events)
result = handler(json.load(sys.stdin), None)
print(json.dumps([result, events[:imported], events[imported:]]))
"""
ON_LAMBDA = {"AWS_LAMBDA_FUNCTION_NAME": "function"}


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """A server's context, and the bundle that vouches for it."""
    bundle = tmp_path_factory.mktemp("tls") / "bundle.pem"
    bundle.touch()
    return tls.certify(bundle.parent, bundle), bundle


@pytest.fixture
def aws(world):
    aws = Aws(world.now, world.telegram.token)
    with serve(aws.respond) as aws.url:
        yield aws


@pytest.fixture
def start(world, aws, certificate):
    """Copies the world's records to AWS. Gives a function that calls an entry point in a new process."""

    def call(function, event):
        command = [sys.executable, "-c", WATCHED, function, bundle, str(world.now() + 2)]
        done = subprocess.run(command, input=json.dumps(event), env=variables, capture_output=True, text=True)
        assert not [line for line in done.stderr.splitlines() if '"level":"INFO"' not in line]
        return json.loads(done.stdout)

    def start():
        with closing(boto3.Session().client("dynamodb", endpoint_url=aws.url)) as client:
            for partition in world.store.partitions():
                for item in world.store.query(partition, ""):
                    DynamoStore(client, "games").commit([Write(partition, item.key, item.body, None)])
        return call

    context, bundle = certificate
    with ExitStack() as exits:
        server = exits.enter_context(Server(world.telegram))
        variables = os.environ | ON_LAMBDA
        variables |= {
            "AWS_ENDPOINT_URL": exits.enter_context(tls.in_front_of(aws.url, context)),
            "TELEGRAM_API_URL": exits.enter_context(tls.in_front_of(server.url, context)),
            "TELEGRAM_RATE_LIMITS": "off",
            "POISON_TABLE": "games",
            "POISON_COURIER_QUEUE_URL": LANES,
            "POISON_TIMER_QUEUE_URL": TIMERS,
            "POISON_TOKEN_SECRET_ARN": "token",
            "POISON_WEBHOOK_SECRET_SHA256": SECRET_SHA256,
        }
        yield start


def test_a_cold_vote_starts_the_courier_first_and_leaves_its_handler_nothing_to_set_up(world, aws, start):
    party = Party(world).start().play_until("v")
    call, voter = start(), party.awaited[0]
    ballot = party.turn(voter)

    _, at_import, in_handler = call("webhook", url_event(voter.tap(ballot, "A").update))
    events = at_import + in_handler
    assert events.index("connect") < min(map(events.index, ("boto3", "pydantic", "core")))
    assert events.count("certificates") == 1
    early, real = aws.receive(LANES)
    assert early["attributes"] == real["attributes"]

    report, at_import, in_handler = call("courier", {"Records": [early]})
    assert report == {"batchItemFailures": []}
    assert "Your vote" in ballot.text
    assert at_import.count("certificates") == 1
    assert {"PIL", "aiohttp", "openpyxl", "polib", "sqlite3"} & set(at_import) == set()
    assert {event.partition(".")[0] for event in in_handler} <= {*sys.stdlib_module_names, "core", "handlers"}


@pytest.mark.parametrize("lambdas_own", [{}, ON_LAMBDA], ids=["elsewhere", "on Lambda"])
def test_importing_an_entry_point_without_its_variables_calls_nothing(lambdas_own):
    code = """
import sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and print(event))
from handlers.lambdas import clock, courier, registrar, webhook
"""
    done = subprocess.run([sys.executable, "-c", code], env=os.environ | lambdas_own, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@pytest.mark.parametrize(("host", "is_trusted"), [("127.0.0.1", False), ("localhost", True)])
def test_aws_needs_a_trusted_certificate_in_its_own_name(aws, certificate, monkeypatch, host, is_trusted):
    context, bundle = certificate
    ours = ssl.create_default_context(cafile=bundle if is_trusted else None)
    monkeypatch.setattr("infra.tls.context", lambda: ours)
    monkeypatch.setattr(clients, "ATTEMPTS", 1)
    with tls.in_front_of(aws.url, context) as url:
        monkeypatch.setenv("AWS_ENDPOINT_URL", url.replace(tls.HOST, host))
        clients.forget_clients()
        client = clients.client("secretsmanager")
        clients.forget_clients()
        with pytest.raises(SSLError, match="certificate verify failed"):
            client.get_secret_value(SecretId="token")
