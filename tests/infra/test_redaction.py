import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightdesk.infra.redaction import redact
from nightdesk.infra.secrets import new_secret

RANDOM = "aB3dE5gH7jK9mN1pQ3sT5vX7zA9cE1gI3kM5"
# Put together here, so that no scanner takes this file for a leak.
KEYS = [
    "ghp_" + RANDOM,
    "sk-ant-api03-" + RANDOM * 2,
    "sk-proj-" + RANDOM * 2,
    "AKIA" + "Z3MSJV7QXK2P4TRW",
    new_secret("run"),
]


@given(
    st.text(),
    st.sampled_from([" ", "\n", '"', "=", "\\n", "\x1b[1;32m", "\0"]),
    st.sampled_from(KEYS),
    st.text(),
)
def test_a_key_is_found_wherever_it_stands(before, lead, key, after):
    redacted = redact(f"{before} {lead}{key}\n{after}")
    assert key[-12:] not in redacted and "[redacted:" in redacted


@given(st.lists(st.text() | st.sampled_from([*KEYS, "password: ", "\n", " ", '"'])).map("".join))
def test_the_count_of_lines_never_changes(text):
    assert redact(text).count("\n") == text.count("\n")


@pytest.mark.parametrize(
    ("text", "redacted"),
    [
        ("password: hunter2", "password: [redacted:password]"),
        ('{"db_password": "two words"}', '{"db_password": "[redacted:secret]"}'),
        ("mysql --password s3cret db", "mysql --password [redacted:password] db"),
        ("postgres://app:pw123456@db/x", "postgres://app:[redacted:connection_string_password]@db/x"),
        (
            "-----BEGIN " + "PRIVATE KEY-----\nMIIEowIBAAKCAQEAabcdefghijk\ncut",
            "[redacted:private_key]\n\ncut",
        ),
    ],
)
def test_only_the_credential_is_replaced_and_only_once(text, redacted):
    assert redact(text) == redact(redacted) == redacted


@pytest.mark.parametrize(
    "text",
    [
        "password: required",
        "The password: it was wrong",
        "password=${DB_PASSWORD} and password: <yours> and password: ****",
        "input_tokens: 123456789, token: expired",
        "commit 367cb6a4a1367cb6a4a1367cb6a4a1367cb6a4a1 of run_3686ht84hs3j8axd7edzjy",
        "Reset the password for 3 users.\r\n",
    ],
)
def test_what_only_looks_like_one_is_kept(text):
    assert redact(text) == text
