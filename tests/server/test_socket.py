import json

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from deskhand.server.guard import MAX_BODY_BYTES
from deskhand.server.routes import events
from tests.support.app_server import interrupted_reply


def follow(served, query="", **headers):
    headers = {"Authorization": f"Bearer {served.token}"} | headers
    return connect(f"ws://127.0.0.1:{served.port}/v1/events{query}", additional_headers=headers, proxy=None)


def read_until(socket, kind):
    frames = [json.loads(socket.recv(30))]
    while frames[-1]["type"] != kind:
        assert len(frames) < 100, frames
        assert kind == "never" or sum(frame["type"] == "heartbeat" for frame in frames) < 5, frames
        frames.append(json.loads(socket.recv(30)))
    return frames


def stored(frames):
    return [frame for frame in frames if frame["type"] not in ("heartbeat", "delta")]


def test_resumes_with_each_event_once_and_the_text_so_far(served, model_server):
    reply, go_on = interrupted_reply("First half, ", "second half.")
    model_server.script(reply)
    with follow(served) as socket:
        task = served.start_task("Go")
        before = stored(read_until(socket, "delta"))[:1]
    with follow(served, f"?after={before[-1]['seq']}") as socket:
        after = read_until(socket, "heartbeat")
        go_on.set()
        after += read_until(socket, "turn_ended")
    seen = before + stored(after)
    assert seen == served.events(task)[: len(seen)]
    assert "".join(frame["delta"]["text"] for frame in after if "delta" in frame) == "First half, second half."


def test_a_quiet_socket_beats(served, monkeypatch):
    monkeypatch.setattr(events, "HEARTBEAT_SECONDS", 0.01)
    with follow(served) as socket:
        assert [json.loads(socket.recv(30)) for _ in range(3)] == [{"type": "heartbeat", "seq": 0}] * 3


def test_refuses_a_wrong_token_and_a_foreign_origin(served):
    for headers, status in [({"Authorization": "Bearer no"}, 401), ({"Origin": "https://example.com"}, 403)]:
        with pytest.raises(InvalidStatus) as refused:
            follow(served, **headers)
        assert refused.value.response.status_code == status


def closing_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        read_until(socket, "never")
    return closed.value.rcvd.code


def test_closes_on_too_many_messages(served):
    with follow(served) as socket:
        for _ in range(31):
            socket.send("ping")
        assert closing_code(socket) == 1008


def test_closes_on_too_large_a_frame(served):
    with follow(served) as socket:
        # Only the frame's header: with the rest in flight, a reset could overtake the server's answer.
        socket.socket.sendall(b"\x81\xff" + (MAX_BODY_BYTES + 1).to_bytes(8) + b"mask")
        assert closing_code(socket) == 1009
