"""Parser rules for Markdown as LLMs write it: with formulas, and with code outside fences."""

import re

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.rules_inline import StateInline

from annotation.fields import limits

CLOSERS = {"$$": "$$", "\\[": "\\]", "\\(": "\\)", "$": "$"}
PRICE = re.compile(r"\d[\d.,]*[kKmM]?[\s/][^\\^_=]*[A-Za-z]{2}")
LOOKS_LIKE_MATHS = re.compile(r"[\\^_=+<>]")
# The stars in 2*3*4 and x**2, and the underscores in __init__, are not emphasis.
OPERATOR = re.compile(r"(?<=[A-Za-z0-9)\]])(?:\*(?=[A-Za-z0-9(])|\*\*(?=\d))|__[a-z]+__")


def extend(parser: MarkdownIt) -> None:
    """Add these rules to a parser. It must then render the tokens `formula` and `indent`."""
    interrupts = ["paragraph", "blockquote", "list"]
    parser.block.ruler.before("fence", "formula", _block_formula, {"alt": interrupts})
    parser.block.ruler.at("table", _table, {"alt": ["paragraph"]})
    parser.inline.ruler.before("escape", "formula", _inline_formula)
    parser.inline.ruler.before("emphasis", "operator", _operator)
    parser.inline.ruler.at("newline", _newline)


def _block_formula(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a formula on lines of its own, before one that starts with + or - is taken for a list."""
    first = state.bMarks[start] + state.tShift[start]
    opener = state.src[first : first + 2]
    if opener not in ("$$", "\\[") or state.is_code_block(start):
        return False
    lines = []
    for number in range(start, min(end, start + limits.MOST_FORMULA_LINES)):
        if state.isEmpty(number) or state.sCount[number] < state.blkIndent:
            return False
        lines.append(getLine(state, number))
        latex, closer, rest = "\n".join(lines)[2:].partition(CLOSERS[opener])
        if rest.strip() or len(latex) > limits.LONGEST_FORMULA:
            return False
        if closer:
            if not silent:
                token = state.push("formula", "math", 0)
                token.markup, token.content = opener, latex
                state.line = number + 1
            return True
    return False


def _inline_formula(state: StateInline, silent: bool) -> bool:
    source, start = state.src, state.pos
    if source[start] not in "$\\":
        return False
    opener = next((opener for opener in CLOSERS if source.startswith(opener, start)), "")
    if not opener:
        return False
    first = start + len(opener)
    last = source.find(CLOSERS[opener], first, min(state.posMax, first + limits.LONGEST_FORMULA))
    if last <= first:
        return False
    latex, end = source[first:last], last + len(opener)
    if "`" in latex or (opener == "\\[" and not LOOKS_LIKE_MATHS.search(latex)):
        return False
    if opener == "$" and not _is_between_dollars(source[start - 1 : start], latex, source[end : end + 1]):
        return False
    if not silent:
        token = state.push("formula", "math", 0)
        token.markup, token.content = opener, latex
    state.pos = end
    return True


def _is_between_dollars(before: str, latex: str, after: str) -> bool:
    """Whether two dollar signs enclose a formula, and do not belong to prices or a shell's variables."""
    if latex != latex.strip() or "\n" in latex or latex.endswith("\\") or PRICE.match(latex):
        return False
    return not re.search(r"[A-Za-z0-9_${]", before + after)


def _operator(state: StateInline, silent: bool) -> bool:
    found = OPERATOR.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _newline(state: StateInline, silent: bool) -> bool:
    """Keep the indentation after a line break, which poems and code depend on."""
    start = state.pos
    if not rules_inline.newline(state, silent):
        return False
    if not silent and state.pos > start + 1:
        state.push("indent", "", 0).content = state.src[start + 1 : state.pos]
    return True


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a table. If a row has more cells than the head, show the source, as Markdown drops those."""
    before = len(state.tokens)
    if not rules_block.table(state, start, end, silent):
        return False
    if silent:
        return True
    columns = _count_cells(getLine(state, start))
    if all(_count_cells(getLine(state, row)) <= columns for row in range(start + 2, state.line)):
        return True
    del state.tokens[before:]
    state.push("code_block", "code", 0).content = state.getLines(start, state.line, state.blkIndent, True)
    return True


def _count_cells(row: str) -> int:
    return len(escapedSplit(row.strip().removeprefix("|").removesuffix("|")))
