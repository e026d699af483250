import json
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightdesk.infra.courier.addresses import Undeliverable, check_url
from nightdesk.infra.courier.errands import service_of, without_pings
from tests.support.receiver import receiving

# The courier, made to treat loopback as it treats link-local, so that no test aims at a real such address.
REFUSING_LOOPBACK = """
from ipaddress import ip_network
from nightdesk.infra.courier import __main__, addresses
addresses.REFUSED += ip_network("127.0.0.0/8"), ip_network("::1")
__main__.main()
"""


@pytest.mark.parametrize(
    "host",
    ["169.254.7.7", "2851997447", "0xa9fe0707", "[fe80::7]", "[fe80::7%25eth0]", "[::ffff:169.254.7.7]"],
)
def test_the_check_refuses_a_link_local_address_in_any_spelling(host):
    with pytest.raises(Undeliverable, match="link-local"):
        check_url(f"http://name:word@{host}:8080/path")


@pytest.mark.parametrize("host", ["127.0.0.1", "192.168.1.7", "[::1]", "ntfy.example.com", "123456789:token"])
def test_the_check_lets_a_home_network_or_a_name_pass(host):
    assert check_url(f"http://{host}/path") is None


@pytest.mark.parametrize("errand", ["post", "notify"])
def test_a_name_that_leads_to_a_refused_address_is_stopped_at_the_socket(errand):
    with receiving() as receiver:
        address = receiver.address.replace("127.0.0.1", "localhost")
        arguments = {
            "post": {"url": f"http://{address}", "body": "{}", "headers": {}},
            "notify": {"url": f"json://{address}", "title": "Title", "body": "Body"},
        }[errand]
        command = [sys.executable, "-c", REFUSING_LOOPBACK, errand]
        ended = subprocess.run(command, input=json.dumps(arguments), capture_output=True, text=True)
    assert (ended.returncode, "link-local" in ended.stdout, receiver.requests) == (1, True, [])


@given(
    st.lists(st.sampled_from(["@", "!", "<", ">", "&", "|", " ", "everyone", "channel", "42"])).map("".join)
)
def test_no_text_keeps_a_mention(text):
    assert not re.search(r"[@!][\w&]|[<>]", without_pings(text))


@pytest.mark.parametrize(
    ("url", "service"),
    [
        ("https://hooks.slack.com/services/T00000000/B00000000/" + "a" * 24, "Slack"),
        ("https://discord.com/api/webhooks/123456789012345678/" + "a" * 64, "Discord"),
        ("tgram://123456789:" + "a" * 35 + "/42", "Telegram"),
        ("mailtos://name:word@example.com", "E-Mail"),
    ],
)
async def test_the_documented_forms_are_read_with_no_network(url, service):
    assert await service_of(url) == service
