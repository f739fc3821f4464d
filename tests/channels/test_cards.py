import pytest

from deskhand.channels.cards import card
from deskhand.chat.mrkdwn import MRKDWN
from deskhand.chat.rendering import Markdown, render
from deskhand.core.asks import Approval, FolderRequest
from deskhand.core.changes import Folder
from deskhand.core.effects import Risk, Run
from deskhand.core.policy import Verdict


@pytest.mark.parametrize("dialect", [MRKDWN, Markdown(limit=4000)])
def test_a_command_keeps_its_lines_and_its_asterisks(dialect):
    command = "echo hello # only a greeting\nrm *a* __b__"
    ask = Approval(
        summary=f"Runs a command: {command}",
        tool="run_shell",
        arguments="{}",
        verdict=Verdict(decision="ask", rule="it uses the network", risk=Risk.EXEC),
        effects=(Run(command=command, network=True),),
    )
    [piece] = render(card(ask, "Tidy up", "en", own=False), dialect)
    assert f"```\nRuns a command: {command}\n```" in piece.marked


@pytest.mark.parametrize(("language", "lasts"), [("en", "every later run of Report"), ("zh", "Report 以后的每次运行")])
def test_a_runs_folder_request_says_that_it_lasts(tmp_path, language, lasts):
    ask = FolderRequest(summary="Open it", folder=Folder(path=tmp_path), reason="To file it", automation="Report")
    [piece] = render(card(ask, "Monday", language, own=False), MRKDWN)
    assert lasts in piece.plain
