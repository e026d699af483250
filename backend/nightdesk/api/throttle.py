"""Keeps one token from crowding out the others. It counts in memory, so it adds no round trip to a call."""

import asyncio
import math
import time
from collections import OrderedDict, deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from nightdesk.domain.refusals import LimitReached

# How many of one token's calls are at work at once. The rest wait in a line of their own.
AT_WORK_ALONE = 16
AT_WORK_AMONG_OTHERS = 2
MAX_WAITING = 2000
# A call that takes longer is waiting for something else, such as a slow upload, and gives up its place.
_TURN_SECONDS = 1.0
_OTHERS_LINGER_SECONDS = 1.0
_TOKENS_REMEMBERED = 10_000


@dataclass(frozen=True)
class Rate:
    burst: int = 100_000
    per_second: float = 25


class Throttled(LimitReached):
    def __init__(self, rule: str, seconds: float) -> None:
        self.retry_after = math.ceil(seconds)
        super().__init__(f"{rule}; try again in {self.retry_after} s")


@dataclass(slots=True, eq=False)
class _Caller:
    calls_left: float
    counted_at: float
    at_work: int = 0
    waiting: deque[asyncio.Future[None]] = field(default_factory=deque)


class Throttle:
    def __init__(self, rate: Rate, clock: Callable[[], float] = time.monotonic) -> None:
        self._rate, self._clock = rate, clock
        self._callers: OrderedDict[int, _Caller] = OrderedDict()
        self._latest: _Caller | None = None
        self._shared_until = 0.0

    def note_person(self) -> None:
        """People are never held back, and tokens make room for them."""
        self._shared_until = self._clock() + _OTHERS_LINGER_SECONDS

    def spend(self, token: str) -> _Caller:
        now, rate = self._clock(), self._rate
        # Nobody has checked the token yet, and it may be of any length.
        key = hash(token)
        caller = self._callers[key] = self._callers.pop(key, _Caller(rate.burst, now))
        if len(self._callers) > _TOKENS_REMEMBERED:
            self._callers.popitem(last=False)
        caller.calls_left = min(rate.burst, caller.calls_left + (now - caller.counted_at) * rate.per_second)
        caller.counted_at = now
        if caller.calls_left < 1:
            rule = f"one token may make {rate.burst} calls at once, and then {rate.per_second:g} a second"
            raise Throttled(rule, (1 - caller.calls_left) / rate.per_second)
        caller.calls_left -= 1
        if self._latest not in (None, caller):
            self._shared_until = now + _OTHERS_LINGER_SECONDS
        self._latest = caller
        return caller

    @asynccontextmanager
    async def turn(self, token: str) -> AsyncIterator[Callable[[], None]]:
        """Yields a function that ends the turn early."""
        caller, loop = self.spend(token), asyncio.get_running_loop()
        if len(caller.waiting) >= MAX_WAITING:
            raise Throttled(f"one token may have {MAX_WAITING} calls waiting", 1)
        caller.waiting.append(admitted := loop.create_future())
        self._admit(caller)
        has_left = False

        def leave() -> None:
            nonlocal has_left
            if not has_left and not admitted.cancelled():
                has_left = True
                caller.at_work -= 1
                self._admit(caller)

        overdue = None
        try:
            await admitted
            overdue = loop.call_later(_TURN_SECONDS, leave)
            yield leave
        finally:
            if overdue:
                overdue.cancel()
            leave()

    def _admit(self, caller: _Caller) -> None:
        places = AT_WORK_AMONG_OTHERS if self._clock() < self._shared_until else AT_WORK_ALONE
        while caller.waiting and caller.at_work < places:
            if not (next_in_line := caller.waiting.popleft()).cancelled():
                caller.at_work += 1
                next_in_line.set_result(None)
