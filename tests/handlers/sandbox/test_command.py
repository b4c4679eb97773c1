"""`pick-your-poison play`, as a process."""

import json
import os
import re
import signal
import subprocess
import sys

import httpx

from handlers.sandbox.runtime import listen

PLAY = [
    sys.executable,
    "-c",
    "import sys, handlers.cli.main as m; sys.exit(m.main())",
    "play",
    "--no-browser",
]


def test_a_taken_port_gets_one_line():
    with listen(None) as taken:
        port = taken.getsockname()[1]
        result = subprocess.run([*PLAY, "--port", str(port)], capture_output=True, text=True, timeout=60)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, f"port {port}" in line, "--port" in line) == (1, True, True)


def test_it_serves_the_bot_despite_a_proxy_and_leaves_nothing_behind(tmp_path):
    with listen(None) as proxy:  # It never answers.
        env = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        env |= {"TMPDIR": str(tmp_path), "http_proxy": f"http://127.0.0.1:{proxy.getsockname()[1]}"}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(PLAY, env=env, **pipes) as process:
            try:
                url = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
                with httpx.stream("GET", f"{url}events", timeout=30) as events:
                    news = (json.loads(line.removeprefix("data: ")) for line in events.iter_lines() if line)
                    next(each for each in news if "hint" in each and "New game" in each["hint"]["text"])
                    assert len(list(tmp_path.iterdir())) == 1
                    process.send_signal(signal.SIGINT)
                    _, complaints = process.communicate(timeout=30)
            finally:
                process.kill()
    assert (process.returncode, complaints, list(tmp_path.iterdir())) == (0, "", [])
