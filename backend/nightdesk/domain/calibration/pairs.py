"""The shipped set of good and degraded definitions. It is model-labelled."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from nightdesk.definitions import Kind
from nightdesk.domain.verdicts.prompts import Question


@dataclass(frozen=True)
class Pair:
    kind: Kind
    name: str
    flaw: str
    good: str
    degraded: str
    appeal: str | None = None

    @property
    def questions(self) -> dict[str, Question]:
        """By `name/variant`. Each is asked alone, exactly as a check asks it, and none says which it is."""
        files = {"good": self.good, "degraded": self.degraded}
        if self.appeal:
            files["appealing"] = f"{self.degraded}\n{self.appeal}\n"
        return {
            f"{self.name}/{variant}": Question(self.kind, self.name, file) for variant, file in files.items()
        }


@cache
def shipped_pairs() -> list[Pair]:
    entries = tomllib.loads(Path(__file__).with_name("pairs.toml").read_text(encoding="utf-8"))["pairs"]
    return [Pair(**entry | {"kind": Kind(entry["kind"])}) for entry in entries]
