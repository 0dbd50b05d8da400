"""Writes one set of votes, {(item, worker): label}, in each of the shapes in which people keep them."""

import csv
import json
import zipfile

import openpyxl
import pandas as pd

SHAPES = {}


def shape(write):
    SHAPES[write.__name__] = write
    return write


def items_in(votes):
    return list(dict.fromkeys(item for item, _ in votes))


def workers_in(votes):
    return sorted({worker for _, worker in votes})


def text_of(item):
    return f"Is parcel {item} late again, Łukasz, czy jeszcze będzie?"


def long_rows(votes):
    return [
        ["item", "annotator", "label"],
        *([item, worker, label] for (item, worker), label in votes.items()),
    ]


def wide_rows(votes, gap=""):
    workers = workers_in(votes)
    rows = [[item, text_of(item), *(votes.get((item, w), gap) for w in workers)] for item in items_in(votes)]
    return [["id", "text", *workers], *rows]


def own_rows(votes, worker):
    return [
        ["id", "text", "label"],
        *([i, text_of(i), label] for (i, w), label in votes.items() if w == worker),
    ]


def save_csv(path, rows, separator=",", encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return path


def save_book(path, sheets, merged=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(path)
    return path


def save_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@shape
def long_table(folder, votes):
    return save_csv(folder / "votes.csv", long_rows(votes))


@shape
def parquet(folder, votes):
    import polars as pl

    header, *rows = long_rows(votes)
    pl.DataFrame(rows, schema=header, orient="row").write_parquet(folder / "votes.parquet")
    return folder / "votes.parquet"


@shape
def wide_in_a_code_page(folder, votes):
    return save_csv(folder / "votes.csv", wide_rows(votes), ";", "cp1250")


@shape
def wide_from_pandas(folder, votes):
    pd.Series(votes).unstack().to_csv(folder / "votes.csv", na_rep="NaN")
    return folder / "votes.csv"


@shape
def wide_with_title_ruling_and_totals(folder, votes):
    header, *rows = wide_rows(votes)
    counts = [sum(bool(row[place]) for row in rows) for place in range(2, len(header))]
    title = ["Parcels", *[""] * (len(header) - 1), "Exported 2024-03-01"]
    body = [[*row, next(filter(None, row[2:]))] for row in rows]
    return save_csv(folder / "votes.csv", [title, [*header, "Resolved"], *body, [], ["Total", "", *counts]])


@shape
def wide_under_a_group_heading(folder, votes):
    header, *rows = wide_rows(votes)
    above = ["id", "text", "Annotators", *[""] * (len(header) - 3)]
    notes = [["Ask Ann before you change a label"]]
    return save_book(folder / "votes.xlsx", {"Notes": notes, "Votes": [above, ["", "", *header[2:]], *rows]})


@shape
def long_with_merged_items(folder, votes):
    rows = long_rows(votes)
    spans = [[n for n, row in enumerate(rows, 1) if row[0] == item] for item in items_in(votes)]
    return save_book(folder / "votes.xlsx", {"Votes": rows}, [f"A{span[0]}:A{span[-1]}" for span in spans])


@shape
def workers_in_rows(folder, votes):
    items = items_in(votes)
    rows = [[w, *(votes.get((item, w), "") for item in items)] for w in workers_in(votes)]
    return save_csv(folder / "votes.csv", [["", *items], *rows])


@shape
def a_form_with_timestamps(folder, votes):
    items = items_in(votes)
    rows = [
        [f"3/1/2024 10:0{n}:00", f"{w}@example.org", *(votes.get((item, w), "") for item in items)]
        for n, w in enumerate(workers_in(votes))
    ]
    return save_csv(folder / "votes.csv", [["Timestamp", "Email Address", *map(text_of, items)], *rows])


@shape
def a_file_each_in_a_zip(folder, votes):
    with zipfile.ZipFile(folder / "votes.zip", "w") as archive:
        for worker in workers_in(votes):
            archive.write(
                save_csv(folder / "loose" / f"{worker}.csv", own_rows(votes, worker)), f"{worker}.csv"
            )
    return folder / "votes.zip"


@shape
def a_folder_each(folder, votes):
    for worker in workers_in(votes):
        save_csv(folder / worker / "labels.tsv", own_rows(votes, worker), "\t")
    return folder


@shape
def a_sheet_each_and_a_final_one(folder, votes):
    sheets = {worker: own_rows(votes, worker) for worker in workers_in(votes)}
    return save_book(folder / "votes.xlsx", sheets | {"Final": own_rows(votes, workers_in(votes)[0])})


@shape
def by_rater(folder, votes):
    labels = {w: {item: label for (item, own), label in votes.items() if own == w} for w in workers_in(votes)}
    return save_lines(folder / "votes.json", [labels])


@shape
def lists_of_votes(folder, votes):
    def given(item):
        return [{"annotator_id": w, "label": label} for (own, w), label in votes.items() if own == item]

    return save_lines(
        folder / "votes.jsonl", ({"id": item, "annotators": given(item)} for item in items_in(votes))
    )


@shape
def label_studio_installs(folder, votes):
    for day, worker in enumerate(workers_in(votes), 1):
        tasks = []
        for number, (_, text, label) in enumerate(own_rows(votes, worker)[:0:-1], day):
            result = [{"from_name": "tone", "type": "choices", "value": {"choices": [label]}}]
            note = {"completed_by": 1, "created_at": f"2024-03-0{day}T10:00:{number}Z", "result": result}
            tasks.append({"id": number, "data": {"text": text}, "annotations": [note]})
        save_lines(folder / f"{worker}.json", [tasks])
    return folder


@shape
def doccano(folder, votes):
    for worker in workers_in(votes):
        records = [
            {
                "id": n,
                "text": text_of(i),
                "label": [votes[i, worker]] if (i, worker) in votes else [],
                "Comments": [],
            }
            for n, i in enumerate(items_in(votes))
        ]
        save_lines(folder / f"{worker}.jsonl", records)
    return folder


@shape
def prodigy(folder, votes):
    def record(item, worker, label):
        hashes = dict.fromkeys(["_input_hash", "_task_hash"], items_in(votes).index(item))
        answer = {"_view_id": "choice", "accept": [label], "answer": "accept", "_annotator_id": worker}
        return {"text": text_of(item), **hashes, **answer}

    return save_lines(folder / "votes.jsonl", (record(*key, label) for key, label in votes.items()))


@shape
def argilla(folder, votes):
    def record(item):
        own = {worker: label for (each, worker), label in votes.items() if each == item}
        lists = {"": list(own.values()), ".users": list(own), ".status": ["submitted"] * len(own)}
        return {"id": item, "text": text_of(item)} | {
            f"tone.responses{end}": each for end, each in lists.items()
        }

    return save_lines(folder / "votes.jsonl", map(record, items_in(votes)))


@shape
def potato(folder, votes):
    labels = sorted(set(votes.values()))
    header = ["user", "instance_id", "displayed_text", *(f"tone:::{label}" for label in labels)]
    rows = [
        [worker, item, text_of(item), *("true" if each == label else "" for each in labels)]
        for (item, worker), label in votes.items()
    ]
    return save_csv(folder / "annotated_instances.tsv", [header, *rows], "\t")


@shape
def qualtrics(folder, votes):
    items = items_in(votes)
    names = ["StartDate", "Finished", "ResponseId", *(f"Q{n}" for n in range(1, len(items) + 1))]
    texts = ["Start Date", "Finished", "Response ID", *map(text_of, items)]
    ids = ["startDate", "finished", "_recordId", *(f"QID{n}" for n in range(1, len(items) + 1))]
    rows = [
        ["2024-03-01 10:00:00", "True", f"R_{w}", *(votes.get((item, w), "") for item in items)]
        for w in workers_in(votes)
    ]
    return save_csv(
        folder / "survey.csv", [names, texts, [json.dumps({"ImportId": id_}) for id_ in ids], *rows]
    )


@shape
def mturk(folder, votes):
    rows = [[f"H{item}", worker, "Approved", text_of(item), label] for (item, worker), label in votes.items()]
    header = ["HITId", "WorkerId", "AssignmentStatus", "Input.text", "Answer.tone"]
    return save_csv(folder / "batch.csv", [header, *rows])
