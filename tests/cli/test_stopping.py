import subprocess
import sys

STUBBORN = """
import asyncio, contextlib, os, signal
from nightdesk.cli.hosting import stopping

async def deaf_once():
    os.kill(os.getpid(), signal.SIGTERM)
    with contextlib.suppress(asyncio.CancelledError):
        await asyncio.sleep(600)
    await asyncio.sleep(600)

async def main():
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(deaf_once())

stopping.INSIST_AFTER_SECONDS = 0.1
with stopping.stoppable():
    stopping.run_stoppable(main())
print("stopped")
"""


def test_a_task_that_swallows_its_cancellation_does_not_keep_the_server_up():
    done = subprocess.run([sys.executable, "-c", STUBBORN], capture_output=True, timeout=60)
    assert (done.stdout, done.stderr) == (b"stopped\n", b"")
