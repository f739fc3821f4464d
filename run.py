"""Run a command in this checkout's own environment, which is set up on first use.

python3 run.py deskhand demo
python3 run.py pytest
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
CONSTRAINTS = ROOT / "constraints.txt"


def install(*, for_development: bool) -> None:
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes()).hexdigest()
    stamp = ENVIRONMENT / ("installed-dev" if for_development else "installed")
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Setting up {ENVIRONMENT}", file=sys.stderr)
    python = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
    if not python.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    packages = ["--editable", ".[ocr]", "--group", "dev"] if for_development else ["--editable", "."]
    uv = [python, "-m", "uv", "--system-certs", "pip", "install", "--quiet", "--compile-bytecode", "--python", python]
    subprocess.run([python, "-m", "pip", "install", "--quiet", "uv"], check=True)
    subprocess.run([*uv, "--constraint", CONSTRAINTS.name, *packages], cwd=ROOT, check=True)
    subprocess.run([python, "-m", "compileall", "-q", "src"], cwd=ROOT, check=True)
    stamp.write_text(wanted)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script meets whatever Python the user has.
        sys.exit("Deskhand needs Python 3.11 or newer.")
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    name, *arguments = sys.argv[1:]
    try:
        install(for_development=name != "deskhand")
    except subprocess.CalledProcessError:
        sys.exit(f"The set-up failed for the reason above. Mend that, delete {ENVIRONMENT} and try again.")
    program = str(PROGRAMS / name)
    if os.name == "nt":  # Windows has no exec that keeps the console.
        sys.exit(subprocess.call([program, *arguments]))
    os.execv(program, [program, *arguments])


if __name__ == "__main__":
    main()
