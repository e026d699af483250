from typing import Annotated

from sqlalchemy.dialects.postgresql import insert

from nightdesk.domain.access.models import User, Workspace
from nightdesk.domain.access.rights import Actor, Right, fetch
from nightdesk.domain.agents.idempotency import Idempotent, earlier_result
from nightdesk.domain.alerts.models import AlertTrigger
from nightdesk.domain.alerts.routing import Alert, route
from nightdesk.domain.chat.models import Chat, Message, Tag
from nightdesk.domain.chat.tagging import tagged_ids
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import Id, Text
from nightdesk.domain.issues.signatures import signature
from nightdesk.domain.refusals import Invalid
from nightdesk.domain.runs.joining import InRun, agent_and_run
from nightdesk.infra.ids import new_id


class AgentMessagePostInput(InRun, Idempotent):
    content: Annotated[str, Text(16_000)]
    """In Markdown. `@handle` tags an operator or an agent, and `@user` tags every operator."""


class MessagePostInput(AgentMessagePostInput):
    """An operator posts in their own name, unless they name an agent or a run."""

    workspace_id: Id


async def post_message(uow: Uow, actor: Actor, input: MessagePostInput) -> Message:
    """Adds a message to a workspace's chat. Its tags are resolved now, and never tag its author."""
    workspace = await fetch(uow, actor, Workspace, input.workspace_id)
    if actor.user_id is None or input.agent or input.run_id:
        message = await post_as_agent(uow, actor, input.model_copy(update={"workspace": workspace.slug}))
        if message.workspace_id != workspace.id:
            raise Invalid("that run is in another workspace", field="run_id")
        return message
    actor.require(Right.OPERATE, workspace.id)
    if input.idempotency_key:
        raise Invalid("only an agent's message takes an idempotency key", field="idempotency_key")
    user = await uow.db.get_one(User, actor.user_id)
    message = Message(id=new_id("msg"), workspace_id=workspace.id, user_id=user.id, author_name=user.name)
    return await _post(uow, actor, message, input.content)


async def post_as_agent(uow: Uow, actor: Actor, input: AgentMessagePostInput) -> Message:
    """Adds an agent's message to its workspace's chat, for a caller who does not know that workspace's id."""
    agent, run = await agent_and_run(uow, actor, input)
    message_id = new_id("msg")
    if earlier_id := await earlier_result(uow, agent.id, "message_post", input, message_id):
        return await fetch(uow, actor, Message, earlier_id)
    message = Message(
        id=message_id,
        workspace_id=agent.workspace_id,
        agent_id=agent.id,
        run_id=run.id if run else None,
        author_name=agent.name,
    )
    return await _post(uow, actor, message, input.content)


async def _post(uow: Uow, actor: Actor, message: Message, content: str) -> Message:
    workspace_id = message.workspace_id
    tagged = await tagged_ids(uow, workspace_id, content) - {message.user_id, message.agent_id}
    message.created_at, message.content, message.seq = uow.now, content, await _next_seq(uow, workspace_id)
    uow.db.add(message)
    await uow.db.flush()
    uow.db.add_all(
        Tag(tagged_id=id, workspace_id=workspace_id, seq=message.seq, message_id=message.id) for id in tagged
    )
    if any(id.startswith("usr_") for id in tagged):
        await route(uow, _alert(message))
    uow.changed(Subject.CHAT, workspace_id, actor.organisation_id)
    return message


async def _next_seq(uow: Uow, workspace_id: str) -> int:
    """Locks the chat until the commit, so messages become visible in the order of their numbers."""
    first = insert(Chat).values(workspace_id=workspace_id, last_seq=1)
    taken = first.on_conflict_do_update(index_elements=["workspace_id"], set_={"last_seq": Chat.last_seq + 1})
    return (await uow.db.execute(taken.returning(Chat.last_seq))).scalar_one()


def _alert(message: Message) -> Alert:
    return Alert(
        message.workspace_id,
        [AlertTrigger.TAG],
        about_id=message.id,
        likeness=signature("tag", message.agent_id or message.user_id, message.preview),
        title=f"{message.author_name} needs an operator",
        body=message.preview,
        page=f"chat?seq={message.seq}",
    )
