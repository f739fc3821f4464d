"""Office equations in a linear form like LaTeX. Their bare text would run a fraction's two halves together."""

from deskhand.documents.office import markup
from deskhand.documents.office.markup import Element

_FORMS = {
    "f": "\\frac{{{num}}}{{{den}}}",
    "sSup": "{e}^{{{sup}}}",
    "sSub": "{e}_{{{sub}}}",
    "sSubSup": "{e}_{{{sub}}}^{{{sup}}}",
    "sPre": "_{{{sub}}}^{{{sup}}}{e}",
    "rad": "\\sqrt[{deg}]{{{e}}}",
    "nary": "{sign}_{{{sub}}}^{{{sup}}} {e}",
    "func": "{fName} {e}",
    "limLow": "{e}_{{{lim}}}",
    "limUpp": "{e}^{{{lim}}}",
    "bar": "\\overline{{{e}}}",
    "acc": "{e}{sign}",
}
_DEFAULT_SIGNS = {"nary": "∫", "acc": "\N{COMBINING CIRCUMFLEX ACCENT}"}
_SEPARATORS = {"m": "; ", "mr": ", ", "eqArr": "; "}


def equation(element: Element) -> str:
    text = _linear(element)
    for empty in ("_{}", "^{}"):
        text = text.replace(empty, "")
    return f"${text}$".replace("\\sqrt[]", "\\sqrt") if text else ""


def _linear(element: Element) -> str:
    tag = markup.name_of(element)
    if tag == "t":
        return element.text or ""
    children = [
        (markup.name_of(child), _linear(child)) for child in element if not markup.name_of(child).endswith("Pr")
    ]
    if tag in _FORMS:
        sign = markup.value(element, f"{tag}Pr/chr") or _DEFAULT_SIGNS.get(tag, "")
        blank = dict.fromkeys(("e", "num", "den", "sub", "sup", "deg", "lim", "fName"), "")
        return _FORMS[tag].format_map(blank | dict(children) | {"sign": sign})
    if tag == "d":
        opening, between, closing = (
            default if (given := markup.value(element, f"dPr/{key}")) is None else given
            for key, default in (("begChr", "("), ("sepChr", "|"), ("endChr", ")"))
        )
        return opening + between.join(text for _, text in children) + closing
    return _SEPARATORS.get(tag, "").join(text for _, text in children)
