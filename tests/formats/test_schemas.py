"""A stored shape cannot change without a new format number."""

import subprocess
import sys

import pytest
from pydantic import create_model

from handlers.storage.chats import Group
from handlers.storage.record import Record
from handlers.storage.stats import Stats
from handlers.storage.unit_of_work import UnitOfWork
from tests.formats.schemas import HERE, complaint, file_of, kinds, released

WITH_A_NEW_HOUSE_RULE = """
import pathlib, sys, types
options = sys.modules["core.state.options"] = types.ModuleType("core.state.options")
source = pathlib.Path("core/state/options.py").read_text(encoding="utf-8")
enum = "class HouseRule(StrEnum):"
exec(source.replace(enum, enum + "\\n    NEW = 'new'"), vars(options))
from tests.formats.schemas import complaint, kinds
print(*sorted(filter(None, map(complaint, kinds()))), sep="\\n")
"""


@pytest.mark.parametrize("kind", kinds(), ids=lambda kind: kind.__name__)
def test_each_kind_has_the_shape_that_its_format_stands_for(kind):
    problem = complaint(kind)
    assert not problem, problem


def test_every_released_format_keeps_its_schema():
    assert [each for each in released() if not file_of(*each).exists()] == []


def test_a_new_field_is_noticed():
    assert "`format: Literal[2] = 2`" in complaint(create_model("Stats", __base__=Stats, streak=(int, 0)))
    assert "Group has changed" in complaint(create_model("Group", __base__=Group, locked=(bool, False)))


def test_a_new_enum_value_is_noticed_in_each_kind_that_holds_it_and_in_no_other():
    said = subprocess.check_output(
        [sys.executable, "-c", WITH_A_NEW_HOUSE_RULE], cwd=HERE.parents[1], text=True
    )
    assert [line.split()[0] for line in said.splitlines()] == ["FinishedGame", "FinishedRound", "Group"]


def test_every_record_has_a_key_a_lifetime_and_a_repository(world):
    assert {repository.kind for repository in UnitOfWork(world.services).repositories} == set(kinds(Record))
    assert [kind for kind in kinds(Record) if not (kind.KEY and hasattr(kind, "LIFETIME"))] == []
