/** The events of a task and its children, folded into what its screen shows. */

import type { Ask, EventOf, Schema, Status, TaskEvent } from "@/api/types";

export interface CallStep {
  kind: "call";
  call: Schema["Call"];
  finished?: EventOf<"call_finished">;
  answer?: Schema["Answer"];
  undone?: boolean;
  /** The child that made the call, if it was not the task itself. */
  by?: Member;
}

/** A child task. It has no transcript for the moment between being planned and being made. */
export interface Member {
  assignment: Schema["Assignment"];
  transcript?: Transcript;
}

export type Step = CallStep | { kind: "thought"; text: string };

export type Item = { key: string } & (
  | { kind: "user"; event: EventOf<"user_wrote"> }
  | { kind: "reply"; text: string; final: boolean }
  | { kind: "work"; steps: Step[] }
  | { kind: "answered"; ask: Ask; answer: Schema["Answer"] }
  | { kind: "notice"; text: string }
  | { kind: "compacted" }
  | { kind: "team"; members: Member[] }
  | { kind: "undo"; event: EventOf<"undo_finished">; lines: Schema["ChangeLine"][] }
  | { kind: "ending"; event: EventOf<"turn_ended"> }
);

export class Transcript {
  items: Item[] = [];
  status: Status = "running";
  stopping = false;
  ask?: Ask;
  /** Set while it waits for a time or an event, and not for a person. */
  sleep?: Schema["Sleep"];
  team = new Map<string, Member>();
  todos: Schema["Todo"][] = [];
  /** Calls that changed files, oldest first. */
  changes: CallStep[] = [];
  artifacts = new Map<string, Schema["Artifact"]>();
  checks = new Map<string, Schema["Checked"]>();
  /** `cost` is of the requests that have a price. `unpriced` says that there were others. */
  usage = { input: 0, cached: 0, output: 0, cost: 0, unpriced: false };
  /** Who received its model requests. */
  hosts = new Set<string>();
  private readonly askers = new Set<Member>();
  private readonly calls = new Map<string, CallStep>();

  constructor(events: readonly TaskEvent[] = []) {
    for (const event of events) {
      const member = this.team.get(event.task);
      if (member) this.follow(member, event);
      else this.add(event);
    }
  }

  /** Its own, or its children's. The oldest is first, so that a new card never moves one that is being read. */
  get asks(): { ask: Ask; from?: Member }[] {
    if (this.ask) return [{ ask: this.ask }];
    return [...this.askers].flatMap((from) => (from.transcript?.ask ? { ask: from.transcript.ask, from } : []));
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
      case "resumed":
      case "team_woken":
      case "woken":
        return this.move("running");
      case "team_paused":
        return this.move("waiting");
      case "fell_asleep":
        this.move("waiting");
        return void (this.sleep = event.sleep);
      case "delegated": {
        const members = event.team.assignments.map((assignment) => ({ assignment }));
        members.forEach((member) => this.team.set(member.assignment.task, member));
        return void this.items.push({ key, kind: "team", members });
      }
      case "steps_marked":
        return void (this.todos = event.todos);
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

  /** What a child changes and spends counts as its lead's too. */
  private follow(member: Member, event: TaskEvent) {
    const child = (member.transcript ??= new Transcript());
    child.add(event);
    switch (event.type) {
      case "ask_opened":
        this.askers.delete(member);
        return void this.askers.add(member);
      case "model_replied":
        return this.spend(event.reply.usage);
      case "side_request_made":
        return this.spend(event.usage);
      case "call_finished": {
        const step = child.changes.at(-1);
        if (step?.finished === event) this.changes.push(Object.assign(step, { by: member }));
        return this.checked(event.result);
      }
      case "undo_finished":
        return void this.items.push(child.items.at(-1)!);
    }
  }

  private move(status: Status) {
    this.status = status;
    this.ask = this.sleep = undefined;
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
    for (const fact of event.result.facts) if (fact.kind === "todos") this.todos = fact.todos;
    this.checked(event.result);
  }

  private checked({ facts }: Schema["Result"]) {
    for (const fact of facts) if (fact.kind === "checked") this.checks.set(fact.path, fact);
  }

  private spend({ input_tokens, cached_tokens, output_tokens, cost, host }: Schema["Usage"]) {
    this.usage.input += input_tokens;
    this.usage.cached += cached_tokens;
    this.usage.output += output_tokens;
    this.usage.cost += cost ?? 0;
    this.usage.unpriced ||= cost === null;
    if (host) this.hosts.add(host);
  }
}
