"""Tells the model what to do about a failure that the sandbox caused, which the program cannot explain."""

import re

from deskhand.sandbox.executor import Launch

_SEARCHED_CHARACTERS = 20_000
_REFUSED_WRITE = re.compile(r"Read-only file system|Operation not permitted|readonly database|EROFS", re.IGNORECASE)
_ALWAYS = {
    r"EOFError|/dev/tty|problem with the editor|terminal prompts disabled|not a (tty|terminal)|Inappropriate ioctl": (
        "There is no terminal, editor or input. Give answers as flags or through a pipe (`git commit -m`, `yes |`)."
    ),
    r"MemoryError|Cannot allocate memory|cannot allocate \d|bad_alloc": "It reached the memory limit. Work in parts.",
    r"fork: (retry: )?Resource temporarily unavailable": "It reached the limit on processes.",
}
_STAGED = {
    r"Invalid cross-device link": "A staged command cannot rename a folder in place. Use `mv` or move_files.",
    r"Value too large for defined data type": (
        "A file of another owner or group cannot be staged. Use the file tools, such as move_files, or direct=true."
    ),
    r"Read-only file system": "Only writable granted folders and $SCRATCH can be changed. See request_directory.",
    r"File size limit exceeded|File too large": "A file is too large to stage. Use move_files or direct=true.",
}
_OFFLINE = {
    r"Temporary failure in name resolution|Could not resolve|Network is unreachable|EAI_AGAIN|nodename nor servname": (
        "There is no network unless you pass network=true."
    ),
}


def hints(output: str, launch: Launch) -> list[str]:
    known = _ALWAYS | (_STAGED if launch.view.layers else {}) | ({} if launch.view.network else _OFFLINE)
    end = output[-_SEARCHED_CHARACTERS:]
    return [hint for sign, hint in known.items() if end and re.search(sign, end)]


def was_refused_a_write(output: str) -> bool:
    return _REFUSED_WRITE.search(output) is not None
