"""LaTeX as MathML, which browsers draw without scripts or web fonts."""

import re
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from annotation.fields import limits

ELEMENTS = {
    *("mi", "mn", "mo", "mtext"),
    *("mrow", "mstyle", "mspace", "mpadded", "menclose", "mfrac", "msqrt", "mroot"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"),
}
# Short and never far below zero, so that a formula cannot cover its neighbours.
LENGTH = r"-0?\.\d+em|\d(\.\d+)?(em|ex|pt|px)?|0?\.\d+em"
ATTRIBUTES = {
    **dict.fromkeys(("accent", "accentunder", "displaystyle", "fence", "largeop"), "true|false"),
    **dict.fromkeys(("movablelimits", "separator", "stretchy", "symmetric"), "true|false"),
    **dict.fromkeys(("width", "linethickness", "lspace", "rspace", "minsize", "maxsize"), LENGTH),
    "columnalign": "left|center|right",
    "form": "prefix|infix|postfix",
    "mathvariant": "[a-z-]+",
    "notation": "box",
    "scriptlevel": "[012]",
}
# Macros can expand without bound.
DEFINITION = re.compile(r"\\(?:[egx]?def|let|(?:re)?new(?:command|environment)|DeclareMathOperator)(?![a-z])")
# In an answer, "50%" is a percentage and not the start of a comment.
PERCENT = re.compile(r"(?<!\\)%")
ALIGNED = re.compile(r"(\\(?:begin|end))\{align(?:ed)?\}")
CHARACTER = re.compile(r"&#x[0-9A-Fa-f]{1,6};")
# Beyond this many characters a formula may be wider than a phone.
WIDE = 20


def render(latex: str, display: bool) -> str:
    """The formula as HTML, or "" if it cannot be drawn faithfully."""
    if len(latex) > limits.LONGEST_FORMULA or DEFINITION.search(latex):
        return ""
    try:
        tree = convert_to_element(
            ALIGNED.sub(r"\1{align*}", PERCENT.sub(r"\\%", latex)), display="block" if display else "inline"
        )
        body = "".join(_rebuilt(child) for child in tree)
    except Exception:  # The library's errors have no common base, and bad input also raises built-in ones.
        return ""
    width = len(_characters("".join(tree.itertext())))
    if not width:
        return ""
    if display:
        return f'<span class="formula formula-block" tabindex="0"><math display="block">{body}</math></span>'
    if width > WIDE:
        return f'<span class="formula" tabindex="0"><math>{body}</math></span>'
    return f"<math>{body}</math>"


def _rebuilt(element: Element) -> str:
    """Write an element anew from what is allowed. The library itself lets links, styles and tags through."""
    text = _characters(element.text or "")
    is_unknown_command = element.tag != "mtext" and len(text) > 1 and text.startswith("\\")
    loses_meaning = "href" in element.attrib or element.get("notation", "box") != "box"
    if element.tag not in ELEMENTS or is_unknown_command or loses_meaning:
        raise ValueError(f"cannot draw {element.tag}")
    attributes = "".join(
        f' {name}="{value}"'
        for name, value in element.items()
        if name in ATTRIBUTES and re.fullmatch(ATTRIBUTES[name], value)
    )
    children = "".join(_rebuilt(child) for child in element)
    return f"<{element.tag}{attributes}>{escape(text)}{children}</{element.tag}>"


def _characters(text: str) -> str:
    """Resolve the character references that the library leaves in its tree."""
    return CHARACTER.sub(lambda reference: unescape(reference[0]), text)
