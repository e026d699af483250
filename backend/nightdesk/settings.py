"""The server's settings, from `NIGHTDESK_*` variables. Only entry points read them."""

from pathlib import Path

from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="NIGHTDESK_", env_ignore_empty=True)

    data_dir: Path
    host: str = "127.0.0.1"
    port: int = 8420
    public_url: str | None = None
    database_url: str | None = None
    redis_url: str | None = None
