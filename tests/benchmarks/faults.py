"""The long fault run: `python -m tests.benchmarks.faults`. It ends in an error if anything is lost."""

import argparse
import asyncio
import tempfile
from pathlib import Path

from tests.faults.faults import DISTURBANCES, FULL_DISK, KILLS
from tests.faults.rigs import one_machine, several_machines
from tests.faults.trial import trial
from tests.support import caller


async def main(kills, writes, seed, several):
    # Each wait is for hundreds of writes here, and the machine may be busy.
    caller.PATIENCE_SECONDS = 300
    rounds = -(-kills // len(KILLS))
    others = (DISTURBANCES + ([] if several else FULL_DISK)) * -(-rounds // 5)

    def tell(fault, load):
        print(f"{load.writes:>8,} writes   {fault.__name__.replace('_', ' ')}", flush=True)

    with tempfile.TemporaryDirectory() as folder:
        async with (several_machines if several else one_machine)(Path(folder)) as rig:
            made = await trial(rig, rounds * KILLS + others, seed=seed, writes=writes, tell=tell)
    print(f"{rounds * len(KILLS)} kills, {len(others)} other faults, {made:,} acknowledged writes.")
    print("None was lost or doubled.")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--kills", type=int, default=100)
    options.add_argument("--writes", type=int, default=50_000)
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--several", action="store_true", help="Two APIs and two workers, nginx and S3.")
    asyncio.run(main(**vars(options.parse_args())))
