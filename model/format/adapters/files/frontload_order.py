"""Makes pytest run tests in frontload's order. Save this as frontload_order.py, then:

    FRONTLOAD_ORDER=order.txt python -m pytest -p frontload_order

An id is a node id, or a function as coverage.py's dynamic_context names it.
Tests that the order does not list run first.
"""

from __future__ import annotations

import os
from collections.abc import Generator
from pathlib import Path

import pytest


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection_modifyitems(
    config: pytest.Config, items: list[pytest.Item]
) -> Generator[None, object, None]:
    """Sort after every other plugin, and after pytest has grouped tests by fixture."""
    yield
    name = os.environ.get("FRONTLOAD_ORDER")
    if not name:
        return
    try:
        text = Path(config.invocation_params.dir, name).read_text(encoding="utf-8-sig")
    except OSError as error:
        pytest.exit(f"FRONTLOAD_ORDER: {error}", pytest.ExitCode.USAGE_ERROR)
    ranks = {test: rank for rank, test in enumerate(text.split("\n")) if test}

    def rank(item: pytest.Item) -> int:
        function = getattr(item, "function", None)
        dotted = f"{getattr(function, '__module__', '')}.{getattr(function, '__qualname__', '')}"
        return ranks.get(item.nodeid, ranks.get(dotted, -1))

    items.sort(key=rank)
