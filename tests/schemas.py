"""Write schemas/ from the types: python -m tests.schemas"""

import json

import msgspec

from attrib.api.name_speakers import Names
from attrib.api.result import Result
from attrib.corrections.ledger import Ledger
from attrib.corrections.log import Log
from attrib.formats.benchmark import Benchmark
from tests.support import ROOT

TYPES = {"result": Result, "names": Names, "benchmark": Benchmark, "review": Log, "ledger": Ledger}


def schema_path(name):
    return ROOT / "schemas" / f"{name}.schema.json"


def schema_text(name):
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | msgspec.json.schema(TYPES[name]), indent=1) + "\n"


if __name__ == "__main__":
    for each in TYPES:
        schema_path(each).write_text(schema_text(each), "utf-8")
