PAUSE = "agent { pausedAt pauseReason pausedBy { id } resumedAt }"


async def test_a_pause_says_when_why_and_by_whom_until_it_ends(cast):
    paused = await cast.operator.do("agentPause", PAUSE, agentId=cast.agent.id, reason="Too costly")
    assert (paused["pauseReason"], paused["pausedBy"]) == ("Too costly", {"id": cast.operator.id})
    assert await cast.owner.do("agentPause", PAUSE, agentId=cast.agent.id) == paused
    assert await cast.agent.do("runStart", f"run {{ {PAUSE} }}") == {"agent": paused}

    resumed = await cast.owner.do("agentResume", PAUSE, id=cast.agent.id)
    assert resumed.pop("resumedAt") > paused["pausedAt"]
    assert resumed == {"pausedAt": None, "pauseReason": None, "pausedBy": None}
