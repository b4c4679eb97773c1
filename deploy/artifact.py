"""Builds a function's artifact: the three packages, their locked dependencies, bytecode and catalogues.

Run it with the runtime's version of Python. It needs no Docker, because every dependency has a wheel.
"""

import argparse
import compileall
import gzip
import json
import py_compile
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ("core", "handlers", "infra")
AWS_SERVICES = {"dynamodb", "secretsmanager", "sqs"}
STRAYS = shutil.ignore_patterns(".*", "*.env", "*.sqlite3*", "*.log", "*~", "__pycache__", "samconfig.*")


def install_dependencies(target: Path, uv: str, processor: str) -> None:
    command = [uv, "pip", "install", "--quiet", "--python", sys.executable, "--target", str(target)]
    command += ["--python-platform", f"{processor}-manylinux_2_28", "--only-binary", ":all:"]
    command += ["--link-mode", "copy", "--require-hashes", "--no-deps"]
    subprocess.run([*command, "-r", str(ROOT / "requirements/lambda.txt")], check=True)
    shutil.rmtree(target / "bin", ignore_errors=True)
    (target / ".lock").unlink(missing_ok=True)


def drop_unused_models(target: Path) -> None:
    """botocore describes some 400 services, which would be most of the zip."""
    for model in (target / "botocore/data").iterdir():
        if model.is_dir() and model.name not in AWS_SERVICES:
            shutil.rmtree(model)


def drop_unused_endpoints(target: Path) -> None:
    """boto3's cold start parses this list of each service's addresses, which is over a megabyte."""
    file = target / "botocore/data/endpoints.json"
    endpoints = json.loads(file.read_bytes())
    for partition in endpoints["partitions"]:
        services = partition["services"]
        partition["services"] = {name: services[name] for name in services if name in AWS_SERVICES}
    file.write_text(json.dumps(endpoints))


def drop_documentation(target: Path) -> None:
    """Most of a service's model is its manual, which boto3's cold start would parse too."""
    for file in (target / "botocore/data").rglob("service-2.json.gz"):
        model = json.loads(
            gzip.decompress(file.read_bytes()),
            object_hook=lambda node: {key: node[key] for key in node if key != "documentation"},
        )
        file.write_bytes(gzip.compress(json.dumps(model).encode(), mtime=0))


def copy_packages(source: Path, target: Path) -> None:
    for package in PACKAGES:
        shutil.copytree(source / package, target / package, ignore=STRAYS)


def compile_bytecode(target: Path) -> None:
    """Lambda's disk is read-only and a zip loses exact times, so the bytecode is shipped and trusted."""
    compiled = compileall.compile_dir(
        target,
        ddir="/var/task",
        quiet=1,
        workers=0,
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
    )
    if not compiled:
        sys.exit("The artifact has a file that does not compile.")


def compile_catalogues(target: Path) -> None:
    """With the artifact's own polib, as the runtime's Python has no packages."""
    script = "import polib, sys; polib.pofile(sys.argv[1]).save_as_mofile(sys.argv[2])"
    for file in (target.resolve() / "handlers/locale").glob("*.po"):
        command = [sys.executable, "-B", "-c", script, str(file), str(file.with_suffix(".mo"))]
        subprocess.run(command, cwd=target, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--uv", required=True, help="the uv program")
    parser.add_argument("--processor", required=True, choices=["aarch64", "x86_64"])
    parser.add_argument("target", help="an empty folder")
    args = parser.parse_args()
    if not args.target:
        parser.error("`sam build` names the target folder; run that instead")
    target = Path(args.target)
    install_dependencies(target, args.uv, args.processor)
    drop_unused_models(target)
    drop_unused_endpoints(target)
    drop_documentation(target)
    copy_packages(ROOT, target)
    compile_bytecode(target)
    compile_catalogues(target)


if __name__ == "__main__":
    main()
