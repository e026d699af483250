from pydantic import BaseModel

from nightdesk.api.mcp.tool import Call, Tool
from nightdesk.domain.chat.posting import AgentMessagePostInput, post_as_agent


class Posted(BaseModel):
    success: bool = True
    message_id: str
    seq: int


async def post_message(call: Call, input: AgentMessagePostInput) -> Posted:
    """Write in your workspace's group chat. To ask for a decision, tag `@user` (every operator) or one
    `@handle`: only a message with a tag reaches their Inbox. An answer that tags you comes with check_in."""
    message = await post_as_agent(call.uow, call.actor, input)
    return Posted(message_id=message.id, seq=message.seq)


TOOLS = [Tool(post_message)]
