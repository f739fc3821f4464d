/** The children of a lead: who each is, what it was given, and how far it has got. */

import { ChevronRight, Users } from "lucide-react";
import { Link } from "wouter";

import { describeCall } from "@/changes/calls";
import { titleOf, useExperts } from "@/knowhow/queries";
import { StatusTag } from "@/screens/tasks/TaskList";

import { t } from "./strings";
import type { Member } from "./transcript";

export function Team({ members }: { members: Member[] }) {
  const finished = members.filter(({ transcript }) => transcript?.status === "done").length;
  return (
    <section className="team card" aria-label={t.team}>
      <p className="row">
        <Users />
        <strong className="grow">{t.team}</strong>
        <span className="faint">{t.teamDone(finished, members.length)}</span>
      </p>
      <ul>
        {members.map((member) => (
          <li key={member.assignment.task}>
            <Branch member={member} />
          </li>
        ))}
      </ul>
    </section>
  );
}

function Branch({ member }: { member: Member }) {
  const { assignment, transcript } = member;
  const call = transcript?.status === "running" ? transcript.currentCall?.call : undefined;
  return (
    <Link className="row" href={`/tasks/${assignment.task}`} title={assignment.goal}>
      <span className="grow">
        <span className="block clip">
          <strong>
            <Role member={member} />
          </strong>
          {call && <span className="faint"> · {describeCall(call.tool, call.arguments).text}</span>}
        </span>
        <span className="faint block clip" dir="auto">
          {assignment.goal}
        </span>
      </span>
      <StatusTag status={transcript?.status ?? "running"} />
      <ChevronRight />
    </Link>
  );
}

export function Role({ member }: { member: Member }) {
  const { persona, read_only } = member.assignment;
  const expert = useExperts().data?.experts.find(({ expert }) => expert.name === persona?.name)?.expert;
  if (!persona) return read_only ? t.explorer : t.assistant;
  return expert ? titleOf(expert) : persona.title;
}
