import { afterEach, beforeEach, expect, test, vi } from "vitest";

import { Feed } from "./feed";

function connected() {
  const sockets: { after: number; onmessage?: (message: { data: string }) => void; close: () => void }[] = [];
  const feed = new Feed((after) => sockets[sockets.push({ after, close: () => {} }) - 1] as unknown as WebSocket);
  const heard: number[] = [];
  feed.listen((event) => heard.push(event.seq));
  feed.start(3);
  return { feed, sockets, heard, send: (frame: object) => sockets.at(-1)!.onmessage!({ data: JSON.stringify(frame) }) };
}

const event = (seq: number, type = "notice") => ({ type, task: "t", seq });
const delta = (kind: string, text = "") => ({ type: "delta", task: "t", delta: { kind, text } });

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("silence reconnects after the last event, and a repeated event is dropped", () => {
  const { feed, sockets, heard, send } = connected();
  send(event(4));
  vi.advanceTimersByTime(13_000);
  expect(feed.connected.get()).toBe(false);
  [4, 5].forEach((seq) => send(event(seq)));
  expect([sockets.map(({ after }) => after), heard, feed.connected.get()]).toEqual([[3, 4], [4, 5], true]);
});

test("heartbeats keep a quiet connection", () => {
  const { sockets, send } = connected();
  for (let beat = 0; beat < 10; beat++) {
    vi.advanceTimersByTime(5_000);
    send({ type: "heartbeat", seq: 3 });
  }
  expect(sockets).toHaveLength(1);
});

test("streamed text is not doubled by a reconnection, and goes with a restart or the stored reply", () => {
  const { feed, send } = connected();
  const text = () => feed.streaming("t").get().text;
  send(delta("text", "Hel"));
  vi.advanceTimersByTime(13_000);
  send(delta("text", "Hel"));
  send(delta("text", "lo"));
  expect(text()).toBe("Hello");
  send(delta("restart"));
  send(delta("text", "Hi"));
  expect(text()).toBe("Hi");
  send(event(4, "model_replied"));
  expect(text()).toBe("");
});
