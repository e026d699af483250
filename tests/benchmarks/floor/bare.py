"""A bare handler: `POST /N` does the statements and file writes of the N-th recorded call, and no more."""

import json
import pickle
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import asyncpg
import uvicorn
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route

from nightdesk.infra.files.folder import FolderStore


def bare(calls, database_url, files):
    @asynccontextmanager
    async def connected(_):
        connection = await asyncpg.connect(database_url)
        ways = {name: getattr(connection, name) for name in ("fetch", "execute", "executemany")}
        yield {"ways": ways | {"put": files.put}}
        await connection.close()

    async def replay(request):
        await request.json()
        rows = []
        for way, arguments in calls[request.path_params["number"]]:
            result = await request.state.ways[way](*arguments)
            if way == "fetch":
                rows = max(result, rows, key=len)
        return Response(json.dumps([dict(row) for row in rows], default=str), media_type="application/json")

    routes = [Route("/{number:int}", replay, methods=["POST"]), Route("/", Response())]
    return Starlette(routes=routes, lifespan=connected)


if __name__ == "__main__":
    folder, database_url, port = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
    app = bare(pickle.loads((folder / "calls").read_bytes()), database_url, FolderStore(folder / "files"))
    uvicorn.run(app, host="127.0.0.1", port=port, log_level="warning")
