/** A value outside React that components can follow. */

import { useSyncExternalStore } from "react";

export class Cell<T> {
  private readonly watchers = new Set<() => void>();

  constructor(private value: T) {}

  get = () => this.value;

  set(value: T) {
    this.value = value;
    this.watchers.forEach((watcher) => watcher());
  }

  watch = (watcher: () => void) => {
    this.watchers.add(watcher);
    return () => void this.watchers.delete(watcher);
  };
}

/** One that this browser remembers. Where storage is full or forbidden, it lasts until the page closes. */
export function storedCell<T>(key: string, initial: T): Cell<T> {
  const name = `deskhand.${key}`;
  const cell = new Cell<T>(quietly(() => JSON.parse(localStorage.getItem(name) ?? "null") as T | null) ?? initial);
  cell.watch(() =>
    quietly(() =>
      cell.get() === initial ? localStorage.removeItem(name) : localStorage.setItem(name, JSON.stringify(cell.get())),
    ),
  );
  return cell;
}

export function useCell<T>(cell: Cell<T>): T {
  return useSyncExternalStore(cell.watch, cell.get);
}

function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
