"""How to add an optional feature to this very installation."""

import re
import sys
from importlib.util import find_spec


def install_command(extra: str) -> str:
    """Names the extra's own packages: Deskhand is in no registry, where its name could be a stranger's."""
    from importlib.metadata import requires

    marked = (requirement.partition(";") for requirement in requires("deskhand") or ())
    packages = [name.strip() for name, _, marker in marked if re.search(rf"""extra == ['"]{extra}['"]""", marker)]
    # An environment without pip is one that uv or pipx made.
    python = _quoted(sys.executable)
    installer = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    return " ".join([installer, *map(_quoted, packages)])


def _quoted(word: str) -> str:
    return f'"{word}"' if re.search(r"[\s<>\[]", word) else word
