"""Who the servers run as. PostgreSQL refuses to run as root."""

import grp
import os
import pwd
from dataclasses import dataclass
from pathlib import Path

from nightdesk.infra.errors import StartError

# Ids that neither distributions nor systemd hand out, and that a container's id map still covers.
SPARE_IDS = range(65529, 65519, -1)


@dataclass(frozen=True)
class Account:
    """None stands for the launcher's own id."""

    uid: int | None = None
    gid: int | None = None

    @property
    def extra_groups(self) -> list[int] | None:
        return None if self.uid is None else []

    def take(self, folder: Path) -> None:
        if self.uid is None or self.gid is None or folder.stat().st_uid == self.uid:
            return
        # The folder itself comes last, so that an interrupted change is taken up again.
        for path in [*folder.rglob("*"), folder]:
            os.chown(path, self.uid, self.gid, follow_symlinks=False)

    def path_to(self, working_folder: Path) -> str:
        """How a process of this account names its working folder.

        Root enters the folder before it gives up its rights. Through /proc the process stays there
        with no right to any parent, so the data may lie under /root and no permission is loosened.
        """
        return str(working_folder) if self.uid is None else "/proc/self/cwd"


def server_account() -> Account:
    """Under root, an id of nobody else's: services that share `nobody` could read its shared memory."""
    if os.geteuid() != 0:
        return Account()
    if not Path("/proc/self/cwd").exists():
        raise StartError("PostgreSQL does not run as root here. Start Nightdesk as an ordinary user.")
    taken = {user.pw_uid for user in pwd.getpwall()} | {group.gr_gid for group in grp.getgrall()}
    spare = next((id_ for id_ in SPARE_IDS if id_ not in taken), None)
    if spare is None:
        raise StartError("No user id is free for PostgreSQL. Start Nightdesk as an ordinary user.")
    return Account(spare, spare)


def named_account() -> Account:
    """For initdb, which wants a user name. The spare group keeps `nobody`'s other processes out of it."""
    account = server_account()
    return account if account.uid is None else Account(pwd.getpwnam("nobody").pw_uid, account.gid)
