"""Runs a command in PowerShell, on Windows, with all the user's rights."""

import base64
from dataclasses import dataclass

from deskhand.sandbox.executor import STARTED, Launch

# Windows PowerShell 5.1 must be able to run this. `finally` also runs when the command calls `exit`.
_MAIN = """\
$ProgressPreference = 'SilentlyContinue'
$OutputEncoding = [Console]::OutputEncoding = New-Object Text.UTF8Encoding $false
[IO.File]::WriteAllText({report}, '{started}')
$SCRATCH = $env:SCRATCH
{exports}
Set-Location -LiteralPath {directory} -ErrorAction Stop
$global:LASTEXITCODE = 0
$__ok = $true
try {{
    . ([ScriptBlock]::Create({command} + "`n" + '$__ok = $?')) | Out-Default
}} catch {{
    [Console]::Error.WriteLine($_)
    $__ok = $false
}} finally {{
    $__left = @($PWD.ProviderPath) + @(Get-ChildItem Env: | ForEach-Object {{ $_.Name + '=' + $_.Value }})
    [IO.File]::WriteAllText({report}, ($__left -join "`0") + "`0")
}}
if ($__ok) {{ exit 0 }} elseif ($LASTEXITCODE) {{ exit $LASTEXITCODE }} else {{ exit 1 }}
"""


@dataclass(frozen=True)
class PowerShell:
    program: str
    name = "none"
    confines = False
    stages = False
    temporary = None

    def prepare(self, launch: Launch) -> list[str]:
        exports = [
            f"[Environment]::SetEnvironmentVariable({_text(name)}, {_text(value or '')})"
            for name, value in launch.state.exports.items()
        ]
        main = _MAIN.format(
            report=_text(str(launch.report)),
            started=STARTED,
            exports="\n".join(exports),
            directory=_text(str(launch.state.directory)),
            command=_text(launch.command),
        )
        script = launch.control / "command.ps1"
        script.write_text(main, encoding="ascii")
        return [self.program, "-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-File", str(script)]


def _text(text: str) -> str:
    """An expression for any text. PowerShell ends a string at curly quotes too, so quoting is not enough."""
    encoded = base64.b64encode(text.encode(errors="replace")).decode()
    return f"([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('{encoded}')))"
