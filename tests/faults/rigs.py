"""The deployments that faults are tried on. Every process here is one that the rig started."""

import asyncio
import secrets
import subprocess
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from nightdesk.infra import embedded
from nightdesk.infra.secrets import digest
from tests.support.databases import sql
from tests.support.server import NIGHTDESK, PATIENCE_SECONDS, Server, environment, eventually
from tests.support.services import free_address, minio, program, running

NGINX_EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "nginx.conf"


class Worker:
    def __init__(self, data_dir, env):
        self._data_dir, self._env, self._log = data_dir, env, data_dir.with_suffix(".log")

    def start(self):
        with self._log.open("wb") as log:
            command = [*NIGHTDESK, "worker", "--data-dir", self._data_dir]
            self.process = subprocess.Popen(command, env=environment(**self._env), stdout=log, stderr=log)
        eventually(lambda: "Ctrl-C" in self.output or self.process.poll() is not None, PATIENCE_SECONDS)
        assert self.process.poll() is None, self.output

    @property
    def output(self):
        return self._log.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()


@dataclass
class Rig:
    folder: Path
    database_url: str
    redis_url: str
    # Where callers go: the only API, or the proxy.
    url: str = ""
    secure_url: str | None = None
    apis: list = field(default_factory=list)
    workers: list = field(default_factory=list)

    @property
    def token(self):
        return self.apis[0].token

    @property
    def settings(self):
        return {"NIGHTDESK_DATABASE_URL": self.database_url, "NIGHTDESK_REDIS_URL": self.redis_url}

    @property
    def sign_in_path(self):
        """Each start replaces the link of the one before, and either API may have been last."""
        [(live,)] = sql(self.database_url, "SELECT digest FROM sign_in_links")
        paths = (api.sign_in_link.removeprefix(api.url) for api in self.apis)
        return next(path for path in paths if digest(path.rpartition("/")[2]) == live)

    def pid_of(self, store):
        return int((self.folder / store / "server.pid").read_text())

    async def start(self):
        """All at the same moment, on a database that has no tables yet."""
        starts = [asyncio.to_thread(each.start) for each in self.apis + self.workers]
        for outcome in await asyncio.gather(*starts, return_exceptions=True):
            assert not isinstance(outcome, BaseException), outcome


@contextmanager
def _rig(folder):
    with embedded.postgres(folder) as database_url, embedded.valkey(folder) as redis_url:
        rig = Rig(folder, database_url, redis_url)
        try:
            yield rig
        finally:
            for each in rig.apis + rig.workers:
                if hasattr(each, "process") and each.process.poll() is None:
                    each.kill()


@asynccontextmanager
async def one_machine(folder):
    """An API and a worker that share a folder of files."""
    with _rig(folder) as rig:
        rig.apis = [Server(folder / "desk", "--no-worker", env=rig.settings)]
        rig.workers = [Worker(folder / "desk", rig.settings)]
        await rig.start()
        rig.url = rig.apis[0].url
        yield rig


@asynccontextmanager
async def several_machines(folder):
    """Two APIs behind nginx and two workers, with no folder in common."""
    async with AsyncExitStack() as stack:
        bucket = await stack.enter_async_context(minio(folder / "minio"))
        rig = stack.enter_context(_rig(folder))
        env = rig.settings | {
            "NIGHTDESK_SECRET_KEY": secrets.token_hex(32),
            "NIGHTDESK_S3_URL": bucket.url,
            "NIGHTDESK_S3_ENDPOINT": bucket.endpoint,
            "NIGHTDESK_S3_ACCESS_KEY_ID": bucket.access_key_id,
            "NIGHTDESK_S3_SECRET_ACCESS_KEY": bucket.secret_access_key,
        }
        rig.apis = [Server(folder / f"api-{n}", "--no-worker", env=env) for n in (1, 2)]
        rig.workers = [Worker(folder / f"worker-{n}", env) for n in (1, 2)]
        await rig.start()
        rig.url, rig.secure_url = await stack.enter_async_context(_nginx(folder / "nginx", rig.apis))
        yield rig


@asynccontextmanager
async def _nginx(folder, apis):
    folder.mkdir()
    certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=desk -addext subjectAltName=IP:127.0.0.1"
    nginx = await program("nginx", "nginx")
    subprocess.run(
        [nginx.with_name("openssl"), *certify.split(), "-keyout", "desk.key", "-out", "desk.crt"],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    plain, secure = free_address(), free_address()
    site = NGINX_EXAMPLE.read_text().replace("listen 443 ssl;", f"listen {plain}; listen {secure} ssl;")
    assert plain in site
    for example, api in zip((8420, 8421), apis, strict=True):
        site = site.replace(f":{example} ", f":{api.port} ")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
    # Under root it would look for a group `nobody`, which not every system has.
    alone = f"user {folder.owner()} {folder.group()}; daemon off; master_process off; pid pid; events {{}}"
    (folder / "nginx.conf").write_text(f"{alone} http {{ access_log off; {scratch}\n{site} }}")
    command = [nginx, "-p", folder, "-c", folder / "nginx.conf", "-e", folder / "error.log"]
    async with running(command, f"http://{plain}/readyz"):
        yield f"http://{plain}", f"https://{secure}"
