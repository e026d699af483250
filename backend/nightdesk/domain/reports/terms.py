"""Turns text in any script into the terms that search compares, and finds them again to highlight."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import regex
from Stemmer import Stemmer  # type: ignore[import-not-found]

# PostgreSQL's tsvector holds a megabyte.
MAX_TERMS = 50_000
_MAX_TERM_BYTES = 800_000
_LONGEST_WORD = 64
_MAX_QUERY_TERMS = 32
_EXCERPT_LEAD, _EXCERPT_LENGTH = 60, 220

# These scripts put no space between words, so their terms are characters and pairs of characters.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
_LETTER = r"[\p{L}\p{N}\p{M}]"
_WORD = regex.compile(rf"[{_LETTER}--{_UNSPACED}]+|[{_LETTER}&&{_UNSPACED}]+", regex.VERSION1)
_IS_UNSPACED = regex.compile(_UNSPACED).match
_ACCENTS = regex.compile(r"[\u0300-\u036f]")


def terms_of(text: str) -> list[str]:
    """Distinct, in the order of their first use."""
    terms: dict[str, None] = {}
    size = 0
    for token in _distinct_tokens(text):
        for term in _terms_of_token(token) if len(token) <= _LONGEST_WORD else _split(token):
            if term not in terms:
                terms[term] = None
                size += len(term.encode())
                if len(terms) == MAX_TERMS or size > _MAX_TERM_BYTES:
                    return list(terms)
    return list(terms)


def _distinct_tokens(text: str) -> Iterator[str]:
    for piece in regex.finditer(r".{1,100000}\S*", text, regex.DOTALL) if len(text) > 100_000 else [[text]]:
        yield from dict.fromkeys(piece[0].split())


@lru_cache(maxsize=20_000)
def _terms_of_token(token: str) -> tuple[str, ...]:
    return tuple(_split(token))


def _split(token: str) -> Iterator[str]:
    for match in _WORD.finditer(token):
        if _IS_UNSPACED(match[0]):
            word = unicodedata.normalize("NFKC", match[0])
            for place, character in enumerate(word):
                yield from (character, word[place : place + 2])
        elif term := _stem(match[0]):
            yield term


def _fold(word: str) -> str:
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", word[:_LONGEST_WORD]).casefold())
    return "".join(_WORD.findall(bare))[:_LONGEST_WORD]


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    # A stemmer must not be shared between threads.
    return str(Stemmer("english", 0).stemWord(_fold(word)))


@dataclass(frozen=True)
class Fragment:
    text: str
    is_match: bool


@dataclass(frozen=True)
class Search:
    """Every word must appear, in any form and order. A word that ends in `*` matches as a beginning."""

    terms: frozenset[str]
    beginnings: frozenset[str]

    @classmethod
    def of(cls, query: str) -> "Search":
        terms: list[str] = []
        beginnings: list[str] = []
        for match in _WORD.finditer(query):
            if _IS_UNSPACED(match[0]):
                word = unicodedata.normalize("NFKC", match[0])
                terms += [word[place : place + 2] for place in range(max(1, len(word) - 1))]
            elif term := _stem(match[0]):
                (beginnings if query.startswith("*", match.end()) else terms).append(term)
        return cls(frozenset(terms[:_MAX_QUERY_TERMS]), frozenset(beginnings[:_MAX_QUERY_TERMS]))

    def __bool__(self) -> bool:
        return bool(self.terms or self.beginnings)

    def tsquery(self) -> str:
        """Terms hold only letters and digits, so none needs escaping."""
        whole = (f"'{term}'" for term in sorted(self.terms))
        return " & ".join([*whole, *(f"'{term}':*" for term in sorted(self.beginnings))])

    def highlight(self, text: str) -> list[Fragment]:
        fragments, position = [], 0
        for start, end in self._matches(text):
            fragments += [
                Fragment(text[position:start], False),
                Fragment(text[max(start, position) : end], True),
            ]
            position = end
        return [fragment for fragment in (*fragments, Fragment(text[position:], False)) if fragment.text]

    def excerpt(self, text: str) -> list[Fragment]:
        """The words around the first match. Empty where there is none."""
        for first, _ in self._matches(text):
            start = max(0, first - _EXCERPT_LEAD)
            start = (start and text.find(" ", start, first) + 1) or start
            end = start + _EXCERPT_LENGTH
            return self.highlight("…" * (start > 0) + text[start:end] + "…" * (end < len(text)))
        return []

    def _matches(self, text: str) -> Iterator[tuple[int, int]]:
        beginnings = tuple(self.beginnings)
        for match in _WORD.finditer(text):
            if _IS_UNSPACED(match[0]):
                for place in range(*match.span()):
                    if length := 2 if text[place : place + 2] in self.terms else text[place] in self.terms:
                        yield place, min(place + length, len(text))
            elif (term := _stem(match[0])) in self.terms or term.startswith(beginnings):
                yield match.span()
