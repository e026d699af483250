"""What a model call costs at list prices, from the table that genai-prices ships. It fetches nothing."""

from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider

# OpenTelemetry's names for providers, where genai-prices would miss or mistake them.
_PROVIDERS = {"x_ai": "x-ai", "xai": "x-ai", "azure.ai.openai": "azure", "az.ai.openai": "azure"}


def price_usd(
    model: str | None,
    input_tokens: int | None,
    output_tokens: int | None,
    *,
    provider: str | None = None,
    cache_read_tokens: int | None = None,
    cache_write_tokens: int | None = None,
    at: datetime | None = None,
) -> float | None:
    """None where the model, its provider or a count is unknown. `input_tokens` includes the cache's.

    A provider that is named but has no list prices, such as `ollama`, never gets another's.
    The first call loads the table, which takes about a second.
    """
    if not model or input_tokens is None or output_tokens is None:
        return None
    if (listed := _listed(model, provider)) is None:
        return None
    from genai_prices import Usage

    counts: dict[str, Any] = {
        "cache_read_tokens": cache_read_tokens,
        "cache_write_tokens": cache_write_tokens,
    }
    try:
        usage = Usage(input_tokens=input_tokens, output_tokens=output_tokens, **counts)
        price = listed[1].calc_price(usage, listed[0], genai_request_timestamp=at).total_price
    except ValueError:  # The counts contradict each other.
        return None
    # Some models are listed without a price for tokens.
    return float(price) or None


@lru_cache(maxsize=1024)
def _listed(model: str, provider: str | None) -> "tuple[Provider, ModelInfo] | None":
    from genai_prices.data import providers
    from genai_prices.data_snapshot import DataSnapshot

    if provider is None and "/" in model:
        provider = "litellm"  # As in `anthropic/claude-sonnet-4-5`.
    try:
        # A snapshot remembers every name that it is asked for, so none is kept.
        snapshot = DataSnapshot(providers, from_auto_update=False)
        return snapshot.find_provider_model(model, None, _PROVIDERS.get(provider or "", provider), None)
    except LookupError:
        return None
