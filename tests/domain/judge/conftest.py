import threading

import pytest

from tests.support.caller import PATIENCE_SECONDS
from tests.support.judge import Judge
from tests.support.provider import verdict


@pytest.fixture
def judge(cast, tmp_path, provider):
    return Judge(cast, tmp_path, provider)


@pytest.fixture
def gate(provider):
    """The provider answers its first call, and holds the others until this is set."""
    gate = threading.Event()

    def script(call):
        if call is not provider.calls[0]:
            gate.wait(PATIENCE_SECONDS)
        return verdict(call)

    provider.script = script
    yield gate
    gate.set()
