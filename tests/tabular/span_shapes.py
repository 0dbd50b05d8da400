"""Writes one set of votes on spans in every shape that is read."""

import csv
import io
import json
import random
import re
import zipfile

from tabular.spans.tokens import tokens
from tabular.writing import Sheet, write_table

WORDS = [
    *(
        "Ada",
        "Lovelace",
        "joined",
        "Acme",
        "in",
        "Paris",
        "café",
        "cafe\u0301",
        "שלום",
        "مرحبا",
        "北京大学",
        "हिन्दी",
    ),
    *("😀", "👩🏽‍🚀", "🇫🇷", "𝒳", '"', "'", ",", "#", "=", "O", "-", "\\n", "1.0"),
]
GAPS = [" ", " ", " ", "  ", "\r\n", "\n", "\t", "\u00a0", " \u200f"]
STARTS = ["", "", " ", "  ", "\r\n", "'=", "=", "@", "\ufeff", "# "]
WORKERS, LABELS = ("ann", "bob", "cy"), ("PER", "ORG", "LOC")


def made_votes(seed, items=5):
    """Rows of item, worker, text and spans. The spans lie on whole tokens, and do not overlap."""
    draw, votes = random.Random(seed), []
    for number in range(1, items + 1):
        words = (draw.choice(WORDS) + draw.choice(GAPS) for _ in range(draw.randint(6, 12)))
        text = f"{draw.choice(STARTS)}{''.join(words)}Text {number}{draw.choice(['', ' ', chr(10)])}"
        places = tokens(text)
        shared = {"start": places[-2][0], "end": places[-1][1], "label": "ORG"}
        for worker in WORKERS:
            edges = sorted(draw.sample(range(len(places) - 1), 2 * draw.randint(0, 2)))
            spans = [
                {"start": places[first][0], "end": places[after - 1][1], "label": draw.choice(LABELS)}
                for first, after in zip(edges[::2], edges[1::2], strict=True)
            ]
            votes.append(
                (str(number), worker, text, [] if (number, worker) == (2, "bob") else [*spans, shared])
            )
    return votes


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def delimited(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def in_browser(text, place):
    """An offset as doccano counts it."""
    return len(text[:place].replace("\r\n", "\n").encode("utf-16-le")) // 2


def in_utf16(text, place):
    return len(text[:place].encode("utf-16-le")) // 2


def quoted(text, spans):
    return [span | {"text": text[span["start"] : span["end"]]} for span in spans]


def triples(spans):
    return [[span["start"], span["end"], span["label"]] for span in spans]


def tagged(text, spans, scheme="BIO"):
    """Each token with its tag."""
    rows, before = [], None
    for start, end in tokens(text):
        span = next((span for span in spans if span["start"] <= start < span["end"]), None)
        is_first, is_last = (span and span["start"] == start), (span and span["end"] == end)
        if scheme == "IOB1":
            mark = "B" if is_first and before and before["label"] == span["label"] else "I"
        elif scheme == "BIO":
            mark = "B" if is_first else "I"
        else:
            inner, last, single = ("I", "E", "S") if scheme == "BIOES" else ("I", "L", "U")
            mark = single if is_first and is_last else "B" if is_first else last if is_last else inner
        rows.append((text[start:end], f"{mark}-{span['label']}" if span else "O"))
        before = span
    return rows


def each_worker(votes, name, write):
    return {name.format(who): write([vote for vote in votes if vote[1] == who]) for who in WORKERS}


def by_item(votes):
    return [votes[start : start + len(WORKERS)] for start in range(0, len(votes), len(WORKERS))]


def conll(scheme, line="{}\t{}\n", start=""):
    def write(votes):
        return start + "\n".join(
            "".join(line.format(*row) for row in tagged(t, s, scheme)) for *_, t, s in votes
        )

    return lambda votes: each_worker(votes, "{}.txt", write)


def conll_columns(votes):
    blocks = [
        "".join(
            "\t".join([rows[0][0], *(tag for _, tag in rows)]) + "\n"
            for rows in zip(*(tagged(text, spans) for *_, text, spans in own), strict=True)
        )
        for own in by_item(votes)
    ]
    return {"all.tsv": "\t".join(["token", *WORKERS]) + "\n" + "\n".join(blocks)}


def brat(votes):
    files = {"ann/annotation.conf": "[entities]\n"}
    for item, worker, text, spans in votes:
        files[f"{worker}/{item}.txt"] = "\ufeff" + text if text[0] == "\ufeff" else text
        shift, standoff = text[0] == "\ufeff", ""
        for number, span in enumerate(spans, 1):
            pieces = list(re.compile(r"[^\r\n]+").finditer(text, span["start"], span["end"]))
            places = ";".join(f"{piece.start() + shift} {piece.end() + shift}" for piece in pieces)
            standoff += f"T{number}\t{span['label']} {places}\t{' '.join(piece[0] for piece in pieces)}\n"
        files[f"{worker}/{item}.ann"] = standoff
    return files


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(f"project/{name}", content)
    return {"project.zip": packed.getvalue()}


def regions(text, spans, count=lambda text, place: place):
    return [
        {
            "start": count(text, span["start"]),
            "end": count(text, span["end"]),
            "text": span["text"].replace("\n", "\\n"),
            "labels": [span["label"]],
        }
        for span in quoted(text, spans)
    ]


def label_studio(count):
    def task(own):
        notes = [
            {
                "completed_by": worker,
                "result": [
                    {"id": f"r{n}", "from_name": "ner", "to_name": "text", "type": "labels", "value": value}
                    for n, value in enumerate(regions(text, spans, count))
                ],
            }
            for _, worker, text, spans in own
        ]
        return {"id": int(own[0][0]), "data": {"body": own[0][2]}, "annotations": notes}

    return lambda votes: {"export.json": json.dumps(list(map(task, by_item(votes))))}


def label_studio_rows(votes):
    return [
        {
            "text": text,
            "id": item,
            "ner": regions(text, spans) or None,
            "annotator": worker,
            "annotation_id": n,
        }
        for n, (item, worker, text, spans) in enumerate(votes)
    ]


def doccano(row):
    def write(votes):
        return lines(
            {"id": int(item), "text": text, "Comments": []}
            | row(
                [
                    [in_browser(text, start), in_browser(text, end), label]
                    for start, end, label in triples(spans)
                ]
            )
            for item, _, text, spans in votes
        )

    return lambda votes: each_worker(votes, "{}.jsonl", write)


def entities(spans):
    keys = ("start_offset", "end_offset", "label")
    return {
        "entities": [dict(zip(keys, span, strict=True), id=n) for n, span in enumerate(spans)],
        "relations": [],
    }


def table(suffix):
    def write(votes, folder):
        write_table(Sheet(["item", "worker", "text", "spans"], votes), folder / f"votes.{suffix}")

    return write


def as_rows(rows):
    return [
        list(rows[0]),
        *([json.dumps(c) if isinstance(c, list) else c for c in row.values()] for row in rows),
    ]


def plain(votes, key="spans", write=lambda text, spans: spans):
    return [
        {"item": item, "worker": who, "text": text, key: write(text, spans)}
        for item, who, text, spans in votes
    ]


# These keep the text as it is.
EXACT = {
    "objects": lambda votes: {"v.jsonl": lines(plain(votes))},
    "triples": lambda votes: {"v.json": json.dumps(plain(votes, "label", lambda _, spans: triples(spans)))},
    "other keys": lambda votes: {
        "v.jsonl": lines(
            plain(
                votes, "entities", lambda _, s: [{"begin": a, "end": b, "type": c} for a, b, c in triples(s)]
            )
        )
    },
    "a file each": lambda votes: each_worker(
        votes,
        "{}.jsonl",
        lambda own: lines({"id": i, "text": t, "spans": quoted(t, s)} for i, _, t, s in own),
    ),
    "csv": lambda votes: {"v.csv": "\ufeff" + delimited(as_rows(plain(votes)))},
    "tsv": lambda votes: {"v.tsv": delimited(as_rows(plain(votes)), "\t")},
    "python's tuples": lambda votes: {
        "v.csv": delimited(as_rows(plain(votes, "ents", lambda _, s: repr(list(map(tuple, triples(s)))))))
    },
    "a column each": lambda votes: {
        "v.csv": delimited(
            as_rows(
                [{"id": own[0][0], "text": own[0][2]} | {v[1]: v[3] for v in own} for own in by_item(votes)]
            )
        )
    },
    "a row for each span": lambda votes: {
        "v.csv": delimited(
            [
                ["doc_id", "annotator", "start", "end", "tag", "sentence", "text"],
                *(
                    [item, worker, start, end, label, text, text[start:end] if label else ""]
                    for item, worker, text, spans in votes
                    for start, end, label in triples(spans) or [["", "", ""]]
                ),
            ]
        )
    },
    "brat": brat,
    "brat in a zip": lambda votes: zipped(brat(votes)),
    "Label Studio": label_studio(lambda text, place: place),
    "Label Studio in UTF-16": label_studio(in_utf16),
    "Label Studio's JSON-MIN": lambda votes: {"v.json": json.dumps(label_studio_rows(votes))},
    "Label Studio's CSV": lambda votes: {"v.csv": delimited(as_rows(label_studio_rows(votes)))},
    "doccano": doccano(lambda spans: {"label": spans}),
    "doccano's entities": doccano(entities),
    "Prodigy": lambda votes: {
        "v.jsonl": lines(
            {"text": text, "_input_hash": int(item), "_task_hash": int(item), "_view_id": "ner_manual"}
            | {"answer": "accept", "_annotator_id": worker}
            | ({"spans": spans} if spans else {})
            for item, worker, text, spans in votes
        )
    },
    "Argilla": lambda votes: {
        "v.jsonl": lines(
            {
                "id": own[0][0],
                "passage": own[0][2],
                "names.responses": [vote[3] for vote in own],
                "names.responses.users": WORKERS,
                "names.responses.status": ["submitted"] * len(own),
            }
            for own in by_item(votes)
        )
    },
}
WRITTEN = {suffix: table(suffix) for suffix in ("xlsx", "parquet")}
# These keep only its tokens.
TOKENISED = {
    "BIO": conll("BIO"),
    "IOB1 as in CoNLL-2003": conll("IOB1", "{} NNP I-NP {}\r\n", "-DOCSTART- -X- -X- O\r\n\r\n"),
    "BIOES": conll("BIOES", start="# A comment\n"),
    "BILOU": conll("BILOU", "{} {}\n"),
    "a column of tags each": conll_columns,
    "tokens and tags": lambda votes: {
        "v.jsonl": lines(
            {"id": item, "annotator": worker}
            | dict(zip(("tokens", "ner_tags"), zip(*tagged(text, spans), strict=True), strict=True))
            for item, worker, text, spans in votes
        )
    },
}


def saved(folder, files):
    """Write files, by their paths in a new folder, and return the folder."""
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def write_shape(shape, votes, folder):
    if shape in WRITTEN:
        WRITTEN[shape](votes, saved(folder, {}))
        return folder
    return saved(folder, (EXACT | TOKENISED)[shape](votes))
