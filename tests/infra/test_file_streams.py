import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightdesk.infra.files.compression import compressed, decompressed
from nightdesk.infra.files.redacting import Redactor, encoding_of
from nightdesk.infra.redaction import redact
from tests.support.reports import GITHUB_TOKEN

KEY = "-----BEGIN RSA PRIVATE" + " KEY-----\n" + ("MIIEowIBAAKCAQEA7x" * 3 + "\n") * 40
KEY += "-----END RSA PRIVATE KEY-----"


def streamed(content, size):
    redactor = Redactor(encoding_of(content))
    chunks = (content[start : start + size] for start in range(0, len(content), size))
    return b"".join([*map(redactor.feed, chunks), redactor.finish()])


@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf"]), st.binary(), st.integers(1, 9))
def test_bytes_that_hold_no_credential_pass_unchanged(mark, content, size):
    assert streamed(mark + content, size) == mark + content


@pytest.mark.parametrize(
    "secret", [GITHUB_TOKEN, "password: hunter2hunter2", KEY], ids=["token", "label", "key"]
)
@pytest.mark.parametrize("cut", [50_000, 50_000 - 32_768])
def test_a_credential_is_replaced_wherever_a_chunk_ends(secret, cut):
    for lead in range(cut - len(secret) - 2, cut + 2, 1 + len(secret) // 12):
        text = ("ab " * lead)[: lead - 1] + f" {secret} " + "é " * 30_000
        assert streamed(text.encode(), 50_000) == redact(text).encode() != text.encode()


def test_a_file_in_utf16_is_redacted_and_stays_in_utf16():
    content = f"é {GITHUB_TOKEN}\r\n".encode("utf-16")
    assert streamed(content, 7) == "é [redacted:github_token]\r\n".encode("utf-16")


@pytest.mark.parametrize("start", [0, 1, 262_144, 1_999_999, 2_000_000])
async def test_an_archived_file_is_gzip_and_can_be_read_from_any_place(start):
    async def once(content):
        yield content

    content = b"0123456789" * 200_000
    packed = b"".join([chunk async for chunk in compressed(once(content))])
    assert gzip.decompress(packed) == content
    assert b"".join([chunk async for chunk in decompressed(once(packed), start)]) == content[start:]
