import json

import pytest
from hypothesis import HealthCheck, Phase, settings

from tests.support import SHARED, require

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=150,
    deadline=None,
    database=None,
    # Shrinking a whole run of the scorer takes minutes.
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    require((SHARED / "data").is_dir(), "needs the public corpora in ../shared")
    return SHARED / "data"


@pytest.fixture(scope="session")
def expected(data):
    return json.loads((data / "expected.json").read_text())


@pytest.fixture
def write(tmp_path):
    def write_file(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write_file
