class NightdeskError(Exception):
    """The base of every error that the client raises."""


class NotConfigured(NightdeskError):
    """No usable URL or token was found."""


class Unavailable(NightdeskError):
    """The server gave no answer, or a fault. The call may or may not have taken effect."""


class Throttled(Unavailable):
    """The token has made too many calls. Nothing was changed."""


class Refused(NightdeskError):
    """The server said no, and changed nothing. `message` names the rule."""

    def __init__(self, code: str, message: str, field: str | None = None) -> None:
        super().__init__(code, message, field)
        self.code = code
        self.message = message
        self.field = field

    def __str__(self) -> str:
        return self.message
