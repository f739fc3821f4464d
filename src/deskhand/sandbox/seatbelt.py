"""Confines a command on macOS. In a Seatbelt profile the last rule that matches wins."""

from dataclasses import dataclass
from pathlib import Path

from deskhand.sandbox.bash import bash_arguments
from deskhand.sandbox.executor import Access, Launch, View

PROGRAM = "/usr/bin/sandbox-exec"

_BASE = """\
(version 1)
(deny default)
(allow process-exec process-fork sysctl-read ipc-posix-sem ipc-posix-shm file-read-metadata)
(allow signal (target same-sandbox))
(allow process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/") (subpath "/usr") (subpath "/bin") (subpath "/sbin") (subpath "/opt")
  (subpath "/System/Library") (subpath "/System/Cryptexes") (subpath "/System/Volumes/Preboot/Cryptexes")
  (subpath "/Applications") (subpath "/Library/Apple") (subpath "/Library/Developer") (subpath "/Library/Fonts")
  (subpath "/Library/Frameworks") (subpath "/Library/Java") (subpath "/private/etc") (subpath "/private/var/select")
  (subpath "/private/var/db/timezone") (subpath "/private/var/db/dyld") (literal "/private/var/db/xcode_select_link")
  (literal "/dev/random") (literal "/dev/urandom") (literal "/dev/zero"))
(allow file-read* file-write-data (literal "/dev/null") (subpath "/dev/fd"))
"""
# Only IP, and the resolver's socket: any other socket file stays out of reach.
_NETWORK = """\
(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow mach-lookup (global-name "com.apple.SystemConfiguration.DNSConfiguration")
  (global-name "com.apple.SystemConfiguration.configd") (global-name "com.apple.networkd")
  (global-name "com.apple.trustd.agent") (global-name "com.apple.ocspd"))
"""
_RULES = {
    Access.HIDDEN: "(deny file-read-data file-read-xattr file-write* {0})",
    Access.TOOLCHAIN: "(allow file-read* file-read-data file-read-xattr {0})",
    Access.READ: "(allow file-read* file-read-data file-read-xattr {0}) (deny file-write* {0})",
    Access.WRITE: "(allow file-read* file-read-data file-read-xattr file-write* {0})",
    Access.PRIVATE: "(allow file-read* file-read-data file-read-xattr file-write* {0})",
}


@dataclass(frozen=True)
class Seatbelt:
    program: str = PROGRAM
    name = "Seatbelt"
    confines = True
    stages = False
    temporary = None

    def prepare(self, launch: Launch) -> list[str]:
        text, paths = _profile(launch.view)
        # Paths go in as parameters, so that no file name can be read as part of the profile.
        parameters = [word for index, path in enumerate(paths) for word in ("-D", f"P{index}={path}")]
        return [self.program, "-p", text, *parameters, "--", *bash_arguments(launch)]


def _profile(view: View) -> tuple[str, list[Path]]:
    paths: list[Path] = []

    def parameter(path: Path) -> str:
        paths.append(path)
        return f'(param "P{len(paths) - 1}")'

    lines = [_RULES[access].format(f"(subpath {parameter(path)})") for path, access in view.outermost_first()]
    # Renaming a folder above would carry a file out from under its rule.
    pinned = {
        above
        for path in view.having(Access.HIDDEN, Access.READ)
        if (around := view.around(path))
        for above in path.parents
        if above.is_relative_to(around)
    }
    lines += [f"(deny file-write-unlink (literal {parameter(path)}))" for path in sorted(pinned)]
    return _BASE + (_NETWORK if view.network else "") + "\n".join(lines), paths
