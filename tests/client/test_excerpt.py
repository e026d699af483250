import re
import tracemalloc

from hypothesis import given, settings
from hypothesis import strategies as st

from nightdesk.client.excerpt import Excerpt

seeded = settings(derandomize=True, deadline=None, max_examples=150)
SECRET = "<" + "s" * 20 + ">"
KEY = "-----BEGIN PRIVATE KEY-----\n" + "KEYMATERIAL\n" * 4 + "-----END PRIVATE KEY-----\n"


def pieces_of(data, chunk, **sizes):
    """What a wrapper would send if it looked after every read."""
    excerpt, pieces = Excerpt(**sizes), []
    for start in range(0, len(data), chunk):
        excerpt.write(data[start : start + chunk])
        pieces += excerpt.take_lines()
    return pieces + excerpt.take_rest()


@seeded
@given(st.text(max_size=200), st.integers(1, 50))
def test_text_that_fits_is_kept_exactly_however_it_is_read(text, chunk):
    pieces = pieces_of(text.encode(), chunk, head=400, tail=400, piece=32)
    assert "".join(pieces) == text
    assert all(0 < len(piece.encode()) <= 32 for piece in pieces)


@seeded
@given(st.lists(st.text("abc ", max_size=20), min_size=250, max_size=300), st.integers(1, 500))
def test_what_is_kept_and_what_is_said_to_be_left_out_add_up(lines, chunk):
    text = "".join(f"{line}\n" for line in lines)
    kept = "".join(pieces_of(text.encode(), chunk, head=100, tail=100, piece=50))
    head, omitted, tail = re.split(r"\[([\d,]+) bytes of output left out\]\n", kept)
    assert text.startswith(head) and text.endswith(tail)
    assert len(head) + int(omitted.replace(",", "")) + len(tail) == len(text)


@seeded
@given(
    st.lists(st.sampled_from([f"{SECRET} ", f"{SECRET}\n", "word ", "\n", KEY]), max_size=60),
    st.integers(1, 300),
)
def test_no_piece_holds_part_of_a_credential(parts, chunk):
    for piece in pieces_of("".join(parts).encode(), chunk, head=300, tail=300, piece=150):
        rest = piece.replace(SECRET, "").replace(KEY.strip(), "")
        assert "ss" not in rest and "KEYMATERIAL" not in rest


def test_bytes_that_are_not_text_stay_visible():
    assert pieces_of(b"a\x00b\xff\n", 2, head=9, tail=9, piece=9) == ["a\x00b\\xff\n"]


def test_one_enormous_line_keeps_both_its_ends_in_constant_memory():
    excerpt = Excerpt(head=1000, tail=1000, piece=500)
    tracemalloc.start()
    for data in (b"first", *[b"x" * 65536] * 500, b"last\n"):
        excerpt.write(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    kept = "".join(excerpt.take_rest())
    assert kept.startswith("first") and kept.endswith("last\n")
    assert peak < 1_000_000
