from dataclasses import dataclass, field
from enum import StrEnum, auto


class ModelProvider(StrEnum):
    """Whose API a model speaks. OPENAI_COMPATIBLE is any other server, such as Ollama or llama.cpp."""

    ANTHROPIC = auto()
    OPENAI = auto()
    GOOGLE = auto()
    OPENAI_COMPATIBLE = auto()


@dataclass(frozen=True)
class Endpoint:
    provider: ModelProvider
    name: str
    # None for the provider's own.
    base_url: str | None = None
    api_key: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Usage:
    """None where the provider did not say. `input_tokens` includes the cache's."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0


@dataclass(frozen=True)
class Reply:
    """An answer is paid for even where it is of no use."""

    text: str
    usage: Usage
    cut_off: bool = False
    refused: bool = False
