"""Times a scan beside a bare read and YAML parse of the same files, and beside agnix where it is on PATH.

uv run python tests/benchmarks/scan.py [DIR]

Without DIR it writes 1,000 definitions of about 8 KB, the mean size in public collections.
"""

import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import yaml

from nightdesk.definitions import scan
from nightdesk.infra.redaction import find_credentials

ROUNDS = 7
PROSE = (
    "review the change and report what a test would miss before each release when logs show `make` failing"
)


def write_definitions(root, count=1000):
    chance = random.Random(1)

    def words(length):
        return " ".join(chance.choices(PROSE.split(), k=length))

    places = [".claude/agents/{}.md", ".claude/skills/{}/SKILL.md", ".claude/commands/{}.md"]
    places += [".github/agents/{}.agent.md", ".cursor/rules/{}.mdc"]
    for number in range(count):
        name = f"item-{number}"
        file = root / places[number % len(places)].format(name)
        file.parent.mkdir(parents=True, exist_ok=True)
        body = "".join(f"## {words(3)}\n\n{words(70)}\n\n```sh\n{words(6)}\n```\n\n" for _ in range(17))
        file.write_text(f"---\nname: {name}\ndescription: {words(35)}\nmodel: sonnet\n---\n\n{body}")


def read_and_parse(files, loader):
    for file in files:
        text = file.read_text("utf-8", "replace")
        if text.startswith("---\n"):
            with suppress(yaml.YAMLError):
                yaml.load(text[4:].partition("\n---")[0], loader)


def cpu_time():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def command(*arguments):
    return lambda: subprocess.run(arguments, capture_output=True, check=False)


def compare(root):
    items = scan(root).items
    files = [root / path for path in {item.path for item in items}]
    texts = [item.content for item in items]
    contenders = {
        "scan()": lambda: scan(root),
        "its search for credentials alone": lambda: [find_credentials(text) for text in texts],
        "read and yaml.safe_load": lambda: read_and_parse(files, yaml.SafeLoader),
        "read and libyaml": lambda: read_and_parse(files, yaml.CSafeLoader),
        "nightdesk scan, whole process": command(Path(sys.executable).with_name("nightdesk"), "scan", root),
    }
    if agnix := shutil.which("agnix"):
        contenders["agnix, whole process"] = command(agnix, root)

    # In turns, so that a busy moment does not fall on one contender alone.
    times = {name: [] for name in contenders}
    for _ in range(ROUNDS):
        for name, run in contenders.items():
            cpu, wall = cpu_time(), time.perf_counter()
            run()
            times[name].append((cpu_time() - cpu, time.perf_counter() - wall))

    print(f"{len(items):,} definitions, {sum(map(len, texts)) / 1e6:.1f} MB, best of {ROUNDS}")
    for name, rounds in times.items():
        cpu, wall = map(min, zip(*rounds, strict=True))
        print(f"{name:34} {cpu * 1000:6.0f} ms CPU {wall * 1000:6.0f} ms wall")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        compare(Path(sys.argv[1]))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            write_definitions(Path(scratch))
            compare(Path(scratch))
