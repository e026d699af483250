from importlib import import_module
from pathlib import Path

from tests.limits.table import PAGE, ROWS, TRIED


def test_every_row_of_the_page_is_read_and_tried():
    for module in Path(__file__).parent.glob("test_*.py"):
        import_module(f"tests.limits.{module.stem}")
    assert len(ROWS) == PAGE.read_text(encoding="utf-8").count("\n| ") - 1
    assert sorted(TRIED) == sorted(what for what, _ in ROWS)
