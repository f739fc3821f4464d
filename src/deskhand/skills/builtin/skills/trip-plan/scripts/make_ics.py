"""Writes a calendar from a JSON list of events: make_ics.py EVENTS.json OUT.ics

It needs only the standard library, since a command's Python may be the user's own. Times are written in UTC, which
every calendar reads alike. An event's id follows from its title and start, so a second import makes no duplicates.
"""

import json
import re
import sys
import uuid
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import combinations
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

Event = dict[str, Any]
UTC = ZoneInfo("UTC")
_LINE_BYTES = 75


def span(event: Event) -> tuple[date, date]:
    if ":" not in event["start"]:
        start = date.fromisoformat(event["start"])
        end = date.fromisoformat(event.get("end") or event["start"]) + timedelta(days=1)
    else:
        start, end = moment(event["start"], event["zone"]), moment(event["end"], event.get("end_zone") or event["zone"])
    if end <= start:
        raise ValueError("it does not end after it starts; check the date and end_zone")
    return start, end


def moment(text: str, zone: str) -> datetime:
    local = datetime.fromisoformat(text)
    return local.replace(tzinfo=local.tzinfo or ZoneInfo(zone)).astimezone(UTC)


def stamp(name: str, when: date) -> str:
    return f"{name}:{when:%Y%m%dT%H%M%SZ}" if isinstance(when, datetime) else f"{name};VALUE=DATE:{when:%Y%m%d}"


def escaped(text: object) -> str:
    return "\\n".join(re.sub(r"[\\;,]", r"\\\g<0>", str(text)).splitlines())


def event_lines(event: Event, start: date, end: date) -> Iterator[str]:
    yield "BEGIN:VEVENT"
    yield f"UID:{uuid.uuid5(uuid.NAMESPACE_OID, event['title'] + event['start'])}"
    yield from (stamp("DTSTAMP", datetime.now(UTC)), stamp("DTSTART", start), stamp("DTEND", end))
    for name, key in (("SUMMARY", "title"), ("LOCATION", "place"), ("DESCRIPTION", "notes")):
        if event.get(key):
            yield f"{name}:{escaped(event[key])}"
    if minutes := int(event.get("remind_minutes") or 0):
        yield from ("BEGIN:VALARM", "ACTION:DISPLAY", f"DESCRIPTION:{escaped(event['title'])}")
        yield from (f"TRIGGER:-PT{minutes}M", "END:VALARM")
    yield "END:VEVENT"


def folded(line: str) -> str:
    rows = [""]
    for char in line:
        if len((rows[-1] + char).encode()) > _LINE_BYTES:
            rows.append(" ")
        rows[-1] += char
    return "\r\n".join(rows) + "\r\n"


def main(source: str, target: str) -> None:
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Deskhand//Trip plan//EN"]
    timed: list[tuple[str, date, date]] = []
    for number, event in enumerate(json.loads(Path(source).read_text(encoding="utf-8-sig")), 1):
        try:
            start, end = span(event)
            lines += event_lines(event, start, end)
        except ZoneInfoNotFoundError:
            sys.exit(f"Event {number}: its zone is unknown. Use a name such as Asia/Shanghai.")
        except KeyError as error:
            sys.exit(f"Event {number}: {error} is missing.")
        except (ValueError, TypeError) as error:
            sys.exit(f"Event {number}: {error}.")
        if isinstance(start, datetime):
            timed.append((event["title"], start, end))
        print(f"{event['title']}: lasts {end - start}")
    for (first, start, end), (second, other_start, other_end) in combinations(timed, 2):
        if start < other_end and other_start < end:
            print(f"Overlap: {first} and {second}")
    Path(target).write_bytes("".join(map(folded, [*lines, "END:VCALENDAR"])).encode())


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
