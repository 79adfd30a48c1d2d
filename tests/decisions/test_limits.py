import pytest

from tests.support import score

SAID, HEARD = [("A", 0, 10)], [("x", 0, 8)]


@pytest.mark.parametrize(("figure", "unit"), [("der", "%"), ("der.missed", "00ms")])
@pytest.mark.parametrize(
    ("test", "passed"),
    [("<", "  y"), ("<=", " yy"), ("≤", " yy"), (">", "y  "), (">=", "yy "), ("==", " y "), ("=", " y ")],
)
def test_each_test_below_at_and_above_the_value(figure, unit, test, passed):
    """2 s are missed, which is 20%."""
    result = score(
        SAID, HEARD, only="der", require=[f"{figure}{test}{limit}{unit}" for limit in (19, 20, 21)]
    )
    assert [each.passed for each in result.requirements] == [mark == "y" for mark in passed]
    assert not result.passed


def test_a_share_may_be_written_as_a_fraction_up_to_one():
    result = score(SAID, HEARD, require=["purity>=1", "der.missed<=2"])
    assert [(each.passed, each.detail) for each in result.requirements] == [
        (True, "clustering.purity is 100.00%"),
        (True, "der.missed is 2"),
    ]
