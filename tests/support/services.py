"""Real servers from conda-forge, on loopback: MinIO as the S3 server, and nginx."""

import secrets
import shutil
import socket
import subprocess
from contextlib import asynccontextmanager

import httpx2
from filelock import FileLock
from platformdirs import user_cache_path

from nightdesk.infra.embedded.download import download
from nightdesk.infra.files.bucket import Bucket
from tests.support.caller import until

OFFLINE = {"MINIO_UPDATE": "off", "MINIO_CALLHOME_ENABLE": "off", "MINIO_BROWSER": "off"}


async def program(name, package):
    cache = user_cache_path("nightdesk-tests", ensure_exists=True)
    prefix = cache / name
    with FileLock(cache / "install.lock"):
        if not (prefix / ".installed").exists():
            shutil.rmtree(prefix, ignore_errors=True)
            await download(prefix, [package])
            (prefix / ".installed").touch()
    return prefix / "bin" / name


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as reserved:
        return f"127.0.0.1:{reserved.getsockname()[1]}"


@asynccontextmanager
async def running(command, probe, **options):
    server = subprocess.Popen(command, **options)

    async def is_ready():
        assert server.poll() is None
        try:
            async with httpx2.AsyncClient(trust_env=False) as http:
                return (await http.get(probe)).is_success
        except httpx2.TransportError:
            return False

    try:
        await until(is_ready)
        yield
    finally:
        server.terminate()
        server.wait()


@asynccontextmanager
async def minio(folder):
    password, address = secrets.token_hex(16), free_address()
    (folder / "data" / "desk").mkdir(parents=True)
    server = await program("minio", "minio-server 2025.*")
    async with running(
        [server, "server", "--quiet", "--address", address, folder / "data"],
        f"http://{address}/minio/health/cluster",
        env=OFFLINE | {"HOME": folder, "MINIO_ROOT_USER": "tester", "MINIO_ROOT_PASSWORD": password},
    ):
        yield Bucket("s3://desk/some/prefix", "tester", password, f"http://{address}")
