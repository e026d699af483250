import re
import shutil
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

import pytest

from tests.support.server import Server, environment

ROOT = Path(__file__).parents[2]


def test_a_wheel_built_from_the_sdist_with_no_node_serves_the_web_app_outside_the_checkout(tmp_path):
    uv = shutil.which("uv") or pytest.skip("Building the package needs uv: pip install uv")
    tools = tmp_path / "tools"
    tools.mkdir()
    (tools / "sh").symlink_to(shutil.which("sh"))
    # Version managers put a script in uv's place that needs the full PATH, so ask where the real one is.
    real_uv = subprocess.check_output(
        [uv, "run", "--no-project", "printenv", "UV"], cwd=tools, text=True
    ).strip()
    build = [real_uv, "build", "--python", sys.executable, "--out-dir", tmp_path, ROOT]
    built = subprocess.run(build, env=environment(PATH=tools), capture_output=True, text=True)
    assert built.returncode == 0, built.stdout + built.stderr

    [wheel] = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    # The wheel's files come before the checkout's on the path; the dependencies are this environment's.
    program = f"import nightdesk.cli as cli; assert cli.__file__.startswith({str(site)!r}); cli.main()"
    command = [sys.executable, "-c", program]
    with Server(tmp_path / "data", command=command, env={"PYTHONPATH": site}, cwd=tmp_path) as server:
        page = urllib.request.urlopen(server.url).read().decode()
        script = re.search(r'src="(/assets/[^"]+\.js)"', page)[1]
        assert (
            urllib.request.urlopen(server.url + script).read()
            == (site / f"nightdesk/static{script}").read_bytes()
        )
