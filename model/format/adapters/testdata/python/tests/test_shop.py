"""Tests that pytest would regroup by their fixture."""

from collections.abc import Iterator

import pytest
import shop


@pytest.fixture(autouse=True)
def log(request: pytest.FixtureRequest) -> Iterator[None]:
    with open("ran.txt", "a", encoding="utf-8") as ran:
        print(request.node.nodeid, file=ran)
    yield


@pytest.fixture(scope="module", params=["a b", "c::d"])
def word(request: pytest.FixtureRequest) -> str:
    return str(request.param)


def test_positive(word: str) -> None:
    assert shop.sign(len(word)) == 1


def test_negative(word: str) -> None:
    assert shop.sign(-len(word)) == -1


class TestIdle:
    def test_nothing(self) -> None:
        assert shop.sign
