from pydantic import BaseModel, Field

from nightdesk.api.mcp.tool import Call, Tool
from nightdesk.domain.feedback import checking_in
from nightdesk.domain.feedback.checking_in import CheckInInput
from nightdesk.domain.feedback.items import Feedback


class CheckedIn(BaseModel):
    paused: bool = Field(description="If true, do no work.")
    pause_reason: str | None
    feedback: list[Feedback]
    has_more: bool = Field(description="If true, check in again for the rest.")
    text: str = Field(description="The same, as Markdown.")


async def check_in(call: Call, input: CheckInInput) -> CheckedIn:
    """Call this before you start work. It gives what you have not yet seen: grades of your reports and
    resolutions of your issues, with their notes, and messages that tag you. If you are paused, stop."""
    news = await checking_in.check_in(call.uow, call.actor, input)
    return CheckedIn(
        paused=news.paused,
        pause_reason=news.agent.pause_reason,
        feedback=list(news.feedback),
        has_more=news.has_more,
        text=news.text,
    )


TOOLS = [Tool(check_in)]
