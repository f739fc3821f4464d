"""What can be tried on Linux of the executors for macOS and Windows."""

import json
import re
import sys
from pathlib import Path

import pytest

from deskhand.sandbox.powershell import PowerShell
from deskhand.sandbox.seatbelt import Seatbelt
from tests.support.machine import program
from tests.support.shell import ShellBench, tree


@pytest.fixture
def profile_of(tmp_path):
    """Runs a command through a stand-in for sandbox-exec, which only notes its arguments."""
    noted, stand_in = tmp_path / "noted.json", tmp_path / "sandbox-exec"
    stand_in.write_text(
        f"#!{sys.executable}\nimport json, os, sys\nend = sys.argv.index('--')\n"
        f"open({str(noted)!r}, 'w').write(json.dumps(sys.argv[1:end]))\nos.execv(sys.argv[end + 1], sys.argv[end + 1:])"
    )
    stand_in.chmod(0o755)

    def run(bench, **options):
        bench.configure(executor=Seatbelt(str(stand_in)))
        assert bench.run("echo ran", **options).text.startswith("ran")
        _, profile, *words = json.loads(noted.read_text())
        return profile, {name: Path(path) for name, path in (word.split("=", 1) for word in words[1::2])}

    return run


def last_rule(profile, paths, path):
    rules = [(line, re.search(r'subpath \(param "(\w+)"', line)) for line in profile.splitlines()]
    return [line for line, found in rules if found and path.is_relative_to(paths[found[1]])][-1]


def test_the_seatbelt_profile_lets_the_deepest_rule_win_and_holds_no_file_name(tmp_path, home, profile_of):
    bench = ShellBench(tmp_path, "none")
    bench.grant(home)
    locked = bench.grant(bench.work / 'odd") (allow default' / "locked", writable=False)
    profile, paths = profile_of(bench, direct=True)

    assert "(deny default)" in profile
    assert "odd" not in profile
    assert profile.count("(") == profile.count(")")
    assert "deny" not in last_rule(profile, paths, bench.work / "a") + last_rule(profile, paths, bench.folders.scratch)
    assert "(deny file-write*" in last_rule(profile, paths, locked / "a")
    for hidden in (home / ".ssh/key", bench.state / "key"):
        assert last_rule(profile, paths, hidden).startswith("(deny file-read-data")
    assert locked.parent in [paths[name] for name in re.findall(r'unlink \(literal \(param "(\w+)"', profile)]


def test_seatbelt_first_tries_read_only_and_opens_the_network_only_when_asked(tmp_path, profile_of):
    bench = ShellBench(tmp_path, "none")
    profile, paths = profile_of(bench)
    assert "(deny file-write*" in last_rule(profile, paths, bench.work / "a")
    assert "network" not in profile
    assert "(allow network-outbound" in profile_of(bench, network=True)[0]


def test_powershell_carries_state_reports_failure_and_is_undone(tmp_path):
    bench = ShellBench(tmp_path, "none")
    bench.configure(executor=PowerShell(program("pwsh")))
    bench.write({"财务/a.txt": "one"})
    before = tree(bench.work)

    first = bench.run('Set-Location 财务; $env:WORD = "it\'s ‘新’"; Move-Item a.txt b.txt; exit 3')
    assert "Exit status 3" in first.text
    assert bench.card(first) == [("move", "财务/a.txt", "财务/b.txt")]
    second = bench.run('"$env:WORD $(Get-Content b.txt)"; Get-Item nothing # remark')
    assert second.failed
    assert "it's ‘新’ one" in second.text
    assert not bench.run("Get-ChildItem").failed
    bench.undo.revert(first.changes)
    assert tree(bench.work) == before
