import pytest

from nightdesk.definitions import scan
from tests.definitions.folders import write


@pytest.fixture
def scanned(tmp_path):
    """Writes files into the test's folder, and scans it."""
    return lambda files, **options: scan(write(tmp_path, files), **options)


@pytest.fixture
def one(scanned):
    """The only item of a folder with this file, and any further ones."""

    def only_item(path, content, others=None):
        (item,) = scanned({path: content, **(others or {})}).items
        return item

    return only_item
