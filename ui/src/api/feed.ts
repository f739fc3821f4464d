/** The socket. It resumes after the last event that it saw, and gives up on a connection that has gone silent. */

import { Cell } from "@/cell";

import type { Frame, TaskEvent } from "./types";

const SILENCE_MS = 12_000;
const RETRY_MS = [200, 500, 1000, 2000];

/** What a task has streamed since its last stored event. */
export interface Streaming {
  text: string;
  reasoning: string;
  output: string;
}

const NOTHING: Streaming = { text: "", reasoning: "", output: "" };
const ENDS_STREAM = new Set(["model_replied", "call_finished", "ask_opened", "turn_ended"]);
const KEPT_OUTPUT = 20_000;

export class Feed {
  readonly connected = new Cell(true);
  private readonly listeners = new Set<(event: TaskEvent) => void>();
  private readonly streams = new Map<string, Cell<Streaming>>();
  private socket?: WebSocket;
  private timer?: ReturnType<typeof setTimeout>;
  private seq = 0;
  private failures = 0;

  constructor(private readonly open: (after: number) => WebSocket) {}

  /** `onDrop` is called after each failed connection. Returns the way to stop. */
  start(seq: number, onDrop: () => void = () => {}) {
    this.seq = seq;
    this.connect(onDrop);
    return () => this.hangUp();
  }

  listen(listener: (event: TaskEvent) => void) {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  streaming(task: string): Cell<Streaming> {
    if (!this.streams.has(task)) this.streams.set(task, new Cell(NOTHING));
    return this.streams.get(task)!;
  }

  private connect(onDrop: () => void) {
    const socket = (this.socket = this.open(this.seq));
    const drop = () => {
      this.hangUp();
      this.connected.set(false);
      onDrop();
      this.timer = setTimeout(() => this.connect(onDrop), RETRY_MS[this.failures++] ?? RETRY_MS.at(-1));
    };
    let first = true;
    this.timer = setTimeout(drop, SILENCE_MS);
    socket.onclose = drop;
    socket.onmessage = ({ data }) => {
      clearTimeout(this.timer);
      this.timer = setTimeout(drop, SILENCE_MS);
      if (first) {
        first = false;
        this.failures = 0;
        // A new connection sends all that has streamed so far.
        this.streams.forEach((stream) => stream.set(NOTHING));
        this.connected.set(true);
      }
      this.receive(JSON.parse(data) as Frame);
    };
  }

  private hangUp() {
    clearTimeout(this.timer);
    if (!this.socket) return;
    this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
  }

  private receive(frame: Frame) {
    if (frame.type === "heartbeat") return;
    if (frame.type === "delta") {
      const stream = this.streaming(frame.task);
      const { kind, text } = frame.delta;
      if (kind === "restart") return stream.set(NOTHING);
      const whole = stream.get()[kind] + text;
      return stream.set({ ...stream.get(), [kind]: kind === "output" ? whole.slice(-KEPT_OUTPUT) : whole });
    }
    if (frame.seq <= this.seq) return;
    this.seq = frame.seq;
    if (ENDS_STREAM.has(frame.type)) this.streams.get(frame.task)?.set(NOTHING);
    this.listeners.forEach((listener) => listener(frame));
  }
}

export const feed = new Feed(
  (after) => new WebSocket(`${location.origin.replace(/^http/, "ws")}/v1/events?brief=true&after=${after}`),
);
