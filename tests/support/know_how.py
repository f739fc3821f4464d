"""Skills, personas and plugins on disk."""

import json
import subprocess

from tests.support.machine import program


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def make_skill(parent, name, description="Closes the month", body="Count twice.", more="", files=None):
    write(parent / name / "SKILL.md", f"---\nname: {name}\ndescription: {description}\n{more}\n---\n{body}\n")
    for path, text in (files or {}).items():
        write(parent / name / path, text)
    return parent / name


def make_persona(root, name, front="", body="You keep the books."):
    return write(root / "personas" / f"{name}.md", f"---\ntitle: {name.capitalize()}\n{front}\n---\n{body}\n")


def make_catalogue(root):
    """Two skills and a broken one, a persona, and a plugin with one of each and a server."""
    make_skill(root / "skills", "close", files={"scripts/run.py": "print('closed')"})
    make_skill(root / "skills" / "more", "报销", "整理发票")
    write(root / "skills/broken/SKILL.md", "No front matter.")
    make_persona(root, "keeper")
    plugin = root / "plugins/finance"
    make_skill(plugin / "skills", "audit")
    make_persona(plugin, "auditor")
    write(plugin / "plugin.json", json.dumps({"name": "finance", "version": "1.2", "description": "Month-end work"}))
    server = {"command": "no-such-bank-server", "args": ["--books", "my books"], "env": {"KEY": "${BANK_KEY}"}}
    write(plugin / "mcp.json", json.dumps({"mcpServers": {"bank": server}}))
    return root


def committed(folder):
    git = [program("git"), "-C", folder, "-c", "user.name=Ada", "-c", "user.email=ada@example.com"]
    for arguments in (["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "Begin"]):
        subprocess.run([*git, *arguments], check=True)
    return folder
