"""QQ's events as messages, and posts as what it sends. A place's token names what a reply answers: `field value`."""

import re
from typing import Any
from urllib.parse import urljoin

from deskhand.chat.interface import Incoming, Person, Place, Post, RemoteFile

_TEXT, _MARKDOWN = 0, 2
_CALLBACK, _ANYBODY = 1, 2


def outgoing(post: Post) -> dict[str, Any]:
    if post.plain:
        return {"msg_type": _TEXT, "content": post.text}
    rows = [
        {
            "buttons": [
                {
                    "id": str(number),
                    "render_data": {"label": button.label, "visited_label": button.label, "style": 1},
                    "action": {"type": _CALLBACK, "data": button.says, "permission": {"type": _ANYBODY}},
                }
            ]
        }
        for number, button in enumerate(post.buttons)
    ]
    keyboard = {"keyboard": {"content": {"rows": rows}}} if rows else {}
    return {"msg_type": _MARKDOWN, "markdown": {"content": post.text}, **keyboard}


def incoming(frame: dict[str, Any]) -> Incoming | None:
    match frame:
        case {"t": "C2C_MESSAGE_CREATE" | "GROUP_AT_MESSAGE_CREATE", "d": event} if not event["author"].get("bot"):
            return _written(event)
        case {"t": "INTERACTION_CREATE", "d": {"data": {"resolved": {"button_data": says}}} as event}:
            if not (sender := event.get("group_member_openid") or event.get("user_openid")):
                return None
            place = _place(event, sender, f"event_id {frame.get('id') or event['id']}")
            return Incoming(id=event["id"], place=place, sender=Person(id=sender, name=""), text=says)
        case _:
            return None


def _written(event: dict[str, Any]) -> Incoming:
    author, quotes = event["author"], event.get("msg_elements") or ()
    sender = author["member_openid" if event.get("group_openid") else "user_openid"]
    attached = [each for holder in (event, *quotes) for each in holder.get("attachments") or ()]
    spoken = [each["asr_refer_text"] for each in event.get("attachments") or () if each.get("asr_refer_text")]
    return Incoming(
        id=event["id"],
        place=_place(event, sender, f"msg_id {event['id']}"),
        sender=Person(id=sender, name=author.get("username", "")),
        text=" ".join([re.sub(r"^\s*<@!?\w+>", "", event.get("content", "")), *spoken]).strip(),
        quoted="\n".join(quote.get("content", "") for quote in quotes).strip(),
        files=tuple(
            RemoteFile(name=each.get("filename") or "file", reference=urljoin("https:", each["url"]))
            for each in attached
            if each.get("url") and not each.get("asr_refer_text")
        ),
    )


def _place(event: dict[str, Any], sender: str, token: str) -> Place:
    group = event.get("group_openid")
    return Place(chat=group or sender, direct=not group, token=token)
