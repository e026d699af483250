import pytest

from tests.support.definitions import Folders


@pytest.fixture
def folders(cast, tmp_path):
    return Folders(cast, tmp_path)
