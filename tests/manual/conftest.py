from tests.support.commands import served  # noqa: F401
