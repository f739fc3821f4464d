"""Finds the browser and Playwright, or says how to get them."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path

from deskhand.core.errors import DeskhandError
from deskhand.settings.extras import install_command
from deskhand.settings.web import WebSettings

_COMMANDS = ("google-chrome", "google-chrome-stable", "microsoft-edge", "chromium", "chromium-browser")
_MAC = ("Google Chrome", "Microsoft Edge", "Chromium")
_WINDOWS = ("Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe")


def browser_program(settings: WebSettings) -> Path:
    if find_spec("playwright") is None:
        raise DeskhandError(f"The browser needs the `browser` extra. Add it with: {install_command('browser')}")
    if settings.browser:
        if found := shutil.which(settings.browser.expanduser()):
            return Path(found)
        raise DeskhandError(f"{settings.browser} is not a program. Correct web.browser in config.toml.")
    applications = (Path("/Applications"), Path.home() / "Applications")
    folders = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
    candidates = [
        *_COMMANDS,
        *(f"{folder}/{name}.app/Contents/MacOS/{name}" for name in _MAC for folder in applications),
        *(f"{folder}/{name}" for folder in folders for name in _WINDOWS),
    ]
    if found := next(filter(None, map(shutil.which, candidates)), None):
        return Path(found)
    raise DeskhandError("No Chrome, Edge or Chromium was found. Install one, or set web.browser in config.toml.")
