import stat

import pytest

from nightdesk.infra.encryption import SecretKeyError, Vault


def test_the_first_secret_makes_a_private_key_file_that_a_later_start_reads(tmp_path):
    sealed = Vault(tmp_path / "secret.key").encrypt("pässword")
    assert b"ssword" not in sealed
    assert [(file.name, stat.S_IMODE(file.stat().st_mode)) for file in tmp_path.iterdir()] == [
        ("secret.key", 0o600)
    ]
    assert Vault(tmp_path / "secret.key").decrypt(sealed) == "pässword"


def test_another_machine_reads_a_secret_with_the_files_content_as_its_setting(tmp_path):
    sealed = Vault(tmp_path / "secret.key").encrypt("shared")
    elsewhere = Vault(tmp_path / "elsewhere.key", (tmp_path / "secret.key").read_text().strip())
    assert elsewhere.decrypt(sealed) == "shared"


def test_a_wrong_or_missing_key_says_how_to_mend_it(tmp_path):
    sealed = Vault(tmp_path / "secret.key").encrypt("text")
    with pytest.raises(SecretKeyError, match=r"another key.*NIGHTDESK_SECRET_KEY"):
        Vault(tmp_path / "secret.key", "x" * 32).decrypt(sealed)
    with pytest.raises(SecretKeyError, match=r"missing.*NIGHTDESK_SECRET_KEY"):
        Vault(tmp_path / "lost.key").decrypt(sealed)
    assert not (tmp_path / "lost.key").exists()
