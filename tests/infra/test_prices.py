import subprocess
import sys

import pytest

from nightdesk.infra.prices import price_usd


def test_tokens_are_priced_at_the_list_price():
    assert price_usd("gpt-4o", 1_000_000, 100_000) == pytest.approx(2.50 + 1.00)


def test_cached_input_is_part_of_the_input_and_has_its_own_price():
    cost = price_usd("claude-sonnet-4-5", 10_000, 0, cache_read_tokens=8000, cache_write_tokens=1000)
    assert cost == pytest.approx((1000 * 3 + 8000 * 0.30 + 1000 * 3.75) / 1e6)


@pytest.mark.parametrize(
    ("model", "provider"),
    [("anthropic/claude-sonnet-4-5", None), ("grok-4", "x_ai"), ("gemini-2.5-pro", "gcp.vertex_ai")],
)
def test_models_are_found_as_runtimes_name_them(model, provider):
    assert price_usd(model, 1000, 1000, provider=provider) > 0


@pytest.mark.parametrize(
    "call",
    [
        {"model": "our-own-model"},
        {"model": None},
        {"provider": "ollama"},
        {"output_tokens": None},
        {"cache_read_tokens": 11},
    ],
)
def test_what_cannot_be_priced_is_unknown_and_not_zero(call):
    assert price_usd(**{"model": "gpt-4o", "input_tokens": 10, "output_tokens": 10} | call) is None


def test_the_table_is_not_loaded_until_it_is_needed():
    check = "import sys, nightdesk.app, nightdesk.worker; sys.exit('genai_prices' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
