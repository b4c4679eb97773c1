"""What goes into the Lambda artifact. The rehearsal runs it."""

import json
import re
import shutil
import sys
from importlib.metadata import packages_distributions
from importlib.resources import files

import grimp
from botocore.loaders import Loader
from botocore.model import ServiceModel

from deploy import artifact
from handlers.views import words


def locked(name):
    return dict(re.findall(r"^([\w-]+)==(\S+)", (artifact.ROOT / "requirements" / name).read_text(), re.M))


def test_only_the_packages_and_their_data_are_shipped(tmp_path):
    shipped = ["core/decks/classic.txt", "handlers/__init__.py", "infra/logs.py"]
    strays = [".env", "samconfig.toml", "tests/test_it.py", "core/.env", "handlers/cli/.env.local"]
    strays += ["infra/bot.env", "infra/games.sqlite3-wal", "core/__pycache__/old.pyc", "core/.idea/notes"]
    for name in shipped + strays:
        (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "source" / name).touch()
    target = tmp_path / "target"
    artifact.copy_packages(tmp_path / "source", target)
    assert sorted(str(path.relative_to(target)) for path in target.rglob("*") if path.is_file()) == shipped


def test_each_partition_keeps_the_endpoints_of_our_services_and_no_others(tmp_path):
    file = tmp_path / "botocore/data/endpoints.json"
    file.parent.mkdir(parents=True)
    file.write_bytes(whole := (files("botocore") / "data/endpoints.json").read_bytes())
    artifact.drop_unused_endpoints(tmp_path)
    before, after = (json.loads(text)["partitions"] for text in (whole, file.read_bytes()))
    assert after[0]["services"].keys() == artifact.AWS_SERVICES
    for old, new in zip(before, after, strict=True):
        assert new.pop("services").items() <= old.pop("services").items()
        assert new == old
    assert file.stat().st_size < len(whole) / 10


def test_a_model_without_its_documentation_has_every_operation_and_field(tmp_path):
    data = tmp_path / "botocore/data"
    shutil.copytree(files("botocore") / "data/sqs", data / "sqs")
    artifact.drop_documentation(tmp_path)
    loaders = Loader(), Loader([str(data)], include_default_search_paths=False)
    whole, lean = (ServiceModel(loader.load_service_model("sqs", "service-2")) for loader in loaders)
    assert (whole.operation_names, whole.metadata) == (lean.operation_names, lean.metadata)
    before, after = (model.shape_for("SendMessageRequest").members for model in (whole, lean))
    assert before.keys() == after.keys()
    assert before["QueueUrl"].documentation
    assert not after["QueueUrl"].documentation


def test_a_compiled_catalogue_is_read_in_place_of_its_source_and_says_the_same(tmp_path, monkeypatch):
    from_source = words._compiled("km")
    folder = shutil.copytree(words.LOCALE, tmp_path / "handlers/locale")
    artifact.compile_catalogues(tmp_path)
    assert {file.stem for file in folder.glob("*.mo")} == set(words.languages()) - {words.ENGLISH}
    monkeypatch.setattr(words, "LOCALE", folder)
    monkeypatch.setitem(sys.modules, "polib", None)
    assert words._compiled("km") == from_source


def test_the_artifact_has_the_versions_that_the_tests_run_on():
    assert locked("lambda.txt").items() < locked("app.txt").items()


def test_every_library_that_a_function_can_import_is_in_the_artifact():
    graph = grimp.build_graph(
        *artifact.PACKAGES, include_external_packages=True, exclude_type_checking_imports=True, cache_dir=None
    )
    reached = graph.find_upstream_modules("handlers.lambdas", as_package=True)
    libraries = {name.partition(".")[0] for name in reached} - {*artifact.PACKAGES, *sys.stdlib_module_names}
    distributions = packages_distributions()
    needed = {distributions[library][0].lower().replace("_", "-") for library in libraries}
    assert {"boto3", "botocore", "python-telegram-bot"} <= needed <= locked("lambda.txt").keys()
