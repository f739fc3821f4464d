/** Paths as the rows of an indented tree. */

export interface TreeRow<T> {
  name: string;
  depth: number;
  /** Absent for a folder that only leads to others. */
  item?: T;
}

const order = new Intl.Collator(undefined, { numeric: true }).compare;

export function treeRows<T>(items: readonly T[], pathOf: (item: T) => string): TreeRow<T>[] {
  const split = items.map((item) => ({ item, parts: pathOf(item).split(/(?<!^)[\\/]/) }));
  const folderOf = (parts: string[]) => parts.slice(0, -1);
  split.sort((a, b) => compare(folderOf(a.parts), folderOf(b.parts)) || order(a.parts.at(-1)!, b.parts.at(-1)!));
  let open: string[] = [];
  return split.flatMap(({ item, parts }) => {
    const folders = folderOf(parts);
    const differs = folders.findIndex((name, depth) => name !== open[depth]);
    const entered = differs < 0 ? [] : folders.slice(differs).map((name, index) => ({ name, depth: differs + index }));
    open = folders;
    return [...entered, { name: parts.at(-1)!, depth: folders.length, item }];
  });
}

function compare(one: string[], other: string[]) {
  const at = one.findIndex((name, index) => name !== other[index]);
  return at < 0 || at >= other.length ? one.length - other.length : order(one[at]!, other[at]!);
}
