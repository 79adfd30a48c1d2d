import os
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

import attrib
from attrib.engine import executors
from tests.support import command, optional


@pytest.fixture(scope="module")
def sides(data):
    return data / "notsofar/ref", data / "notsofar/hyp"


@pytest.fixture(scope="module")
def serial(sides):
    return attrib.score(*sides, jobs=1).to_json()


def test_processes_give_the_same_json(sides, serial):
    with ProcessPoolExecutor(2, get_context("spawn")) as executor:
        assert attrib.score(*sides, executor=executor).to_json() == serial
    assert command("score", *sides, "--json", "-", "--jobs", 2).stdout.strip() == serial


def test_dask_gives_the_same_json(sides, serial):
    distributed = optional("distributed")
    with distributed.Client(
        n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1"
    ) as client:
        assert attrib.score(*sides, executor=client.get_executor(pure=False)).to_json() == serial


def test_progress_counts_each_recording():
    calls, side = [], {key: [("A", 0, 1)] for key in "abc"}
    attrib.score(side, side, progress=lambda *call: calls.append(call))
    assert calls == [(1, 3), (2, 3), (3, 3)]


@pytest.mark.parametrize("jobs", [None, 2])
def test_processes_start_only_when_asked(jobs, monkeypatch, write):
    for threshold in ("_WORTH_FORKING", "_WORTH_SPAWNING", "_WORTH_READING_APART"):
        monkeypatch.setattr(executors, threshold, 0)
    pools, start = [], executors._pool
    monkeypatch.setattr(executors, "_pool", lambda *arguments: pools.append(arguments) or start(*arguments))
    side = write("all.stm", "".join(f"{key} 1 A 0 1 hello\n" for key in "abcdef"))
    assert attrib.score(side, side, jobs=jobs).total.der.total == 6
    assert bool(pools) == bool(jobs)


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(os, "cpu_count", lambda: 128)
        most = executors._most_processes(executors.all_cores())
    assert most == 61
