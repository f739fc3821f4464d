/**
 * Keys that belong to an input method reach nothing else, in any field: its Enter never sends, nor its Escape closes.
 * WebKit ends the composition before the key arrives, and leaves only the key code 229 to tell by.
 */
export function shieldInputMethods() {
  addEventListener(
    "keydown",
    (event) => {
      if (!event.isComposing && event.keyCode !== 229) return;
      event.stopImmediatePropagation();
      if (event.key === "Enter") event.preventDefault();
    },
    { capture: true },
  );
}
