"""The server's settings, from `NIGHTDESK_*` variables. Only entry points read them."""

from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from nightdesk.infra.encryption import SHORTEST_KEY
from nightdesk.infra.errors import StartError
from nightdesk.infra.files.bucket import Bucket


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="NIGHTDESK_", env_ignore_empty=True)

    data_dir: Path
    host: str = Field("127.0.0.1", min_length=1)
    port: int = Field(8420, ge=0, le=65535)
    public_url: str | None = None
    database_url: str | None = Field(None, repr=False)
    redis_url: str | None = Field(None, repr=False)
    secret_key: str | None = Field(None, min_length=SHORTEST_KEY, repr=False)
    binaries_dir: Path | None = None
    s3_url: str | None = Field(None, pattern="^s3://[^/]")
    s3_endpoint: str | None = Field(None, pattern="^https?://[^/]")
    s3_region: str = "us-east-1"
    s3_access_key_id: str | None = None
    s3_secret_access_key: str | None = Field(None, repr=False)
    workers: int = Field(1, ge=1, le=64)
    rate_burst: int | None = Field(None, ge=1)
    rate_per_second: float | None = Field(None, gt=0, allow_inf_nan=False)
    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning", "error"] = "warning"
    metrics_token: str | None = Field(None, min_length=16, repr=False)
    ping_url: str | None = Field(None, pattern="^https?://[^/]", repr=False)

    def bucket(self) -> Bucket | None:
        if self.s3_url is None:
            return None
        if not (self.s3_access_key_id and self.s3_secret_access_key):
            raise StartError(
                "NIGHTDESK_S3_URL needs NIGHTDESK_S3_ACCESS_KEY_ID and NIGHTDESK_S3_SECRET_ACCESS_KEY."
            )
        keys = self.s3_access_key_id, self.s3_secret_access_key
        return Bucket(self.s3_url, *keys, self.s3_endpoint, self.s3_region)

    @field_validator("log_format", "log_level", mode="before")
    @classmethod
    def _in_any_case(cls, word: str) -> str:
        return word.lower()

    @field_validator("public_url")
    @classmethod
    def _is_an_origin(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        origin = f"{parts.scheme}://{parts.netloc}"
        if parts.scheme not in ("http", "https") or not parts.hostname or origin != url.rstrip("/"):
            raise ValueError("It must look like https://desk.example.com, with no path")
        return origin

    @field_validator("database_url")
    @classmethod
    def _is_postgresql(cls, url: str | None) -> str | None:
        if url and not url.startswith(("postgresql://", "postgres://", "postgresql+asyncpg://")):
            raise ValueError("It must start with postgresql://")
        return url

    @field_validator("redis_url")
    @classmethod
    def _is_redis(cls, url: str | None) -> str | None:
        if url and not url.startswith(("redis://", "rediss://", "unix://")):
            raise ValueError("It must start with redis://, rediss:// or unix://")
        return url

    @field_validator("database_url", "redis_url")
    @classmethod
    def _has_a_readable_password(cls, url: str | None) -> str | None:
        # A driver would take part of such a password for the host or port, and quote it in its error.
        if url and set(url.partition("://")[2].rpartition("@")[0]) & set("/?#@[]"):
            raise ValueError("Percent-encode each of / ? # @ [ ] in its password")
        return url


def load_settings(**options: object) -> Settings:
    """Options from the command line win over the environment."""
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})  # type: ignore[arg-type]
    except ValidationError as error:
        # Never the value itself: a URL may hold a password.
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        source = f"--{name}" if options.get(name) is not None else f"NIGHTDESK_{name.upper()}"
        raise StartError(f"{source} is not valid. {problem['msg'].removeprefix('Value error, ')}.") from None
