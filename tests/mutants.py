"""How many small faults do the quick tests notice? `python -m tests.mutants COUNT [SEED]`, on Unix.

Each mutant changes one operator, constant or call in a temporary copy. Slow tests and the public corpora
are left out, so a survivor is a place to look: it may be harmless, or caught by the whole suite.
"""

import ast
import copy
import importlib.util
import multiprocessing
import os
import random
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import Phase, settings

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ("metrics", "matching", "decisions")
# Imported once, before the forks. attrib itself must be imported after each change.
LIBRARIES = ("numpy.random", "msgspec.inspect", "rapidfuzz.distance", "lap", "hypothesis.strategies")
EXAMPLES = 10
SLOWEST_TEST_SECONDS = 0.25
# A run that takes this many times the tests' own CPU time is taken for an endless loop.
PATIENCE = 4


def both_ways(*pairs):
    return dict(pairs) | {second: first for first, second in pairs}


OPERATORS = both_ways(
    (ast.Add, ast.Sub),
    (ast.Mult, ast.Div),
    (ast.BitAnd, ast.BitOr),
    (ast.And, ast.Or),
    (ast.Lt, ast.LtE),
    (ast.Gt, ast.GtE),
    (ast.Eq, ast.NotEq),
)
CALLS = both_ways(("min", "max"), ("minimum", "maximum"), ("any", "all"), ("argmin", "argmax"))


class Mutant(NamedTuple):
    path: Path
    node: ast.expr
    replacement: ast.expr

    def __str__(self):
        return f"{self.path}:{self.node.lineno}: {ast.unparse(self.node)} -> {ast.unparse(self.replacement)}"

    def applied_to(self, source):
        """Columns count bytes, so `source` is bytes."""
        lines, node = source.splitlines(keepends=True), self.node
        before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
        after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
        return before + f"({ast.unparse(self.replacement)})".encode() + after


def replacement_for(node):
    changed = copy.copy(node)
    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) if type(op) in OPERATORS:
            changed.op = OPERATORS[type(op)]()
        case ast.Compare(ops=[op, *rest]) if type(op) in OPERATORS:
            changed.ops = [OPERATORS[type(op)](), *rest]
        case ast.UnaryOp(operand=operand) | ast.Call(func=ast.Name(id="abs"), args=[operand]):
            return operand
        case ast.Constant(value=bool(value)):
            changed.value = not value
        case ast.Constant(value=int(value) | float(value)):
            changed.value = value + 1
        case ast.Name(id=name) if name in CALLS:
            changed.id = CALLS[name]
        case ast.Attribute(attr=name) if name in CALLS:
            changed.attr = CALLS[name]
        case _:
            return None
    return changed


def running_nodes(node):
    """All but annotations and class options such as `frozen=True`, which compute nothing."""
    yield node
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns") or (isinstance(node, ast.ClassDef) and field == "keywords"):
            continue
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield from running_nodes(child)


def all_mutants():
    return [
        Mutant(path, node, replacement)
        for package in PACKAGES
        for path in sorted(Path("attrib", package).rglob("*.py"))
        for node in running_nodes(ast.parse(path.read_bytes()))
        if (replacement := replacement_for(node))
    ]


class Session:
    """A pytest plugin that runs the given tests in order, or all if none is given, and reports on each."""

    def __init__(self, tests, reports):
        self.tests, self.reports = tests, reports

    def pytest_configure(self):
        settings.register_profile("mutants", settings(), max_examples=EXAMPLES, phases=[Phase.generate])
        settings.load_profile("mutants")

    def pytest_collection_modifyitems(self, items):
        by_id = {item.nodeid: item for item in items}
        items[:] = [by_id[test] for test in self.tests or by_id]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item):
        start = sum(os.times()[:4])
        try:
            return (yield)
        finally:
            self.reports.put((item.nodeid, sum(os.times()[:4]) - start))


def run_pytest(session, cpu_seconds):
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    options = ["-x", "--assert=plain", "--tb=no", "--disable-plugin-autoload", "-p", "no:cacheprovider"]
    with Path(os.devnull).open("w") as sys.stdout:
        sys.exit(pytest.main([*options, *(f"tests/{package}" for package in PACKAGES)], [session]))


def run_tests(tests=(), cpu_seconds=600):
    """Whether they passed, and the CPU seconds of each one that ran."""
    context = multiprocessing.get_context("fork")
    reports, seconds = context.SimpleQueue(), {}
    child = context.Process(target=run_pytest, args=(Session(tests, reports), cpu_seconds))
    child.start()
    while child.is_alive() or not reports.empty():
        child.join(0.02)
        while not reports.empty():
            seconds.update([reports.get()])
    return child.exitcode == 0, seconds


def survivors(mutants):
    passed, seconds = run_tests()
    if not passed:
        sys.exit("The tests fail with no mutant; mend them first.")
    quick = sorted((test for test in seconds if seconds[test] < SLOWEST_TEST_SECONDS), key=seconds.get)
    budget = round(PATIENCE * (1 + sum(map(seconds.get, quick))))
    print(f"{len(quick)} of {len(seconds)} tests are quick", flush=True)
    # Cached bytecode is known by its source's size and second, which two mutants can share.
    sys.dont_write_bytecode = True
    kills = Counter()
    for mutant in mutants:
        source = mutant.path.read_bytes()
        Path(importlib.util.cache_from_source(mutant.path)).unlink(missing_ok=True)
        mutant.path.write_bytes(mutant.applied_to(source))
        passed, ran = run_tests(sorted(quick, key=lambda test: -kills[mutant.path, test]), budget)
        mutant.path.write_bytes(source)
        print("SURVIVED" if passed else "killed  ", mutant, flush=True)
        if passed:
            yield mutant
        elif ran:
            kills[mutant.path, list(ran)[-1]] += 1


def main(count, seed=0):
    os.environ.pop("CI", None)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    sys.dont_write_bytecode = False
    for library in LIBRARIES:
        importlib.import_module(library)
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "project")
        for name in ("attrib", "tests", "corpora"):
            shutil.copytree(ROOT / name, root / name)
        shutil.copy(ROOT / "pyproject.toml", root)
        os.chdir(root)
        mutants = all_mutants()
        left = list(survivors(random.Random(seed).sample(mutants, count)))
    print(f"killed {count - len(left)} of {count}, sampled from {len(mutants)} with seed {seed}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
