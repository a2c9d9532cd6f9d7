from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_checkout(monkeypatch: pytest.MonkeyPatch) -> None:
    """Paths in the tests and in the manual start at the top of the checkout."""
    monkeypatch.chdir(Path(__file__).parents[3])
