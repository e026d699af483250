"""What makes two reports the same issue: all but the times, ids and counters in their summaries.

A wrong split costs one more card, but a wrong merge hides a problem, so a doubtful number is kept.
"""

import hashlib
import re
import unicodedata
from http import HTTPStatus

_VARIES = "#"

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|t?ember|ober)?\.?"
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)(?:s?day|nesday|rsday|urday)?,?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = (
    rf"(?:{_WEEKDAY} )?(?:\d{{4}}[-/]\d\d[-/]\d\d|\d\d?/\d\d?/\d{{2,4}}|\d\d\.\d\d\.\d{{4}}"
    rf"|20\d\d[01]\d[0-3]\d(?:[t_-]?\d{{4,6}}z?)?|(?:{_MONTH} {_DAY}|{_DAY} {_MONTH})(?:,? \d{{4}})?)"
)
_CLOCK = r"(?:\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?|\d\d? ?[ap]m)(?:z| ?[+-]\d\d:?\d\d)?"
_SPAN = r"\d+(?:\.\d+)? ?(?:[nuμm]?s|[mhd]|(?:(?:milli)?sec(?:ond)?|min(?:ute)?|hour|hr|day|week)s?)"
_SIZE = r"\d+(?:[.,]\d+)* ?(?:[kmgt]i?b|bytes?|b|k)"
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# What varies wherever it stands, even inside a file's name. `429s` are statuses, not seconds.
_ALWAYS_VARIES = re.compile(
    rf"(?<![^\W_])(?![45][0-2]\ds\b)(?:{_UUID}|{_DATE}(?:[t _]{_CLOCK})?|{_CLOCK}"
    rf"|(?<![^\W_][-.])(?:{_SPAN}(?: ?{_SPAN})*|{_SIZE}))(?![^\W_])"
)
# Scripts that put no space between a word and a number.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = rf"[^\W{_UNSPACED}]+"
# A hyphen, a dot, a thousands separator, or the colon before a port.
_JOINT = r"(?:[-.]|(?<=\d),(?=\d{3})|:(?=\d{4}))"
_TOKEN = re.compile(rf"[{_UNSPACED}]+|{_WORD}(?:{_JOINT}{_WORD})*|\S")
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?(?:st|nd|rd|th|x)?")
_GENERATED = re.compile(r"(?=.*\d)[0-9a-f]{7,}|\D*(?:\d+\D+){2,}\d*|(?=.*\d).{16,}")
_PREFIXED_ID = re.compile(r"(?:[a-z]+_){1,2}(?=.*\d)[0-9a-z]{12,}")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FILLERS = _words(": = ( [ ' \" ` - # / is was with of a an at to no number")
_BEFORE_A_CODE = _words(
    "http https status code error err errno exit exited signal rc sqlstate statuscode errorcode exitcode"
)
_BEFORE_A_STATUS = _words("returned returns returning responded replied answered got gave failed fails")
_BEFORE_A_NAME = _words(
    "port version python node server host worker shard disk replica cluster gpu zone region tier partition "
    "db agent bot runner instance machine device sensor store site channel"
)
_BEFORE_AN_ID = _words(
    "id uuid pid job run task order invoice ticket request req trace session build batch message msg "
    "record user customer item issue pr commit transaction txn payment event call attempt retry row line page"
)
# After these, 404 is more likely an answer than an id.
_ANSWERED = _words("request call page")
_BEFORE_A_COUNT = _words("after count depth size length total backlog queue remaining only last step limit")
_AFTER_A_NAME = _words("is was has down offline unreachable unavailable unresponsive")
_COUNTED = _words("% of out more left remaining pending new unread failed queued people")
_NOT_PLURALS = _words("is was has as does status errors responses codes occurs keeps persists unless")


def signature(kind: str, tool_name: str | None, summary: str) -> str:
    """Equal for repeats, whichever agent reports them."""
    parts = kind, (tool_name or "").strip().casefold(), pattern(summary)
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]


def pattern(summary: str) -> str:
    """The summary's words, with `#` for whatever varies from one repeat to the next."""
    text = " ".join(unicodedata.normalize("NFKC", summary).casefold().split()).rstrip(".!")
    tokens = _TOKEN.findall(_ALWAYS_VARIES.sub(f" {_VARIES} ", text))
    kept: list[str] = []
    before = ""
    for token, after in zip(tokens, [*tokens[1:], ""], strict=False):
        if kept[-1:] == [_VARIES] and token.isalpha():
            # `1 row` and `2 rows`, `1 retry` and `2 retries`.
            kept.append(re.sub(r"(?:ies|y|e?s|e)$", "", token))
        elif (word := _steady(before, token, after)) != _VARIES or kept[-1:] != [_VARIES]:
            kept.append(word)
        if token not in _FILLERS:
            before = token.rpartition("_")[2]
    return " ".join(kept)


def _steady(before: str, token: str, after: str) -> str:
    if not any(map(str.isdigit, token)):
        return token
    if _NUMBER.fullmatch(token):
        return token if _identifies(before, token, after) else _VARIES
    if before in _BEFORE_A_CODE:
        return token
    if before in _BEFORE_AN_ID or _PREFIXED_ID.fullmatch(token):
        return _VARIES
    parts = re.split(r"([-_.:])", token)
    return "".join(
        _VARIES if _is_id_in_a_name(parts[place - 2] if place else "", part) else part
        for place, part in enumerate(parts)
    )


def _identifies(before: str, number: str, after: str) -> bool:
    """Whether a number is a code or part of a name, and not a counter or an id."""
    counts = after in _COUNTED or (after.endswith("s") and after not in _NOT_PLURALS)
    if before in _BEFORE_A_CODE:
        return not (counts and before == "error" and len(number) < 3)
    if before in _BEFORE_A_NAME:
        return after != "%"
    if after in _AFTER_A_NAME and before.isalpha() and before not in _BEFORE_AN_ID and len(number) <= 3:
        return True
    if counts or before in _BEFORE_A_COUNT or not number.isdecimal():
        return False
    is_status = 400 <= int(number) < 600 or int(number) in set(HTTPStatus)
    return before in _BEFORE_A_STATUS or (is_status and before not in _BEFORE_AN_ID - _ANSWERED)


def _is_id_in_a_name(before: str, part: str) -> bool:
    """`job-4812` and `pod-7f9c4d21` hold ids. `db-2`, `gpt-4o` and `ORA-00942` do not."""
    if before in _BEFORE_AN_ID:
        return any(map(str.isdigit, part))
    return len(part) >= 7 and not part.startswith("0x") and _GENERATED.fullmatch(part) is not None
