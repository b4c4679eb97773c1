import random

import pytest

from infra import aws as clients
from infra.store.base import ABSENT, Conflict, StoreUnavailable, Write
from infra.store.dynamo import DynamoStore

ONE = [Write("p", "a", "x", ABSENT)]
TWO = [*ONE, Write("p", "b", "x", ABSENT)]


@pytest.fixture(autouse=True)
def no_back_off(monkeypatch):
    monkeypatch.setattr("botocore.retries.standard.ExponentialBackoff.delay_amount", lambda *_: 0)


@pytest.fixture
def store(aws, stack):
    return DynamoStore(aws.client("dynamodb"), stack.table)


def test_only_several_writes_pay_for_a_transaction(aws, store):
    for writes in ([], ONE, [Write("p", "a", None, 1)], TWO):
        store.commit(writes)
    assert aws.actions() == ["PutItem", "DeleteItem", "TransactWriteItems"]


def test_reads_are_strongly_consistent(aws, store):
    store.get("p", "a")
    store.query("p", "")
    assert [call.request["ConsistentRead"] for call in aws.calls] == [True, True]


@pytest.mark.parametrize(
    ("body", "kind"),
    [("a" * 900, "S"), ("a" * 1000, "B"), (random.Random(1).randbytes(1000).hex(), "S")],
    ids=["under a kilobyte", "over it with its keys", "two kilobytes either way"],
)
def test_a_body_is_compressed_only_when_that_saves_a_billed_kilobyte(aws, store, body, kind):
    store.commit([Write("p", "a", body, None)])
    assert list(aws.calls[-1].request["Item"]["body"]) == [kind]


def test_a_query_follows_its_pages(aws, store):
    for key in "abcdefgh":
        store.commit([Write("p", key, random.Random(key).randbytes(150_000).hex(), None)])
    assert len(store.query("p", "")) == 8
    assert aws.actions().count("Query") > 1


@pytest.mark.parametrize(
    ("code", "status", "meaning"),
    [
        ("TransactionConflictException", 400, Conflict),
        ("ProvisionedThroughputExceededException", 400, StoreUnavailable),
        ("ThrottlingException", 400, StoreUnavailable),
        ("RequestLimitExceeded", 400, StoreUnavailable),
        ("AccessDeniedException", 400, StoreUnavailable),
        ("InternalServerError", 500, StoreUnavailable),
        ("ValidationException", 400, ValueError),
    ],
)
def test_a_failed_write_says_what_to_do(aws, store, code, status, meaning):
    aws.fail("PutItem", code, status)
    with pytest.raises(meaning):
        store.commit(ONE)


@pytest.mark.parametrize(
    ("reason", "meaning"),
    [
        ("ConditionalCheckFailed", Conflict),
        ("TransactionConflict", Conflict),
        ("ThrottlingError", StoreUnavailable),
        ("ProvisionedThroughputExceeded", StoreUnavailable),
        ("ValidationError", ValueError),
    ],
)
def test_a_cancelled_transaction_is_read_by_its_reasons(aws, store, reason, meaning):
    reasons = [{"Code": "None"}, {"Code": reason}]
    aws.fail("TransactWriteItems", "TransactionCanceledException", CancellationReasons=reasons)
    with pytest.raises(meaning):
        store.commit(TWO)


def test_a_write_that_landed_before_its_reply_was_lost_is_not_called_a_conflict(aws, stack):
    store = DynamoStore(aws.client("dynamodb", attempts=2), stack.table)
    aws.fail("PutItem", "InternalServerError", 500, after_acting=True)
    with pytest.raises(StoreUnavailable):
        store.commit(ONE)
    assert store.get("p", "a").version == 1


def test_an_unreachable_table_is_unavailable():
    clients.forget_clients()
    store = DynamoStore(clients.client("dynamodb"), "nowhere")
    for call in (lambda: store.get("p", "a"), lambda: store.query("p", ""), lambda: store.commit(TWO)):
        with pytest.raises(StoreUnavailable):
            call()


def test_a_body_that_cannot_be_unpacked_is_empty_and_hides_no_other(aws, stack):
    store = DynamoStore(aws.client("dynamodb"), stack.table)
    store.commit([Write("p", "sound", "{}", None)])
    damaged = {"pk": {"S": "p"}, "sk": {"S": "damaged"}, "body": {"B": b"junk"}, "version": {"N": "1"}}
    aws.client("dynamodb").put_item(TableName=stack.table, Item=damaged)
    assert [item.body for item in store.query("p", "")] == ["", "{}"]
