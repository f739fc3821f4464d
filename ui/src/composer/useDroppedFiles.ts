import { useEffect, useEffectEvent, useState } from "react";

/** Takes files dropped anywhere on the window. Returns whether some are being dragged over it. */
export function useDroppedFiles(take: (files: File[]) => void): boolean {
  const [dragging, setDragging] = useState(false);
  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setDragging(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
    if (event.type === "drop") take([...event.dataTransfer.files]);
  });
  useEffect(() => {
    const mounted = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, onDrag, { signal: mounted.signal });
    return () => mounted.abort();
  }, []);
  return dragging;
}
