"""Opt-in: calibrates a real, very small model behind llama.cpp. It proves the protocol, and not the judge.

NIGHTDESK_LLAMA_SERVER=llama-server uv run --group real-model pytest -s tests/real_model
"""

import asyncio
import json
import os
import socket
import subprocess
import urllib.request
from contextlib import suppress

import pytest

from tests.support.server import NIGHTDESK, environment, eventually

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PROGRAM = os.environ.get("NIGHTDESK_LLAMA_SERVER")
pytestmark = pytest.mark.skipif(not PROGRAM, reason="opt-in: set NIGHTDESK_LLAMA_SERVER")


@pytest.fixture
def llama_url(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    from tests.real_model.weights import write_gguf

    write_gguf(MODEL, weights := tmp_path / "model.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = (
        f"--host 127.0.0.1 --port {port} --threads 1 --parallel 1 --ctx-size 2048 --n-predict 400 --seed 1"
    )
    with (tmp_path / "llama.log").open("w") as log:
        server = subprocess.Popen([PROGRAM, "--model", weights, *options.split()], stdout=log, stderr=log)

    def is_ready():
        assert server.poll() is None, (tmp_path / "llama.log").read_text()
        with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
            return True

    try:
        eventually(is_ready, 120)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        server.kill()
        server.wait()


async def test_a_real_model_gives_verdicts_that_parse(llama_url, cast):
    model = {"provider": "OPENAI_COMPATIBLE", "name": MODEL, "baseUrl": llama_url, "parallelCalls": 1}
    await cast.owner.do("modelAdd", **model)
    env = environment(NIGHTDESK_URL=cast.owner.url, NIGHTDESK_TOKEN=cast.owner.token)
    command = *NIGHTDESK, "calibrate", "--kind", "rule", "--json"
    output, _ = await (
        await asyncio.create_subprocess_exec(*command, env=env, stdout=subprocess.PIPE)
    ).communicate()
    print(output.decode())
    calibration = json.loads(output)
    assert calibration["answeredCount"] == calibration["callCount"] == 5
    assert any(pair["good"] or pair["degraded"] for pair in calibration["pairs"])
