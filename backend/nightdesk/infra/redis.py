"""The connection to Redis, which only wakes things up: losing it costs seconds, never data."""

from redis.asyncio import ConnectionPool, Redis
from redis.exceptions import RedisError

from nightdesk.infra.errors import StartError

# What a call raises while Redis is away.
OUTAGES = (RedisError, OSError)


async def connect(url: str) -> Redis:
    try:
        # With no timeout, a frozen server would hold its callers for ever.
        pool = ConnectionPool.from_url(url, socket_timeout=5, socket_connect_timeout=5)
        redis = Redis.from_pool(pool)
        await redis.ping()
    except (*OUTAGES, ValueError) as error:
        raise StartError(f"Cannot reach Redis: {error}") from error
    return redis
