import json
import time

import botocore.session
import pytest
from moto.server import ThreadedMotoServer

from handlers.cli.doctor.bot import READ_LOGS, REGISTER_AGAIN
from handlers.cli.doctor.command import doctor
from handlers.cli.doctor.deployment import check_status
from infra.simulator.api.faults import Fault
from infra.simulator.server import Server
from infra.simulator.telegram import TOKEN, Telegram
from tests.support.aws import FakeAws

ADDRESS = "https://bot.example/"


@pytest.fixture
def telegram(monkeypatch):
    telegram = Telegram()
    with Server(telegram) as server:
        monkeypatch.setenv("TELEGRAM_API_URL", server.url)
        monkeypatch.setenv("TELEGRAM_BOT_TOKEN", TOKEN)
        yield telegram


@pytest.fixture
def visit(capsys):
    def visit(stack=None):
        """What is wrong, each with its remedy."""
        status = doctor(stack)
        visit.output = "".join(capsys.readouterr())
        assert TOKEN.partition(":")[2] not in visit.output
        lines = visit.output.splitlines()
        wrong = [f"{line} {lines[n + 1].strip()}" for n, line in enumerate(lines) if line.startswith("WRONG")]
        assert status == int(bool(wrong))
        return wrong

    return visit


@pytest.fixture(scope="module")
def cloudformation():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    server.stop()


@pytest.fixture
def account(cloudformation, monkeypatch):
    """Makes stacks with the outputs of ours."""
    monkeypatch.setenv("AWS_ENDPOINT_URL_CLOUDFORMATION", cloudformation)
    with FakeAws() as aws, aws.stack() as queues:
        monkeypatch.setenv("AWS_ENDPOINT_URL", aws.url)
        yield Account(cloudformation, queues)


class Account:
    def __init__(self, url, queues):
        self.url, self.queues, self.sqs = url, queues, queues.aws.client("sqs")

    def deploy(self, ours=True):
        outputs = {
            "WebhookAddress": ADDRESS,
            "DeadLettersUrl": self.queues.dead_letter_url,
            "TimerDeadLettersUrl": self.queues.timer_url,
        }
        template = {"Resources": {}, "Outputs": {k: {"Value": v} for k, v in outputs.items() if ours}}
        client = botocore.session.get_session().create_client("cloudformation", endpoint_url=self.url)
        client.create_stack(StackName=self.queues.table, TemplateBody=json.dumps(template))
        client.close()
        return self.queues.table


def hook(telegram, url=ADDRESS, **more):
    telegram.call("setWebhook", {"url": url, **more})


@pytest.mark.parametrize("url", ["", ADDRESS])
def test_a_healthy_bot_passes_with_a_webhook_or_without(telegram, visit, url):
    hook(telegram, url)
    assert visit() == []
    assert "@PoisonBot" in visit.output


@pytest.mark.parametrize(
    ("token", "fact"),
    [("", "is not set"), ("my token", "is not valid"), (f"{TOKEN}-revoked", "does not know the token")],
)
def test_a_missing_or_wrong_token_points_to_botfather(telegram, visit, monkeypatch, token, fact):
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", token)
    (wrong,) = visit()
    assert fact in wrong
    assert "@BotFather" in wrong


def test_an_outage_is_not_blamed_on_the_token(telegram, visit):
    telegram.faults.add(Fault("garbled"))
    (wrong,) = visit()
    assert "did not answer" in wrong


def test_a_bot_that_may_not_join_groups_is_told_the_command(telegram, visit):
    telegram.can_join_groups = False
    (wrong,) = visit()
    assert "/setjoingroups" in wrong


def test_a_token_in_the_webhooks_address_is_not_printed(telegram, visit):
    hook(telegram, f"{ADDRESS}{TOKEN}")
    visit()
    assert f"{ADDRESS}<token>" in visit.output


@pytest.mark.parametrize(("url", "remedy"), [("", "make run"), (ADDRESS, "Read the logs")])
def test_a_backlog_is_wrong(telegram, visit, url, remedy):
    hook(telegram, url)
    for _ in range(11):
        telegram.person("Dara").start()
    (wrong,) = visit()
    assert "11" in wrong
    assert remedy in wrong


@pytest.mark.parametrize(
    ("age", "error", "remedies"),
    [(0, "502 Bad Gateway", [READ_LOGS]), (0, "403 Forbidden", [REGISTER_AGAIN]), (86400, "502", [])],
)
def test_a_failed_delivery_is_shown_and_is_wrong_while_recent(telegram, visit, age, error, remedies):
    hook(telegram)
    telegram.updates.webhook.last_error = (int(time.time()) - age, error)
    assert [wrong.partition(f"{error} ")[2] for wrong in visit()] == remedies
    assert error in visit.output


def test_a_webhook_that_is_not_sent_taps_is_wrong(telegram, visit):
    hook(telegram, allowed_updates=["message", "my_chat_member"])
    (wrong,) = visit()
    assert "callback_query" in wrong


def test_a_healthy_deployment_passes(telegram, visit, account):
    hook(telegram)
    assert visit(account.deploy()) == []
    assert "CREATE_COMPLETE" in visit.output


@pytest.mark.parametrize("url", ["", "https://elsewhere.example/"])
def test_a_webhook_that_does_not_lead_to_the_stack_is_wrong(telegram, visit, account, url):
    hook(telegram, url)
    (wrong,) = visit(account.deploy())
    assert f"the stack listens at {ADDRESS}" in wrong


def test_dead_letters_are_counted_in_both_queues_even_without_a_token(visit, account):
    fifo = {"MessageGroupId": "lane", "MessageDeduplicationId": "1"}
    account.sqs.send_message(QueueUrl=account.queues.dead_letter_url, MessageBody="a wake", **fifo)
    for _ in range(2):
        account.sqs.send_message(QueueUrl=account.queues.timer_url, MessageBody="a timer")
    _, letters, timers = visit(account.deploy())
    assert "Dead letters: 1" in letters
    assert "Dead timers: 2" in timers


def test_an_unknown_stack_is_reported_with_the_region(telegram, visit, account):
    (wrong,) = visit("misspelt")
    assert "no stack named misspelt in us-east-1" in wrong


def test_another_applications_stack_is_not_taken_for_ours(telegram, visit, account):
    (wrong,) = visit(account.deploy(ours=False))
    assert "not this bot's" in wrong


def test_a_missing_region_is_explained(telegram, visit, monkeypatch):
    monkeypatch.delenv("AWS_DEFAULT_REGION")
    (wrong,) = visit("pick-your-poison")
    assert "AWS_DEFAULT_REGION" in wrong


def test_an_unknown_profile_is_explained(telegram, visit, monkeypatch):
    monkeypatch.setenv("AWS_PROFILE", "misspelt")
    (wrong,) = visit("pick-your-poison")
    assert "misspelt" in wrong
    assert "AWS_PROFILE" in wrong


@pytest.mark.parametrize(
    ("status", "remedy"),
    [
        ("UPDATE_IN_PROGRESS", "Wait"),
        ("REVIEW_IN_PROGRESS", "never confirmed"),
        ("UPDATE_ROLLBACK_COMPLETE", "was undone"),
        ("UPDATE_ROLLBACK_FAILED", "roll the stack back"),
        ("ROLLBACK_COMPLETE", "sam delete --stack-name poison"),
    ],
)
def test_each_unhealthy_status_has_its_remedy(status, remedy):
    assert remedy in check_status("poison", status).remedy


@pytest.mark.parametrize(
    ("version", "said"), [((10, 5), "open in the group"), ((10, 0), "open the private chat")]
)
def test_it_says_where_my_cards_will_open(telegram, visit, version, said):
    telegram.version = version
    assert visit() == []
    assert said in visit.output


def test_it_says_how_to_switch_inline_mode_on(telegram, visit):
    assert visit() == []
    assert "/setinline" in visit.output
    telegram.supports_inline = True
    visit()
    assert "Inline mode is on" in visit.output
