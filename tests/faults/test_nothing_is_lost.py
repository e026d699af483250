from tests.faults.faults import DISTURBANCES, FULL_DISK, KILLS
from tests.faults.rigs import one_machine
from tests.faults.trial import trial


async def test_every_acknowledged_write_is_there_exactly_once_after_each_kind_of_fault(tmp_path):
    async with one_machine(tmp_path) as rig:
        await trial(rig, 2 * KILLS + DISTURBANCES + FULL_DISK, seed=1)
