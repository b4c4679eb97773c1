"""What the handlers may rely on, whichever store they are given."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from infra.store.base import ABSENT, MAX_WRITES, Conflict, Item, Write
from infra.store.dynamo import DynamoStore
from infra.store.sqlite import SqliteStore


@pytest.fixture(params=["sqlite", "dynamo"])
def store(request, tmp_path):
    if request.param == "sqlite":
        with closing(SqliteStore(tmp_path / "bot.db")) as store:
            yield store
    else:
        stack = request.getfixturevalue("stack")
        yield DynamoStore(stack.aws.client("dynamodb"), stack.table)


@pytest.fixture(params=["alone", "in a transaction"])
def commit(request, store):
    company = [] if request.param == "alone" else [Write("elsewhere", "k", "company", None)]
    return lambda write: store.commit([*company, write])


def keys(items):
    return [item.key for item in items]


def test_nothing_is_found_in_an_empty_store(store):
    assert store.get("p", "k") is None
    assert store.query("p", "") == []


def test_each_write_gets_the_next_version(store, commit):
    commit(Write("p", "k", "one", ABSENT))
    assert store.get("p", "k") == Item("p", "k", "one", 1)
    commit(Write("p", "k", "two", 1))
    assert store.get("p", "k") == Item("p", "k", "two", 2)


@pytest.mark.parametrize("body", ["new", None])
@pytest.mark.parametrize("expected", [ABSENT, 1, 3])
def test_a_write_or_delete_with_the_wrong_version_changes_nothing(store, commit, expected, body):
    store.commit([Write("p", "k", "one", ABSENT)])
    store.commit([Write("p", "k", "two", 1)])
    with pytest.raises(Conflict):
        commit(Write("p", "k", body, expected))
    assert store.get("p", "k") == Item("p", "k", "two", 2)
    assert store.query("elsewhere", "") == []


@pytest.mark.parametrize("body", ["new", None])
def test_an_item_that_has_gone_since_it_was_read_is_a_conflict(commit, body):
    with pytest.raises(Conflict):
        commit(Write("p", "k", body, 1))


def test_an_unconditional_write_always_lands_as_version_one(store, commit):
    store.commit([Write("p", "k", "one", ABSENT)])
    store.commit([Write("p", "k", "two", 1)])
    commit(Write("p", "k", "three", None))
    assert store.get("p", "k") == Item("p", "k", "three", 1)


@pytest.mark.parametrize("expected", [1, None])
def test_a_deleted_item_is_absent(store, commit, expected):
    store.commit([Write("p", "k", "one", ABSENT)])
    commit(Write("p", "k", None, expected))
    assert store.get("p", "k") is None
    commit(Write("p", "k", None, None))
    commit(Write("p", "k", None, ABSENT))
    assert store.get("p", "k") is None


@pytest.mark.parametrize("body", ["", "nul \0 and 🍄 and \uffff", "a long game " * 2000], ids=len)
def test_a_body_comes_back_as_written(store, commit, body):
    commit(Write("p", "k", body, None))
    assert store.get("p", "k").body == body
    assert store.query("p", "k")[0].body == body


def test_an_expired_item_is_still_read_and_a_write_replaces_its_expiry(store):
    store.commit([Write("p", "k", "old", ABSENT, expires=5)])
    assert store.get("p", "k").expires == 5
    store.commit([Write("p", "k", "kept", 1)])
    assert store.get("p", "k").expires is None


def test_a_query_gives_one_partition_and_one_literal_prefix_in_key_order(store):
    ordered = ["R#1", "r", "r#", "r#10", "r#2", "r#é", "r#\U0010ffffz", "r$", "r%x", "r_"]
    store.commit([Write("p", key, "x", None) for key in reversed(ordered)] + [Write("p2", "r#3", "x", None)])
    assert keys(store.query("p", "")) == ordered
    assert keys(store.query("p", "r#")) == ordered[2:7]
    assert keys(store.query("p", "r%")) == ["r%x"]


def test_a_query_of_more_than_a_page_is_whole(store):
    body = random.Random(1).randbytes(150_000).hex()
    names = [f"k{n}" for n in range(9)]
    for name in names:
        store.commit([Write("p", name, body, None)])
    assert keys(store.query("p", "k")) == names


def test_a_commit_takes_from_none_to_a_hundred_writes(store):
    writes = [Write("p", f"k{n}", "x", ABSENT) for n in range(MAX_WRITES + 1)]
    store.commit([])
    with pytest.raises(ValueError, match="at most"):
        store.commit(writes)
    store.commit(writes[:-1])
    assert len(store.query("p", "")) == MAX_WRITES


def test_a_commit_may_not_name_an_item_twice_or_by_an_empty_key(store):
    with pytest.raises(ValueError, match="only once"):
        store.commit([Write("p", "k", "a", None), Write("p", "k", None, None)])
    with pytest.raises(ValueError, match="empty"):
        store.commit([Write("p", "", "a", None)])


def test_fifteen_votes_at_once_all_count_and_there_is_one_reveal(store):
    voters = "abcdefghijklmno"
    store.commit([Write("group", "game", "", ABSENT)])
    all_have_read = threading.Barrier(len(voters))

    def vote(voter):
        game = store.get("group", "game")
        all_have_read.wait()
        for lost in range(len(voters)):
            votes = game.body + voter
            reveal = [Write("group", f"reveal#{voter}", votes, ABSENT)] if len(votes) == len(voters) else []
            try:
                store.commit([*reveal, Write("group", "game", votes, game.version)])
                return lost
            except Conflict:
                game = store.get("group", "game")
        raise AssertionError("A voter lost more races than there were rivals")

    with ThreadPoolExecutor(len(voters)) as pool:
        races_lost = list(pool.map(vote, voters))

    assert races_lost.count(0) == 1
    assert sorted(store.get("group", "game").body) == list(voters)
    assert len(store.query("group", "reveal#")) == 1


def test_items_are_counted_by_their_exact_body_within_one_partition(store):
    bodies = ["A", "A", "B", "AB"]
    store.commit(
        [*(Write("p", f"k{n}", body, None) for n, body in enumerate(bodies)), Write("q", "k", "A", None)]
    )
    assert [store.count("p", body) for body in ("A", "B", "C")] == [2, 1, 0]
