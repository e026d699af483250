"""GitHub Actions workflows that run an agent: workers where they have a schedule."""

import re
from collections.abc import Iterator

from nightdesk.definitions.draft import Draft
from nightdesk.definitions.folder import Folder, join
from nightdesk.definitions.model import Kind, Tool, WorkerFacts, WorkflowFacts
from nightdesk.definitions.parsing.fields import Fields
from nightdesk.definitions.schedules import check_cron, check_timezone
from nightdesk.definitions.secret_names import github_secrets

_ACTION = re.compile(r"(?:anthropics/claude-code(?:-base)?-action|openai/codex-action)\b")
_COMMAND = re.compile(
    r"(?<![\w.-])(?:claude(?:[ \t](?:[^\n|;&]|(?<=\\)\n){0,300}?)?\s(?:-p|--print)|codex[ \t]+exec)\b"
)


def read(folder: Folder) -> Iterator[Draft]:
    for file in folder.find(".github/workflows/*.yml", ".github/workflows/*.yaml"):
        # A lock file is the compiled half of an agentic workflow.
        if file.stem.endswith(".lock") or not (_ACTION.search(file.text) or _COMMAND.search(file.text)):
            continue
        draft = Draft(file, Kind.WORKFLOW, Tool.GITHUB_ACTIONS, project=file.above(".github"))
        fields = draft.read_yaml()
        jobs = fields.section("jobs")
        steps = [step for job in jobs for step in jobs.section(job).sections("steps") if _runs_agent(step)]
        if draft.parsed and not steps:
            continue

        if draft.parsed and not fields.get("on"):
            draft.problem("missing-field", "`on` is missing")
        for job in map(jobs.section, jobs):
            for needed in job.texts("needs"):
                if needed not in jobs:
                    draft.problem("unknown-step", f"needs `{needed}`, which is not a job", job.line("needs"))
        for inputs in (step.section("with") for step in steps):
            for path in inputs.texts("prompt-file"):
                if "$" not in path:
                    draft.refer_to_file(path, join(draft.project, path), at=inputs.line("prompt-file"))
        draft.description = fields.text("name")
        draft.secrets = github_secrets(draft.text)
        draft.facts = WorkflowFacts(tuple(jobs))
        if entries := fields.section("on").sections("schedule"):
            for entry in entries:
                check_cron(draft, entry.text("cron") or "", entry.line("cron"))
                check_timezone(draft, entry.text("timezone"), entry.line("timezone"))
            crons = tuple(cron for entry in entries for cron in entry.texts("cron"))
            draft.kind, draft.facts = Kind.WORKER, WorkerFacts(crons, timezone=entries[0].text("timezone"))
        yield draft


def _runs_agent(step: Fields) -> bool:
    return bool(_ACTION.match(step.text("uses") or "") or _COMMAND.search(step.text("run") or ""))
