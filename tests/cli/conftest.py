from tests.support.commands import agent_name, closed_url, served  # noqa: F401
