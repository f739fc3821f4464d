/** Tells someone who is looking elsewhere that a task waits for them. */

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
    if (event.type !== "ask_opened" || document.hasFocus() || notificationPermission() !== "granted") return;
    const notification = new Notification(t.needsYou, { body: headline(event.ask), tag: event.ask.id });
    notification.onclick = () => {
      focus();
      navigate(`/tasks/${event.task}`);
      notification.close();
    };
  });
}
