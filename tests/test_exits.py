"""How the command ends when it is stopped, or when the machine fails it."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /dev/full")

# A shell's background job ignores Ctrl-C, and its children would too.
PRELUDE = """
import os, pathlib, resource, signal, time
signal.signal(signal.SIGINT, signal.default_int_handler)
"""
# Workers give their process ids and then stay busy, so that a signal always finds them at work.
BUSY_WORKERS = """
from attrib.engine import executors
executors._WORTH_FORKING = 0
def busy(*_):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(60)
executors._score_share = busy
"""


@pytest.fixture
def start(write):
    side = write("all.stm", "".join(f"{key} 1 A 0 1 hello\n" for key in "abcdef"))
    started = []

    def run(*options, setup="", stdout=subprocess.PIPE, stderr=subprocess.PIPE):
        script = f"{PRELUDE}\n{setup}\nfrom attrib.cli.main import main\nmain()"
        line = [sys.executable, "-B", "-c", script, "score", side, side, *options]
        started.append(subprocess.Popen(line, stdout=stdout, stderr=stderr, text=True, process_group=0))
        return started[-1]

    yield run
    for process in started:
        with process, suppress(ProcessLookupError):
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)


def ending(process):
    """Workers hold the same pipes, so this returns only once all of them have gone too."""
    _, errors = process.communicate(timeout=20)
    return process.returncode, errors


@pytest.mark.parametrize(
    ("send", "number", "expected"),
    [
        ("killpg", "SIGINT", (130, "Interrupted.\n")),
        ("kill", "SIGTERM", (143, "Terminated.\n")),
        ("kill", "SIGKILL", (-9, "")),
    ],
)
def test_workers_go_with_the_command(start, send, number, expected):
    process = start("--jobs", "2", setup=BUSY_WORKERS)
    assert len({int(process.stdout.readline()) for _ in range(2)}) == 2
    getattr(os, send)(process.pid, signal.Signals[number])
    assert ending(process) == expected


@pytest.mark.parametrize("number", ["SIGKILL", "SIGTERM"])
def test_a_killed_worker(start, number):
    process = start("--jobs", "2", setup=BUSY_WORKERS)
    workers = [int(process.stdout.readline()) for _ in range(2)]
    os.kill(workers[0], signal.Signals[number])
    assert ending(process) == (3, "Error: a worker process died, perhaps short of memory; try --jobs 1\n")


@pytest.mark.parametrize("options", [[], ["--help"], ["--json", "-"], ["--json", "/dev/stdout"]])
def test_a_closed_pipe_is_quiet(start, options):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        assert ending(start(*options, stdout=pipe)) == (141, "")


def test_a_full_disk(start):
    with Path("/dev/full").open("w") as full:
        assert ending(start(stdout=full)) == (3, "Error: No space left on device\n")
        assert ending(start("--no-such-option", stderr=full)) == (3, None)
    assert ending(start("--json", "/dev/full")) == (3, "Error: /dev/full: No space left on device\n")


@pytest.mark.parametrize(
    ("setup", "status", "words"),
    [
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))", 3, "File too large"),
        ("pathlib.Path.replace = lambda *_: os.kill(os.getpid(), 15)", 143, "Terminated"),
        ("pathlib.Path.replace = lambda *_: os.kill(os.getpid(), 2)", 130, "Interrupted"),
        ("pathlib.Path.replace = lambda *_: bytes(2**60)", 3, "out of memory"),
        ("pathlib.Path.replace = lambda *_: 1 / 0", 4, "unexpected ZeroDivisionError"),
    ],
)
def test_a_failure_while_writing_leaves_the_old_file_alone(start, tmp_path, setup, status, words):
    out = tmp_path / "out" / "result.json"
    out.parent.mkdir()
    out.write_text("old")
    code, errors = ending(start("--json", out, setup=setup))
    [line] = errors.splitlines()
    assert code == status
    assert words in line
    assert {path.name: path.read_text() for path in out.parent.iterdir()} == {"result.json": "old"}
