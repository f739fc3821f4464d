import { expect, test } from "vitest";

import { targetOf, withWholeLinks } from "./links";

test("an artifact link may hold spaces and brackets, except in code", () => {
  expect(withWholeLinks("[A](artifact:Acme brief (1).docx) and")).toBe("[A](<artifact:Acme brief (1).docx>) and");
  for (const same of ["[A](<artifact:a b.md>)", "`[A](artifact:a b.md)`"]) expect(withWholeLinks(same)).toBe(same);
});

test.each([
  ["artifact:%E5%91%A8%E6%8A%A5.md", "周报.md"],
  ["artifact:100%.md", "100%.md"],
  ["charts/sales.png", "charts/sales.png"],
  ["attachment:a.pdf", "attachment:a.pdf"],
])("%s is a file", (href, path) => expect(targetOf(href)).toEqual({ kind: "file", path }));

test.each(["javascript:alert(1)", "data:text/html,x", "file:///etc/hosts", "//example.com/a.png", "http://", ""])(
  "%s leads nowhere",
  (href) => expect(targetOf(href).kind).toBe("none"),
);
