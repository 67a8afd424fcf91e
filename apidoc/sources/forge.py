"""Reads from a remote's URL where a project lies on GitHub or GitLab."""

import re
from typing import NamedTuple

_REMOTE = re.compile(
    r"""(?:(?P<scheme>\w+)://)?
        (?:[^@/]*@)?                    # a user, and perhaps a password
        (?P<host>[\w.-]*?(?P<kind>github|gitlab)[\w.-]*)
        (?(scheme)(?P<port>:\d+)?)
        [:/](?P<path>[\w./-]+?)(?:\.git)?/?""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)


class Forge(NamedTuple):
    """The service that hosts a project."""

    is_gitlab: bool
    home: str | None
    """The project's web address. None if the host is only a name in SSH's settings, as `github-work` is."""


def forge_of(remote: str | None) -> Forge | None:
    if (found := _REMOTE.fullmatch(remote or "")) is None:
        return None
    is_web = found["scheme"] in ("http", "https")
    port = (found["port"] or "") if is_web else ""
    home = f"https://{found['host']}{port}/{found['path']}" if is_web or "." in found["host"] else None
    return Forge(found["kind"].lower() == "gitlab", home)
