import { FolderClosed, type LucideIcon, Plus, Search, Settings, SquarePen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useLocation } from "wouter";

import { useProjects, useTaskPages } from "@/api/queries";
import type { TaskSummary } from "@/api/types";
import { IconButton } from "@/design/Button";
import logo from "@/design/logo.svg";
import { statuses, words } from "@/i18n/words";
import { t as automations } from "@/screens/automations/strings";
import { ProjectDialog } from "@/screens/project/ProjectDialog";
import { entriesAt } from "@/screens/registry";
import { isAsleep } from "@/screens/tasks/TaskList";
import { TaskMenu } from "@/screens/tasks/TaskMenu";

import { t } from "./strings";

export function Sidebar({ onSearch }: { onSearch: () => void }) {
  const tasks = useTaskPages().data;
  const projects = useProjects().data ?? [];
  const [creating, setCreating] = useState(false);
  const pinned = tasks?.filter((task) => task.pinned) ?? [];
  return (
    <nav className="sidebar" aria-label={t.navigation}>
      <Brand />
      <div>
        <NavLink href="/" icon={SquarePen} label={words.newTask} />
        <button type="button" className="nav-link" onClick={onSearch}>
          <Search />
          <span className="grow">{t.search}</span>
          <kbd aria-hidden>{/Mac|iP/.test(navigator.platform) ? "⌘ K" : "Ctrl K"}</kbd>
        </button>
        <Entries place="top" />
      </div>
      <div className="lists">
        <div className="list-title">
          <h2>{t.projects}</h2>
          <IconButton icon={Plus} label={t.newProject} onClick={() => setCreating(true)} />
        </div>
        {projects.map(({ id, name }) => (
          <NavLink key={id} href={`/projects/${id}`} icon={FolderClosed} label={name} />
        ))}
        {pinned.length > 0 && (
          <div className="list-title">
            <h2>{t.pinned}</h2>
          </div>
        )}
        {pinned.map((task) => (
          <TaskLink key={task.id} task={task} />
        ))}
        <div className="list-title">
          <h2>{t.recent}</h2>
          <Link href="/tasks">{t.allTasks}</Link>
        </div>
        {tasks?.map((task) => !task.pinned && <TaskLink key={task.id} task={task} />)}
        {tasks?.length === 0 && <p className="faint">{t.noTasks}</p>}
      </div>
      <div>
        <Entries place="foot" />
        <NavLink
          href="/settings"
          icon={Settings}
          label={t.settings}
          also={entriesAt("settings").map(({ path }) => path)}
        />
      </div>
      {creating && <ProjectDialog onClose={() => setCreating(false)} />}
    </nav>
  );
}

export function Brand() {
  return (
    <div className="brand">
      <img src={logo} alt="" />
      {words.product}
    </div>
  );
}

function Entries({ place }: { place: "top" | "foot" }) {
  return entriesAt(place).map(({ path, icon, title, Badge }) => (
    <NavLink key={path} href={path} icon={icon} label={title()}>
      {Badge && <Badge />}
    </NavLink>
  ));
}

export function NavLink({
  href,
  icon: Icon,
  label,
  also = [],
  children,
}: {
  href: string;
  icon: LucideIcon;
  label: string;
  also?: string[];
  children?: ReactNode;
}) {
  const [location] = useLocation();
  return (
    <Link href={href} className="nav-link" aria-current={[href, ...also].includes(location) ? "page" : undefined}>
      <Icon />
      <span className="grow clip">{label}</span>
      {children}
    </Link>
  );
}

function TaskLink({ task }: { task: TaskSummary }) {
  const [location] = useLocation();
  const href = `/tasks/${task.id}`;
  const [look, status] = isAsleep(task) ? ["stopped", automations.asleep] : [task.status, statuses[task.status]];
  return (
    <div className="task-link">
      <Link href={href} className="nav-link" aria-current={location === href ? "page" : undefined} title={task.title}>
        <span className={`dot ${look}`} role="img" aria-label={status} />
        <span className="grow clip">{task.title}</span>
      </Link>
      <TaskMenu task={task} />
    </div>
  );
}
