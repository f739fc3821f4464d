"""A page's accessibility tree as short text, in which what can be acted on has a ref."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urljoin

_CONTROLS = frozenset(
    {"button", "checkbox", "combobox", "link", "listbox", "option", "radio", "searchbox", "slider", "spinbutton"}
    | {"menuitem", "menuitemcheckbox", "menuitemradio", "switch", "tab", "textbox", "treeitem"}
)
_WRAPPERS = frozenset({"generic", "paragraph", "rowgroup", "text", "strong", "emphasis"})
_STATES = ("checked", "selected", "expanded", "pressed", "disabled", "invalid")
_LABEL_LENGTH = 100

_Node = dict[str, Any] | str


@dataclass
class Outline:
    text: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    """What each ref is, in words for a card: `button "Save"`."""

    @classmethod
    def of(cls, tree: list[_Node], base: str) -> Outline:
        outline = cls()
        outline.text = "\n".join(line for node in tree for line in outline._lines(node, base, ""))
        return outline

    def ref_for(self, ref: str, label: str) -> str | None:
        """The element that an earlier outline knew so. A page that is drawn or loaded again numbers them anew."""
        alike = [each for each, found in self.labels.items() if found == label]
        return ref if ref in alike else alike[0] if len(alike) == 1 else None

    def _lines(self, node: _Node, base: str, indent: str) -> Iterator[str]:
        if isinstance(node, str):
            yield indent + node
            return
        children, base = node.get("children", []), _joined(base, node.get("baseURI", ""))
        if node["role"] == "row" and children and not any(map(_has_control, children)):
            yield f"{indent}| {' | '.join(map(_words, children))} |"
            return
        if node["role"] in _WRAPPERS and not _is_control(node):
            yield from ([indent + text] if (text := node.get("text") or node.get("name")) else [])
        else:
            yield indent + self._heading(node, base)
            indent += " "
        for child in children:
            yield from self._lines(child, base, indent)

    def _heading(self, node: dict[str, Any], base: str) -> str:
        words = [node["role"], *([_quoted(node["name"])] if node.get("name") else [])]
        if _is_control(node):
            # What has been typed into a field does not make it another field.
            name = node.get("name") or node.get("placeholder") or ("" if "box" in node["role"] else _words(node))
            self.labels[node["ref"]] = f"{node['role']} {_quoted(name[:_LABEL_LENGTH])}"
            words.append(f"[{node['ref']}]")
        words += [f"({state})" for state in _STATES if node.get(state)]
        words += [f"(placeholder {_quoted(node['placeholder'])})"] if node.get("placeholder") else []
        words += [url] if (url := _joined(base, node.get("url", ""))).startswith("http") and node.get("url") else []
        return " ".join(words) + (f": {node['text']}" if node.get("text") else "")


def _is_control(node: dict[str, Any]) -> bool:
    return "ref" in node and (node["role"] in _CONTROLS or node.get("cursor") == "pointer")


def _has_control(node: _Node) -> bool:
    return not isinstance(node, str) and (_is_control(node) or any(map(_has_control, node.get("children", []))))


def _words(node: _Node) -> str:
    if isinstance(node, str):
        return node
    return node.get("name") or node.get("text") or " ".join(map(_words, node.get("children", [])))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _joined(base: str, link: str) -> str:
    try:
        return base if link.startswith("about:") else urljoin(base, link)
    except ValueError:
        return ""
