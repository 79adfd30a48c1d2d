"""The small inputs of ../shared/cases, each with what is right for it."""

import json
import re
from functools import reduce

import pytest
from click.testing import CliRunner

from attrib import InputError
from attrib.cli.commands import commands
from tests.support import SHARED, require

FOLDERS = ("answers", "reading", "words")
CASES = [
    pytest.param(path.parent, case, id=" ".join(case["args"]))
    for folder in FOLDERS
    if (path := SHARED / "cases" / folder / "cases.jsonl").exists()
    for case in map(json.loads, path.read_text("utf-8").splitlines())
]


@pytest.mark.parametrize(("folder", "case"), CASES or [(None, None)])
def test_a_shared_case(folder, case, monkeypatch):
    require(case, "needs ../shared/cases")
    monkeypatch.chdir(folder)
    done = CliRunner().invoke(commands, ["score", *case["args"], "--json", "-"])
    refused = isinstance(done.exception, InputError)
    said = str(done.exception) if refused else done.stderr
    if refused and re.search(case.get("or_refused", "$^x"), said, re.IGNORECASE):
        return
    assert (2 if refused else done.exit_code) == case.get("exit", 0), said
    assert re.search(case.get("says", ""), said, re.IGNORECASE) and not re.search(
        case.get("never", "$^x"), said
    )
    wants = case.get("want", {})
    if "label_studio.json" in case["args"]:
        # It has turns and no words, so there are no word errors to count.
        wants = {"der.rate": wants["der.rate"], "cpwer": None}
    for path, wanted in wants.items():
        total = json.loads(done.stdout)["systems"][0]["total"]
        assert reduce(dict.get, path.split("."), total) == pytest.approx(wanted, abs=1e-3), path
