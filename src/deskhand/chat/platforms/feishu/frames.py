"""The protobuf frames of Feishu's long connection. A large event comes in several, in any order."""

import json
from functools import cache
from typing import Any

_CONTROL, _DATA = 0, 1
_FIELDS = {
    "Header": ("key string", "value string"),
    "Frame": (
        *("SeqID uint64", "LogID uint64", "service int32", "method int32", "headers message"),
        *("payload_encoding string", "payload_type string", "payload bytes", "LogIDNew string"),
    ),
}
"""In the order of their numbers."""


@cache
def frame_type() -> Any:
    from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

    file = descriptor_pb2.FileDescriptorProto(name="pbbp2.proto", package="pbbp2")
    for message_name, fields in _FIELDS.items():
        message = file.message_type.add(name=message_name)
        for number, (name, kind) in enumerate(map(str.split, fields), 1):
            field = message.field.add(name=name, number=number, label="LABEL_OPTIONAL", type=f"TYPE_{kind.upper()}")
            if kind == "message":
                field.label, field.type_name = field.LABEL_REPEATED, ".pbbp2.Header"
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("pbbp2.Frame"))


def ping(service: int) -> bytes:
    headers = [{"key": "type", "value": "ping"}]
    return bytes(frame_type()(SeqID=0, LogID=0, service=service, method=_CONTROL, headers=headers).SerializeToString())


class Events:
    def __init__(self) -> None:
        self._parts: dict[str, dict[int, bytes]] = {}

    def take(self, data: bytes) -> tuple[Any, bytes] | None:
        """The event that this frame completes, if any, and the frame that acknowledges it."""
        frame = frame_type().FromString(data)
        headers = {header.key: header.value for header in frame.headers}
        if frame.method != _DATA or headers.get("type") != "event":
            return None
        parts = self._parts.setdefault(headers["message_id"], {})
        parts[int(headers["seq"])] = frame.payload
        if len(parts) < int(headers["sum"]):
            return None
        del self._parts[headers["message_id"]]
        frame.payload = b'{"code": 200}'
        return json.loads(b"".join(parts[number] for number in sorted(parts))), frame.SerializeToString()
