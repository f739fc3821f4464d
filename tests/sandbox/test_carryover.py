import os
import shutil

from deskhand.core.grants import PrefixGrant
from deskhand.core.modes import Mode
from deskhand.core.policy import Authority, judge
from deskhand.sandbox.environment import login_path
from tests.support.machine import program


def test_the_directory_and_exports_carry_over(anywhere):
    anywhere.run("mkdir \"it's 新\" && cd it* && export A=$'x\\n\"$(y)\\'' && B=unexported && unset PAGER; exit 1")
    assert anywhere.shell_state.exports == {"A": "x\n\"$(y)'", "PAGER": None}
    assert anywhere.run('echo "${PWD##*/}|$A|$B|${PAGER-unset}"').text.startswith("it's 新|x\n\"$(y)'||unset")


def test_a_syntax_error_loses_neither(staged):
    staged.run("mkdir d; cd d; export A=1")
    assert "line 1: syntax error" in staged.run("if then").text
    assert staged.run("echo ${PWD##*/} $A").text == "d 1"


def test_an_activated_virtualenv_wins_over_our_python(staged):
    staged.run("python3 -m venv --without-pip env && . env/bin/activate")
    assert staged.run("python3 -c 'import sys; print(sys.prefix)'").text == str(staged.work / "env")


def test_leaving_the_granted_folders_does_not_carry_over(anywhere):
    assert "left the granted folders" in anywhere.run("cd /usr").text
    assert anywhere.run("pwd").text.startswith(str(anywhere.work))


def test_a_command_meant_for_a_folder_that_is_gone_runs_nowhere_else(staged):
    staged.write({"build/a.o": "", "precious.txt": "x"})
    staged.run("cd build")
    shutil.rmtree(staged.work / "build")
    result = staged.run("rm -rf *")
    assert (result.failed, result.changes) == (True, None)
    assert staged.run("ls").text == "precious.txt"


def test_huge_exports_are_not_stored(staged):
    assert "do not carry over" in staged.run("export BIG=$(seq 10000)").text
    assert staged.shell_state.exports == {}


def test_an_allowed_prefix_covers_only_a_plain_command_in_a_plain_environment(staged):
    def decision(command):
        staged.attempt(command, network=True)
        authority = Authority(Mode.CUSTOM, allow_rules=[PrefixGrant(prefix="echo ok")])
        return judge("run_shell", staged.required[-1:], authority).decision

    assert decision("echo  'ok' more") == "allow"
    for rest in ("; true", " && true", " | cat", " > a", " $(true)", " `true`", "\ntrue", "ay"):
        assert decision(f"echo ok{rest}") == "ask"
    staged.run("export PATH=$SCRATCH:$PATH")
    assert decision("echo ok") == "ask"


def test_commands_get_the_login_shells_path_which_is_read_once(staged, home, monkeypatch):
    (home / "tools").mkdir()
    (home / "tools/greet").write_text("#!/bin/sh\necho hello")
    (home / "tools/greet").chmod(0o755)
    (home / ".bash_profile").write_text("printf Welcome; echo >> ~/logins; PATH=~/tools:$PATH")
    monkeypatch.setenv("SHELL", program("bash"))
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    assert staged.run("greet").text == "hello"
    assert str(home / "tools") in login_path().split(os.pathsep)
    assert (home / "logins").read_text() == "\n"


def test_a_login_shell_that_hangs_is_given_up_on(home, monkeypatch):
    (home / ".bash_profile").write_text("exec sleep 600")
    monkeypatch.setenv("SHELL", program("bash"))
    monkeypatch.setenv("PATH", "/usr/bin:.:/bin")
    monkeypatch.setattr("deskhand.sandbox.environment._PATIENCE_SECONDS", 0.3)
    assert login_path() == "/usr/bin:/bin"
