"""Markdown from an untrusted source as HTML that hides none of it, and runs and loads nothing."""

from collections.abc import Sequence
from html import escape

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.ruler import StateBase
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict

from annotation.fields import limits, plain, syntax

SCHEMES = ("http://", "https://", "mailto:")


class TooComplex(Exception):
    """The text is past one of the limits."""


def render(text: str, budget: limits.Budget) -> str:
    """The Markdown as HTML, or as plain text if it is too long, too deeply nested or too slow."""
    if len(text) > limits.LONGEST_FIELD or budget.is_spent():
        return plain.render(text)
    try:
        return f'<div class="markdown" dir="auto">{PARSER.render(text, {"budget": budget})}</div>'
    except (TooComplex, RecursionError):
        return plain.render(text)


class Renderer(RendererHTML):
    """The parser calls each method for the tokens of the same name."""

    def fence(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        from annotation.fields import code

        label = tokens[idx].info.strip()
        language = next(iter(label.split()), "")
        listing = code.render(tokens[idx].content.removesuffix("\n"), language, env["budget"])
        return f'<p class="listing-label">{escape(label)}</p>{listing}' if label else listing

    def code_block(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return self.fence(tokens, idx, options, env)

    def formula(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        from annotation.fields import maths

        opener, latex = tokens[idx].markup, tokens[idx].content
        drawn = "" if env["budget"].is_spent() else maths.render(latex, display=opener in ("$$", "\\["))
        if drawn:
            return drawn
        tag = "p" if tokens[idx].block else "span"
        return f'<{tag} class="post">{escape(opener + latex + syntax.CLOSERS[opener])}</{tag}>'

    def image(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        token = tokens[idx]
        parts = (token.content, token.attrs["src"], token.attrs.get("title"))
        words = " ".join(str(part) for part in parts if part)
        return f'<span class="unloaded">Image: {escape(words)}</span>'

    def link_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        token = tokens[idx]
        # The address of a worker's page is a secret, so no link may pass it on.
        token.attrs.update(target="_blank", rel="noopener noreferrer nofollow")
        opening = self.renderToken(tokens, idx, options, env)
        following = tokens[idx + 1]
        if following.type == "link_close" or following.content.isspace():
            return opening + escape(str(token.attrs["href"]))
        return opening

    def indent(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return f'<span class="post">{tokens[idx].content}</span>'

    def table_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return '<div class="table-box" tabindex="0"><table>'

    def table_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return "</table></div>"


class Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Leave every other link as text. A relative one would lead into this site."""
        return url.lower().startswith(SCHEMES)


def _fit_to_page(state: StateCore) -> None:
    """Shift headings below the page's own, align cells by class, and keep the numbers typed in lists."""
    for token in state.tokens:
        if token.level >= limits.DEEPEST_NESTING - 1:
            raise TooComplex  # The parser has dropped whatever lay deeper.
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 2, 6)}"
        elif token.type == "list_item_open" and token.info:
            token.attrs["value"] = int(token.info)
        elif "style" in token.attrs:
            token.attrs = {"class": str(token.attrs["style"]).replace("text-align:", "cell-")}


def _check_budget(state: StateBase, *_: object) -> bool:
    """A rule that matches nothing, and stops a parse that has run out of time."""
    if state.env["budget"].is_spent():
        raise TooComplex
    return False


def _parser() -> MarkdownIt:
    options = {"html": False, "breaks": True, "xhtmlOut": False, "maxNesting": limits.DEEPEST_NESTING}
    parser = Parser("commonmark", options, renderer_cls=Renderer)
    # A definition such as "[1]: https://example.org" would vanish from the page.
    parser.enable(["table", "strikethrough"]).disable("reference")
    parser.use(syntax.extend)
    parser.block.ruler.before("table", "budget", _check_budget, {"alt": ["paragraph"]})
    parser.inline.ruler.after("text", "budget", _check_budget)
    parser.core.ruler.after("block", "fit_to_page", _fit_to_page)
    return parser


PARSER = _parser()
