"""Installs the servers from conda-forge into the folder given. Run as a program by `programs`."""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from rattler import Gateway, VirtualPackage, install, solve

PACKAGES = ["postgresql 18.*", "valkey-server >=8,<10"]


async def download(prefix: Path, packages: list[str] = PACKAGES) -> None:
    # Beside the prefix, so that files are linked into it and not copied.
    with TemporaryDirectory(dir=prefix.parent) as scratch:
        records = await solve(
            ["conda-forge"],
            packages,
            gateway=Gateway(cache_dir=Path(scratch, "index")),
            virtual_packages=VirtualPackage.detect(),
        )
        await install(
            records,
            prefix,
            cache_dir=Path(scratch, "packages"),
            execute_link_scripts=False,
            show_progress=False,
        )


if __name__ == "__main__":
    try:
        asyncio.run(download(Path(sys.argv[1])))
    except Exception as error:
        sys.exit(" ".join(str(error).split()))
