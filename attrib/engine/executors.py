"""Reading and scoring many recordings: in turn, on up to `jobs` processes, or on the caller's executor."""

import math
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrib.engine.recordings import Outcome, score_recordings
from attrib.matching.joins import Recording
from attrib.option_kinds import is_path
from attrib.settings import Settings
from attrib.transcript import NO_TEXT, Corpus

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Progress = Callable[[int, int], None]

# Seconds of work left that repay starting processes: forked ones, or fresh ones that import attrib.
_WORTH_FORKING = 0.2
_WORTH_SPAWNING = 4.0
_WORTH_READING_APART = 4 * 2**20
# One recording in so many is scored here first, to see how long the rest will take.
_TRIAL_PART, _FEWEST_SHARED = 32, 4
# What a side costs even with nothing in it, counted in turns.
_LEAST_SIZE = 50
# More shares even the work out, and larger ones are scored more quickly.
_SHARES_EACH, _LARGEST_SHARE = 4, 64
# ProcessPoolExecutor refuses more on Windows.
_MOST_WINDOWS_WORKERS = 61

_inherited: list[Recording] = []


def all_cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def load_all(read: Callable[..., Corpus], sides: list[Any], jobs: int | None) -> list[Corpus]:
    """Large folders go to forked processes in shares of files, and so does each large file but the first."""
    cores = _most_processes(jobs)
    large = [at for at, side in enumerate(sides) if cores > 1 and is_path(side) and _is_large(Path(side))]
    folders = [at for at in large if Path(sides[at]).is_dir()]
    files = [at for at in large if at not in folders][1:]
    if not (folders or files) or _start_method() != "fork":
        return list(map(read, sides))
    with _pool(cores if folders else min(cores - 1, len(files)), "fork", []) as pool:
        futures = {at: pool.submit(read, sides[at]) for at in files}
        return [
            futures[at].result() if at in futures else read(side, spread=pool.map if at in folders else map)
            for at, side in enumerate(sides)
        ]


def _is_large(path: Path) -> bool:
    files = (
        (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
        if path.is_dir()
        else [path]
    )
    sizes = (file.stat().st_size for file in files if file.is_file())
    return any(total > _WORTH_READING_APART for total in accumulate(sizes))


def _most_processes(jobs: int | None) -> int:
    """Only this one unless asked: the caller may hold a GPU or locks that do not survive a fork."""
    return min(jobs or 1, _MOST_WINDOWS_WORKERS) if sys.platform == "win32" else jobs or 1


def score_all(
    recordings: list[Recording],
    settings: Settings,
    jobs: int | None,
    executor: "Executor | None",
    progress: Progress | None,
) -> list[Outcome]:
    outcomes = []
    for outcome in _outcomes(recordings, settings, jobs, executor):
        outcomes.append(outcome)
        if progress:
            progress(len(outcomes), len(recordings))
    return outcomes


def _outcomes(
    recordings: list[Recording], settings: Settings, jobs: int | None, executor: "Executor | None"
) -> Iterator[Outcome]:
    if executor is not None:
        shares = (recordings[share] for share in _shares(0, len(recordings), 8))
        futures = [executor.submit(_score_share, share, settings) for share in shares]
        try:
            yield from _gather(futures)
        finally:
            for future in futures:
                future.cancel()
        return
    cores, done = _most_processes(jobs), 0
    if cores > 1 and len(recordings) >= _FEWEST_SHARED:
        done = 1 + max(len(recordings) // _TRIAL_PART, 1)
        # The first recording also pays for imports, so it is not timed.
        yield from score_recordings(recordings[:1], settings)
        began = time.perf_counter()
        yield from score_recordings(recordings[1:done], settings)
        ahead = (time.perf_counter() - began) * _size(recordings[done:]) / _size(recordings[1:done])
        method = _start_method() if ahead > _WORTH_FORKING else None
        if method == "fork" or (method and ahead > _WORTH_SPAWNING):
            yield from _on_processes(recordings, done, settings, min(cores, len(recordings) - done), method)
            return
    yield from score_recordings(recordings[done:], settings)


def _size(recordings: list[Recording]) -> int:
    """Turns and words, which the work roughly follows."""
    sides = (side for each in recordings for side in (each.reference, each.hypothesis))
    return sum(_LEAST_SIZE + len(side.segments.speaker) + len((side.text or NO_TEXT).token) for side in sides)


def _start_method() -> str | None:
    """Forking is unsafe beside threads, and a daemon may have no children."""
    import multiprocessing
    import threading

    if multiprocessing.current_process().daemon:
        return None
    if sys.platform == "linux" and threading.active_count() == 1:
        return "fork"
    return "spawn"


def _on_processes(
    recordings: list[Recording], done: int, settings: Settings, cores: int, method: str
) -> Iterator[Outcome]:
    # A forked worker has the recordings already, so only their positions need be sent.
    inherited = recordings if method == "fork" else []
    shares = _shares(done, len(recordings), cores)
    with _pool(cores, method, inherited) as pool:
        yield from _gather(
            [pool.submit(_score_share, each if inherited else recordings[each], settings) for each in shares]
        )


@contextmanager
def _pool(workers: int, method: str, inherited: list[Recording]) -> "Iterator[Executor]":
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(method), _start_worker, (inherited,))
    interrupted = False
    try:
        yield pool
    except BaseException as error:
        interrupted = not isinstance(error, Exception)
        raise
    finally:
        pool.shutdown(wait=not interrupted, cancel_futures=True)


def _start_worker(recordings: list[Recording]) -> None:
    import signal
    import threading

    # Only the parent answers Ctrl-C, so that workers print no tracebacks.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A fork inherits the parent's handler, which is not for workers.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _inherited[:] = recordings


def _exit_with_parent() -> None:
    """However the parent ends, SIGKILL included."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _shares(start: int, stop: int, workers: int) -> list[slice]:
    size = min(max(math.ceil((stop - start) / (_SHARES_EACH * workers)), 1), _LARGEST_SHARE)
    return [slice(at, at + size) for at in range(start, stop, size)]


def _gather(futures: "list[Future[list[Outcome]]]") -> Iterator[Outcome]:
    for future in futures:
        yield from future.result()


def _score_share(share: list[Recording] | slice, settings: Settings) -> list[Outcome]:
    return list(score_recordings(_inherited[share] if isinstance(share, slice) else share, settings))
