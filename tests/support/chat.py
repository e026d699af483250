async def say(cast, caller, content, selection="seq", **values):
    values = {"workspaceId": cast.workspace_id, "content": content} | values
    return await caller.do("messagePost", f"message {{ {selection} }}", **values)


async def tags_of(caller):
    """The numbers of the messages in someone's Inbox."""
    inbox = await caller.query("{ inbox { mentionCount mentions { seq } } }")
    assert inbox["mentionCount"] == len(inbox["mentions"])
    return [mention["seq"] for mention in inbox["mentions"]]
