"""pyproject.toml names every package that is imported, so that none is here only because another needs it."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
APP, DEV = PROJECT["project"]["dependencies"], PROJECT["dependency-groups"]["dev"]
SOURCE = ("core", "handlers", "infra", "deploy")
RUNS_IN_SAMS_ENVIRONMENT = ROOT / "tests/rehearsal/sam_transform.py"


def imported(node):
    """Top-level names, from inside functions too. What only the type checker imports is left out."""
    children = ast.iter_child_nodes(node)
    match node:
        case ast.Import(names=names):
            yield from (alias.name.partition(".")[0] for alias in names)
        case ast.ImportFrom(module=module, level=0):
            yield module.partition(".")[0]
        case ast.If(test=ast.Name(id="TYPE_CHECKING"), orelse=otherwise):
            children = otherwise
    for child in children:
        yield from imported(child)


def plain_name(requirement):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def undeclared(files, requirements):
    """Each package that no requirement provides, with a file that imports it."""
    declared = set(map(plain_name, requirements))
    provided = {name for name, by in packages_distributions().items() if declared & set(map(plain_name, by))}
    known = {*provided, *sys.stdlib_module_names, *SOURCE, "tests"}
    return {
        name: file for file in files for name in imported(ast.parse(file.read_bytes())) if name not in known
    }


@pytest.mark.parametrize(
    ("folders", "requirements"), [(SOURCE, APP), (["tests"], APP + DEV)], ids=["source", "tests"]
)
def test_every_imported_package_is_declared(folders, requirements):
    files = {file for folder in folders for file in (ROOT / folder).rglob("*.py")} - {
        RUNS_IN_SAMS_ENVIRONMENT
    }
    assert files
    assert undeclared(files, requirements) == {}, "Declare it in pyproject.toml, and run `make lock`."


def test_a_package_that_only_comes_with_another_is_noticed(tmp_path):
    file = tmp_path / "module.py"
    file.write_text(
        "import json, boto3, PIL.Image\n"
        "if TYPE_CHECKING:\n    import mypy_boto3_sqs\n"
        "def later():\n    from botocore.config import Config\n"
    )
    assert undeclared([file], ["boto3>=1.40", "Pillow"]) == {"botocore": file}
