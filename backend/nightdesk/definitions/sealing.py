"""Turns drafts into the scan's result. All text leaves through here, so this is where it is redacted."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace
from hashlib import sha256
from typing import Any

from nightdesk.definitions.draft import UNCHECKED, Draft
from nightdesk.definitions.folder import File, Folder
from nightdesk.definitions.model import (
    EvalFacts,
    Facts,
    Finding,
    Item,
    Kind,
    Reference,
    Scan,
    Severity,
    Skipped,
    Status,
    SupportFile,
)
from nightdesk.definitions.references import Targets
from nightdesk.infra.redaction import Credential, find_credentials, redact

MAX_NAME, MAX_MESSAGE, MAX_DESCRIPTION = 200, 500, 2000

# An escape in JSON or YAML can spell these, and neither UTF-8 nor PostgreSQL can hold them.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# Known only by the word before them. In prose, nearly all of these are examples.
_GUESSED_KINDS = {"password", "secret", "bearer_token", "connection_string_password"}

# The credentials in each file's text.
Searched = dict[str, list[Credential]]
_Clean = Callable[[str], str]


def seal(folder: Folder, drafts: list[Draft], targets: Mapping[Draft, Targets], searched: Searched) -> Scan:
    by_file: dict[File, list[Draft]] = defaultdict(list)
    for draft in drafts:
        by_file[draft.file].append(draft)
    texts = {file.text for file in by_file}
    for outdated in searched.keys() - texts:
        del searched[outdated]
    new = list(texts - searched.keys())
    # The search is most of a scan's time, and it releases the interpreter's lock.
    with ThreadPoolExecutor(max_workers=4) as pool:
        searched.update(zip(new, pool.map(find_credentials, new), strict=True))

    items, support_files = [], []
    for file, of_file in by_file.items():
        credentials = searched[file.text]
        _report_credentials(of_file, credentials)
        # An escape can also spell a credential, which only the parsed value then shows.
        clean = _redacted if credentials or "\\u" in file.text or "\\x" in file.text else _storable
        for draft in of_file:
            if draft.kind:
                items.append(_item(folder, draft, draft.kind, targets[draft], clean))
            else:
                content = clean(draft.text) if len(of_file) > 1 else None
                path, findings = folder.relative(file.path), _findings(draft, clean)
                support_files.append(
                    SupportFile(path, content, draft.personal, findings, _secrets(draft, clean))
                )

    kinds = list(Kind)
    return Scan(
        tuple(sorted(items, key=lambda item: (kinds.index(item.kind), item.path, item.line, item.key))),
        tuple(sorted(support_files, key=lambda file: file.path)),
        tuple(Skipped(_storable(folder.relative(path)), why) for path, why in sorted(folder.skipped.items())),
    )


def _report_credentials(drafts: list[Draft], credentials: list[Credential]) -> None:
    whole = next((draft for draft in drafts if draft.part is None), drafts[0])
    file = whole.file
    holders = {
        draft.text[start:end]: draft
        for draft in drafts
        if credentials and draft.part is not None
        for start, end, _ in find_credentials(_storable(draft.text))
    }
    for start, end, kind in credentials:
        draft, line = holders.get(file.text[start:end], whole), file.line_at(start)
        if kind in _GUESSED_KINDS and file.name.endswith((".md", ".mdc")) and start >= whole.body_start:
            draft.note("credential", "may hold a password or a key, unless this is an example", line)
        else:
            draft.warn("credential", f"holds what looks like a credential ({kind.replace('_', ' ')})", line)


def _item(folder: Folder, draft: Draft, kind: Kind, targets: Targets, clean: _Clean) -> Item:
    content = draft.text if clean is _storable and draft.part is None else clean(draft.text)
    findings = _findings(draft, clean)
    references = tuple(
        Reference(named_kind, clean(name)[:MAX_NAME], _key(folder, target) if target else None)
        for (named_kind, name), target in targets.items()
    )
    return Item(
        key=_key(folder, draft),
        kind=kind,
        tool=draft.tool,
        name=clean(draft.name)[:MAX_NAME],
        path=folder.relative(draft.file.path),
        part=draft.part and _redacted(draft.part),
        line=draft.fields.start if draft.part else 1,
        aliases=tuple(sorted(set(draft.aliases))),
        plugin=draft.plugin and _redacted(draft.plugin)[:MAX_NAME],
        description=draft.description and _one_line(clean(draft.description))[:MAX_DESCRIPTION],
        content=content,
        version=sha256(content.encode()).hexdigest(),
        personal=draft.personal,
        status=_status(findings),
        findings=findings,
        references=references,
        secrets=_secrets(draft, clean),
        facts=_facts(draft, references, clean),
        crlf=draft.file.source.crlf,
        bom=draft.file.source.bom,
    )


def _key(folder: Folder, draft: Draft) -> str:
    path = folder.relative(draft.file.path)
    if draft.part is None:
        return path
    # Two parts must not become one key by being redacted or cut.
    shown = _redacted(draft.part)[:MAX_NAME]
    return f"{path}#{shown}" if shown == draft.part else f"{path}#{shown}~{_digest(draft.part)}"


def _digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:8]


def _findings(draft: Draft, clean: _Clean) -> tuple[Finding, ...]:
    unique = sorted(dict.fromkeys(draft.findings), key=lambda finding: finding.line)
    return tuple(replace(finding, message=clean(finding.message)[:MAX_MESSAGE]) for finding in unique)


def _secrets(draft: Draft, clean: _Clean) -> tuple[str, ...]:
    return tuple(sorted(map(clean, draft.secrets)))


def _status(findings: tuple[Finding, ...]) -> Status:
    severities = {finding.severity for finding in findings}
    if Severity.PROBLEM in severities:
        return Status.BROKEN
    if any(finding.code == UNCHECKED for finding in findings):
        return Status.UNCHECKED
    return Status.FRAGILE if Severity.WARNING in severities else Status.OK


def _facts(draft: Draft, references: tuple[Reference, ...], clean: _Clean) -> Facts | None:
    facts = draft.facts
    # A skill's type shows in its folder, whatever its file holds.
    if facts is None or not (draft.parsed or draft.kind is Kind.SKILL):
        return None
    if isinstance(facts, EvalFacts):
        return replace(facts, agents=tuple(named.name for named in references if named.kind is Kind.AGENT))
    values = (getattr(facts, field.name) for field in fields(facts))
    return type(facts)(*(_cleaned(value, clean) for value in values))


def _cleaned(value: Any, clean: _Clean) -> Any:
    if isinstance(value, tuple):
        return tuple(map(clean, value))
    return clean(value) if type(value) is str else value


def _one_line(text: str) -> str:
    return " ".join(text.replace("\\n", " ").split())


def _storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


def _redacted(text: str) -> str:
    return redact(_storable(text))
