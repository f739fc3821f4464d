import { Eye, Folder as FolderIcon, MoreHorizontal, Pencil, Plus, X } from "lucide-react";
import { useState } from "react";

import type { Folder } from "@/api/types";
import { Button, IconButton } from "@/design/Button";
import { Menu, MenuItem, MenuSeparator } from "@/design/Menu";
import { baseName } from "@/i18n/format";
import { words } from "@/i18n/words";

import { FolderDialog } from "./FolderDialog";
import { t } from "./strings";

/** The folders of a task or a project. The last one cannot be removed. Without `onChange` they are only shown. */
export function FolderList({ folders, onChange }: { folders: Folder[]; onChange?: (folders: Folder[]) => void }) {
  const [adding, setAdding] = useState(false);
  const allow = (path: string, writable: boolean) =>
    onChange?.(folders.map((folder) => (folder.path === path ? { path, writable } : folder)));
  const add = (path: string) =>
    !folders.some((folder) => folder.path === path) && onChange?.([...folders, { path, writable: true }]);
  return (
    <div className="folder-list">
      {folders.map(({ path, writable }) => (
        <div key={path} className="row">
          <FolderIcon />
          <span className="grow clip" title={path}>
            {baseName(path)}
          </span>
          {!writable && <span className="tag">{words.readOnly}</span>}
          {onChange && (
            <Menu align="end" trigger={<IconButton icon={MoreHorizontal} label={t.access(baseName(path))} />}>
              <MenuItem icon={Pencil} label={t.writable} chosen={writable} onSelect={() => allow(path, true)} />
              <MenuItem icon={Eye} label={words.readOnly} chosen={!writable} onSelect={() => allow(path, false)} />
              {folders.length > 1 && (
                <>
                  <MenuSeparator />
                  <MenuItem
                    icon={X}
                    label={words.remove(baseName(path))}
                    onSelect={() => onChange(folders.filter((folder) => folder.path !== path))}
                  />
                </>
              )}
            </Menu>
          )}
        </div>
      ))}
      {onChange && (
        <Button look="quiet" small icon={Plus} onClick={() => setAdding(true)}>
          {t.add}
        </Button>
      )}
      {adding && <FolderDialog onChoose={add} onClose={() => setAdding(false)} />}
    </div>
  );
}
