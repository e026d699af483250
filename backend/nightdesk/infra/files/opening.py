from pathlib import Path

from nightdesk.infra.files import FileStore
from nightdesk.infra.files.bucket import Bucket, BucketStore
from nightdesk.infra.files.folder import FolderStore


async def open_file_store(data_dir: Path, bucket: Bucket | None) -> FileStore:
    return await BucketStore.open(bucket) if bucket else FolderStore(data_dir / "files")
