"""The LaTeX files compile in a paper laid out as ACL's, and fit it."""

import random
import re
import shutil
import subprocess

import pytest

from annotation.studies.rounds import next_round
from jobs.models import Job
from reports.figures.report import build_report
from reports.render import latex, result_tables
from reports.render.tex.files import tex_file
from reports.render.tex.tables import floats
from tests.conftest import missing
from tests.reports.votes import cast, predict
from tests.support.every_type import QUESTIONS, random_answers, rows
from tests.support.studies import study_of

PAPER = r"""\documentclass[11pt,a4paper,twocolumn]{article}
\setlength\textwidth{16cm}\setlength\columnsep{0.6cm}\setlength\textheight{24.7cm}
\setlength\oddsidemargin{0cm}\setlength\topmargin{-1.3cm}
\usepackage{booktabs}
%s
\tracinglostchars=2
\begin{document}\input{tables}\end{document}
"""
TIMES = r"\usepackage{times}\usepackage[T1]{fontenc}"
FONTS = r"""\usepackage{fontspec}
\newfontfamily\cjkfont{WenQuanYi Micro Hei}
\newfontfamily\arabicfont[Script=Arabic]{DejaVu Sans}
\newcommand\turnoutfonts{\cjkfont,\arabicfont}"""
FAULTS = re.compile(r"^!.*|Missing character.*|Overfull.*|.*Float too large.*", re.MULTILINE)
AWKWARD = [
    "正面评价",
    "*[x] 50% & $5 #1 _a_ {b} ~^\\ <|> \"q\" `r` -- ''",
    "Zoë's café, łąka, Việt",
    "مرحبا بالعالم",
    "Привет, κόσμε",
    "👨‍👩‍👧 ❤️ 😂😂",
    "bell\x07 \ue000 \u202e e\u0301\u0323",
    "https://example.org/" + "W" * 70,
]
TWEETS = {
    "title": "Table 5: the best combination's most confident errors",
    "header": ["Item", "Label", "Predicted", "Prior tweet", "Question"],
    "rows": [
        ["1234567890123456789", "RQ", "IQ", f"@you {text} " * 3, "Why would I? " * 20] for text in AWKWARD
    ],
    "notes": ["The labels are the dataset's labels."],
}


def compiled(folder, text, engine="pdflatex", preamble=""):
    """The log, once it is known to have no fault."""
    if not shutil.which(engine):
        missing(engine)
    if preamble == FONTS and "WenQuanYi Micro Hei" not in subprocess.getoutput("fc-list : family"):
        missing("The font WenQuanYi Micro Hei")
    (folder / "tables.tex").write_text(text, encoding="utf-8")
    (folder / "paper.tex").write_text(PAPER % preamble)
    command = [engine, "-interaction=batchmode", "-halt-on-error", "-no-shell-escape", "paper"]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=120, check=False)
    log = (folder / "paper.log").read_text(errors="replace")
    assert FAULTS.findall(log) == [] and done.returncode == 0
    return log


@pytest.fixture
def report_tex(db):
    """Two rounds of every type of question, with a model, and labels in many scripts."""
    draw = random.Random(0)
    mood = {"key": "mood", "type": "choice", "prompt": "情感? 😀", "options": AWKWARD[:6]}
    marks = {
        "key": "marks",
        "type": "spans",
        "prompt": "Mark it",
        "field": "article",
        "options": ["人名", "B"],
    }
    study = study_of(rows(24), *QUESTIONS, mood, marks, show=["article"])

    def answers():
        span = {"start": 0, "end": draw.choice([3, 7]), "label": draw.choice(["人名", "B"])}
        return random_answers(draw) | {"mood": draw.choice(AWKWARD[:6]), "marks": [span]}

    cast(study, [(item, worker, answers()) for item in range(24) for worker in "abc"])
    predict(study, "a-model/with_a-very-long-name-v2.5-instruct", "topic", ["Food", "Sport"] * 12)
    first = list(study.dataset.items.values_list("id", flat=True))
    return latex.as_latex(build_report(next_round(study, among=first, draw="disputed")))


def test_a_report_compiles_and_fits_and_shows_chinese_where_there_is_a_font(report_tex, tmp_path):
    assert "No font has U+6B63 U+9762" in compiled(tmp_path, report_tex)
    assert "No font has U+" not in compiled(tmp_path, report_tex, "xelatex", FONTS)
    assert r"\begin{table}" in report_tex and "xelatex" in report_tex[:600]


@pytest.mark.parametrize(("engine", "preamble"), [("pdflatex", TIMES), ("xelatex", FONTS)], ids=["pdf", "xe"])
def test_the_papers_tables_fit_whatever_their_size_and_texts(tmp_path, engine, preamble):
    tall = {"header": ["Label", "Items"], "rows": [[f"Label {n}", str(n)] for n in range(2500)]}
    wide = {"header": ["System", *map(str, range(30))], "rows": [["SVM", *["55.5 / 44.4"] * 30]]}
    long = {"header": ["Text"], "rows": [["很长的一句话。" * 150]]}
    text = result_tables.as_latex([TWEETS, *({"title": "T", "notes": []} | t for t in (tall, wide, long))])
    compiled(tmp_path, text, engine, preamble)
    assert "{Table 5" not in text and "Label 2499 & 2499" in text and text.count("55.5") == 30
    assert "face with tears of joy" in text and "U+0007" in text


def test_random_texts_compile_and_fit(tmp_path):
    draw = random.Random(0)
    ranges = [(0, 0x7F), (0x20, 0x7F), (0x80, 0x3000), (0x3000, 0xD7FF), (0xE000, 0xFFFF), (0x1F300, 0x1FAFF)]

    def text():
        return "".join(chr(draw.randint(*draw.choice(ranges))) for _ in range(draw.randint(0, 25)))

    tables = [
        floats(text(), [text()] * n, [[text() for _ in range(n)] for _ in range(6)]) for n in range(1, 9)
    ]
    every = "".join(map(chr, range(0x250)))
    compiled(tmp_path, tex_file([every, text()], [each for table in tables for each in table]))


def test_the_papers_tables_are_downloaded_from_their_job(staff):
    job = Job.objects.create(kind="tables", title="Tables", state="done", result={"tables": [TWEETS]})
    assert 'href="?tables=tex"' in staff.get(f"/jobs/{job.id}/").text
    assert staff.get(f"/jobs/{job.id}/?tables=tex").text == result_tables.as_latex([TWEETS])
    assert staff.get(f"/jobs/{job.id}/?tables=exe").status_code == 404
