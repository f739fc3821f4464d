"""Several renames that happen together or not at all. Those that a kill cut short are finished by the next process."""

from collections.abc import Sequence
from os.path import lexists
from pathlib import Path

from pydantic import TypeAdapter

from deskhand.settings.whole_files import write_whole

Rename = tuple[Path, Path]
"""To a place that is free once the renames before it are done."""


def rename_all(renames: Sequence[Rename], record: Path) -> None:
    write_whole(record, TypeAdapter(list[Rename]).dump_json(list(renames)))
    finish_renames(record)


def finish_renames(record: Path) -> None:
    if not record.exists():
        return
    renames = TypeAdapter(list[Rename]).validate_json(record.read_bytes())
    try:
        for source, target in renames:
            _rename_once(source, target)
    except OSError:
        for source, target in reversed(renames):
            _rename_once(target, source)
        record.unlink()
        raise
    record.unlink()


def _rename_once(source: Path, target: Path) -> None:
    if lexists(source) and not lexists(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        source.rename(target)
