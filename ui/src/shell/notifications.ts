/** Tells someone who is looking elsewhere that a task waits for them, or has ended. */

import { navigate } from "wouter/use-browser-location";

import { feed } from "@/api/feed";
import { headline } from "@/asks/headline";

import { t } from "./strings";

export const notificationPermission = () => ("Notification" in window ? Notification.permission : "denied");

/** Browsers show their question only in answer to a click or a key. */
export async function askToNotify() {
  if (notificationPermission() === "default") await Notification.requestPermission();
}

export function notifyWhenHidden() {
  return feed.listen((event) => {
    if (event.type === "ask_opened") notify(event.task, t.needsYou, headline(event.ask));
    if (event.type === "turn_ended" && event.ending !== "interrupted")
      notify(
        event.task,
        event.ending === "done" ? t.finished : t.unfinished,
        event.artifacts.map(({ title }) => title).join("\n") || event.reason,
      );
  });
}

function notify(task: string, title: string, body: string) {
  if (document.hasFocus() || notificationPermission() !== "granted") return;
  try {
    const notification = new Notification(title, { body, tag: `${task}${body}` });
    notification.onclick = () => {
      focus();
      navigate(`/tasks/${task}`);
      notification.close();
    };
  } catch {
    // Phones allow notifications only from a service worker.
  }
}
