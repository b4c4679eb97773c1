"""Builds the artifact, with the script that `sam build` runs."""

import platform
import shutil
import subprocess
from pathlib import Path

import yaml

from tests.rehearsal.build import ROOT
from tests.rehearsal.function import PYTHON

HERE = Path(__file__).parent


def build(folder):
    """The baseline is one more module in it, so it has the same bytecode and the same trimmed libraries."""
    artifact = folder / "artifact"
    options = ["--uv", ROOT / ".venv/bin/uv", "--processor", platform.machine()]
    subprocess.run([PYTHON, ROOT / "deploy/artifact.py", *options, artifact], check=True)
    added = [shutil.copy(HERE / name, artifact) for name in ("baseline.py", "sharing.py", "skipping.py")]
    subprocess.run(
        [PYTHON, "-m", "compileall", "-q", "--invalidation-mode=unchecked-hash", *added], check=True
    )


def declared(function):
    """A function's handler, and its memory and time-out, as the template has them."""
    template = yaml.load((ROOT / "template.yaml").read_text(), yaml.BaseLoader)
    properties = template["Resources"][function]["Properties"]
    return properties["Handler"], {
        "memory": int(properties["MemorySize"]),
        "timeout": int(properties["Timeout"]),
    }
