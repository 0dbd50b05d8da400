"""Text that only some fonts have, such as Chinese or emoji.

It is written beside a stand-in, and TeX chooses between the two, since only TeX knows the paper's fonts.
"""

import unicodedata
from collections.abc import Iterator
from itertools import groupby

COMMAND = r"\turnouttext"
HELP = r"""% It has characters that pdflatex lacks. Each is printed as its code or name,
% such as [U+4E2D], with a warning, unless the preamble has a font for it.
%   With pdflatex, for Chinese, Japanese and Korean: \usepackage{CJKutf8}
%   With xelatex or lualatex, for any script, name fonts of your own, to be tried in turn:
%     \usepackage{fontspec}
%     \newfontfamily\cjkfont{Noto Serif CJK SC}
%     \newfontfamily\arabicfont[Script=Arabic]{DejaVu Sans}
%     \newcommand\turnoutfonts{\cjkfont,\arabicfont}
"""
# Its arguments: what the text needs (see `_needs`), the text, and the stand-in.
DEFINITION = r"""\makeatletter
\providecommand\turnoutfonts{}
\def\turnout@done{\global\let\turnout@else\@gobble}
\def\turnout@infont#1#2#3{\turnout@else{{#1\@tempswatrue
  \@tfor\turnout@char:=#3\do{\iffontchar\font\expandafter`\turnout@char\else\@tempswafalse\fi}%
  \if@tempswa\turnout@done\@ifundefined{turnout@#2}{#3}{\@nameuse{turnout@#2}{#3}}\fi}}}
\def\turnout@rtl#1{\ifdefined\XeTeXversion\global\TeXXeTstate=1 \beginR#1\endR\else{\textdir TRT #1}\fi}
\def\turnout@latin{T1}
\protected\def\turnouttext#1#2#3{\leavevmode\global\let\turnout@else\@firstofone
  \ifdefined\Umathchar
    \turnout@infont{}{#1}{#2}\@for\turnout@font:=\turnoutfonts\do{\turnout@infont\turnout@font{#1}{#2}}%
  \else
    \def\turnout@needs{#1}\ifx\turnout@needs\turnout@latin
      \ifnum\pdfstrcmp{\f@encoding}{T1}=0 \turnout@done#2\fi
    \else\ifdefined\CJKfamily\in@{,#1,}{,gbsn,bsmi,min,mj,}%
      \ifin@\turnout@done\begin{CJK}{UTF8}{#1}#2\end{CJK}\fi
    \fi\fi
  \fi
  \turnout@else{[#3]\@latex@warning{No font has #3}}}
\makeatother
"""
# The families of the package CJKutf8, each with the character set that it covers.
CJK_FAMILIES = {"gbsn": "gb2312", "bsmi": "big5", "min": "shift_jis", "mj": "euc_kr"}
IN_T1 = set("ąĄęĘįĮųŲðÐþÞđĐŋŊ«»„‚‹›")
# Joiners and the selector of an emoji's look, which have no shape of their own.
SHAPELESS = "\u200c\u200d\ufe0e\ufe0f"
# The most characters between which no line is broken, where they are wide and where they are not.
WIDE_RUN, LONGEST_RUN = 5, 14
# In ems: a character of a stand-in, and a code with its brackets.
LETTER_WIDTH, CODE_WIDTH = 0.62, 5.6


def in_other_script(text: str) -> Iterator[tuple[str, float, float]]:
    """For each run of one kind: its LaTeX, its width at the most, and the least that a column must have for it."""
    for kind, characters in groupby(text, _kind):
        whole = "".join(characters)
        # Chinese and Japanese share characters, so a font is chosen for the whole and not for each run.
        needs = _needs(kind, whole)
        for run in _runs(whole, kind):
            stand_in = " ".join(filter(None, map(_name if kind == "symbol" else _code, run))) or _code(run[0])
            tex = f"{{[}}{stand_in}]" if kind == "unsafe" else f"{COMMAND}{{{needs}}}{{{run}}}{{{stand_in}}}"
            words = max(map(len, stand_in.split())) * LETTER_WIDTH + 0.6
            in_font = max(map(len, run.split() or [""])) * (1 if kind in ("wide", "symbol") else 0.75)
            yield tex, len(stand_in) * LETTER_WIDTH + 0.6, max(words, in_font, CODE_WIDTH)


def _kind(character: str) -> str:
    category = unicodedata.category(character)
    if character in SHAPELESS[1:] or category in ("So", "Sk", "Sm", "Sc"):
        return "symbol"
    if category[0] == "C" and character not in SHAPELESS:
        return "unsafe"
    if (
        character in " \u200c"
        or "\u0590" <= character <= "\u08ff"
        or unicodedata.bidirectional(character) in ("R", "AL")
    ):
        return "rtl"
    return "wide" if unicodedata.east_asian_width(character) in "WF" else "letter"


def _runs(text: str, kind: str) -> Iterator[str]:
    """Cut a text where a line may break, which is never before a mark."""
    most = {"wide": WIDE_RUN, "symbol": 1, "unsafe": 1}.get(kind, LONGEST_RUN)
    start = since_space = 0
    for place, character in enumerate(text):
        since_space = 0 if character == " " else since_space + 1
        is_mark = unicodedata.category(character)[0] == "M" or character in SHAPELESS
        if since_space > most * (1 + is_mark) + is_mark:
            yield text[start:place]
            start, since_space = place, 1
    yield text[start:]


def _needs(kind: str, text: str) -> str:
    """The CJK family or the encoding in which pdflatex could set it, `rtl`, or nothing."""
    if kind == "wide":
        has_kana = any("\u3040" <= character <= "\u30ff" for character in text)
        fitting = (
            family
            for family, codec in CJK_FAMILIES.items()
            if text.encode(codec, "ignore").decode(codec) == text
        )
        return next((family for family in fitting if family == "min" or not has_kana), "")
    return "rtl" if kind == "rtl" else "T1" if set(text) <= IN_T1 else ""


def _code(character: str) -> str:
    return "/" if character == " " else f"U+{ord(character):04X}"


def _name(character: str) -> str:
    return "" if character in SHAPELESS else unicodedata.name(character, "").lower() or _code(character)
