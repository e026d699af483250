"""The demo's chat, an outage that two of its agents run into, and an answer that reached a third."""

from datetime import timedelta

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor
from nightdesk.domain.chat.posting import MessagePostInput, post_message
from nightdesk.domain.chat.reading import move_cursors
from nightdesk.domain.desk import Uow
from nightdesk.domain.feedback.checking_in import CheckInInput, check_in
from nightdesk.domain.issues.filing import IssueReportInput, report_issue
from nightdesk.domain.issues.resolving import IssueResolveInput, resolve_issue

# Hours ago, the agent (None for the operator), and the message. The operator has read all but the last two.
_CHAT = [
    (52, "Market Researcher", "@user two of my sources now want a login. Shall I drop them?"),
    (49, None, "@market-researcher drop them, and say so under **Sources** in each report."),
    (28, "Market Researcher", "Done. Today's report rests on the other nine."),
    (26, "Sentinel", "Checkout was slow from 02:10 to 02:25, while the backup ran. It has recovered."),
    (25, None, "Thanks. @sentinel tell me only if it lasts longer than half an hour."),
    (6, "Dependency Auditor", "`resizer` 4.1.3 is on every host, so last week's finding is closed."),
    (
        1.5,
        "Support Triage",
        "@user 14 customers want a refund for late parcels. May I offer it?",
    ),
]
# Hours ago, and who was turned away.
_OUTAGE = [(5, "Market Researcher"), (4, "Market Researcher"), (3.2, "Sentinel"), (3, "Market Researcher")]


async def fill_conversation(uow: Uow, actor: Actor, workspace: Workspace) -> None:
    today = uow.now
    for hours_ago, agent, content in _CHAT:
        uow.now = today - timedelta(hours=hours_ago)
        if agent:
            await check_in(uow, actor, CheckInInput(agent=agent, workspace=workspace.slug))
        await post_message(
            uow, actor, MessagePostInput(workspace_id=workspace.id, agent=agent, content=content)
        )
    await move_cursors(uow, actor, {workspace.id: len(_CHAT) - 2})

    for tries, (hours_ago, agent) in enumerate(_OUTAGE, start=3):
        uow.now = today - timedelta(hours=hours_ago)
        issue = {
            "summary": f"The shop's catalogue answered 502 after {tries} tries",
            "detail": "Its gateway times out on the second page. I went on with yesterday's copy.",
            "kind": "api",
            "tool_name": "read_catalogue",
        }
        await report_issue(
            uow, actor, IssueReportInput.parse(issue | {"agent": agent, "workspace": workspace.slug})
        )

    uow.now = today - timedelta(days=3)
    newsletter = {"agent": "Newsletter Writer", "workspace": workspace.slug}
    expired = {
        "summary": "The mail service refuses my key",
        "detail": "It expired last night.",
        "kind": "api",
    }
    issue_id = (await report_issue(uow, actor, IssueReportInput.parse(expired | newsletter))).id
    await resolve_issue(
        uow, actor, IssueResolveInput(issue_id=issue_id, note="You have a new key. Send it again.")
    )
    await check_in(uow, actor, CheckInInput.parse(newsletter))
    uow.now = today
