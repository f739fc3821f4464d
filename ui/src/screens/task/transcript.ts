/** A task's events, folded into what its screen shows. */

import type { Ask, EventOf, Schema, Status, TaskEvent } from "@/api/types";

export interface CallStep {
  kind: "call";
  call: Schema["Call"];
  finished?: EventOf<"call_finished">;
  answer?: Schema["Answer"];
  undone?: boolean;
}

export type Step = CallStep | { kind: "thought"; text: string };

export type Item = { key: string } & (
  | { kind: "user"; event: EventOf<"user_wrote"> }
  | { kind: "reply"; text: string; final: boolean }
  | { kind: "work"; steps: Step[] }
  | { kind: "answered"; ask: Ask; answer: Schema["Answer"] }
  | { kind: "notice"; text: string }
  | { kind: "compacted" }
  | { kind: "undo"; event: EventOf<"undo_finished">; lines: Schema["ChangeLine"][] }
  | { kind: "ending"; event: EventOf<"turn_ended"> }
);

export class Transcript {
  items: Item[] = [];
  status: Status = "running";
  stopping = false;
  ask?: Ask;
  todos: Schema["Todo"][] = [];
  /** Calls that changed files, oldest first. */
  changes: CallStep[] = [];
  artifacts = new Map<string, Schema["Artifact"]>();
  checks = new Map<string, Schema["Checked"]>();
  usage = { input: 0, cached: 0, output: 0, cost: null as number | null };
  private readonly calls = new Map<string, CallStep>();

  constructor(events: readonly TaskEvent[]) {
    events.forEach((event) => this.add(event));
  }

  /** The call that is running or waiting: the first that has no result. */
  get currentCall(): CallStep | undefined {
    return [...this.calls.values()].find((step) => !step.finished);
  }

  private add(event: TaskEvent) {
    const key = String(event.seq);
    switch (event.type) {
      case "user_wrote":
        this.items.push({ key, kind: "user", event });
        return this.move("running");
      case "model_replied":
        return this.replied(key, event.reply);
      case "side_request_made":
        return this.spend(event.usage);
      case "ask_opened":
        this.move("waiting");
        return void (this.ask = event.ask);
      case "ask_answered":
        this.answered(key, event.answer);
        return this.move("running");
      case "call_finished":
        return this.finished(event);
      case "stop_requested":
        this.move("running");
        return void (this.stopping = true);
      case "fell_asleep":
        return this.move("waiting");
      case "woken":
      case "resumed":
        return this.move("running");
      case "turn_ended":
        event.artifacts.forEach((artifact) => this.artifacts.set(artifact.path, artifact));
        this.items.push({ key, kind: "ending", event });
        return this.move(event.ending === "done" || event.ending === "failed" ? event.ending : "stopped");
      case "undo_finished": {
        const step = this.calls.get(event.call);
        if (step && event.conflict === null) step.undone = !event.redo;
        return void this.items.push({ key, kind: "undo", event, lines: step?.finished?.preview?.changes ?? [] });
      }
      case "notice":
        return void this.items.push({ key, kind: "notice", text: event.text });
      case "compacted":
        return void (event.summary && this.items.push({ key, kind: "compacted" }));
    }
  }

  private move(status: Status) {
    this.status = status;
    this.ask = undefined;
    this.stopping = false;
  }

  private replied(key: string, reply: Schema["Reply"]) {
    this.spend(reply.usage);
    if (reply.reasoning.trim()) this.work(`${key}-thought`).push({ kind: "thought", text: reply.reasoning });
    if (reply.text.trim()) this.items.push({ key, kind: "reply", text: reply.text, final: !reply.calls.length });
    for (const call of reply.calls) {
      const step: CallStep = { kind: "call", call };
      this.calls.set(call.id, step);
      this.work(`${key}-calls`).push(step);
    }
  }

  private work(key: string): Step[] {
    const last = this.items.at(-1);
    if (last?.kind === "work") return last.steps;
    const steps: Step[] = [];
    this.items.push({ key, kind: "work", steps });
    return steps;
  }

  private answered(key: string, answer: Schema["Answer"]) {
    const step = this.ask && this.calls.get(this.ask.call);
    if (step) step.answer = answer;
    if (this.ask && (this.ask.kind === "question" || this.ask.kind === "plan" || answer.text))
      this.items.push({ key, kind: "answered", ask: this.ask, answer });
  }

  private finished(event: EventOf<"call_finished">) {
    const step = this.calls.get(event.call);
    if (!step) return;
    step.finished = event;
    if (event.preview?.changes.length) this.changes.push(step);
    for (const fact of event.result.facts) {
      if (fact.kind === "todos") this.todos = fact.todos;
      if (fact.kind === "checked") this.checks.set(fact.path, fact);
    }
  }

  private spend({ input_tokens, cached_tokens, output_tokens, cost }: Schema["Usage"]) {
    this.usage.input += input_tokens;
    this.usage.cached += cached_tokens;
    this.usage.output += output_tokens;
    if (cost !== null) this.usage.cost = (this.usage.cost ?? 0) + cost;
  }
}
