"""From a key until it is painted, on a document of 10,000 words with 300 spans, in Chromium."""

import json
import random
import re
import shutil
import statistics
import time

from playwright.sync_api import sync_playwright

from benchmarks.harness import new_home, serving, turnout

WORDS, SPANS, ROUNDS = 10_000, 300, 50
STUDY = """title = "Marking"
[[questions]]
key = "marks"
type = "spans"
prompt = "Correct the spans."
prefill = "given"
"""
KEYS = {
    "move the cursor": "ArrowDown",
    "mark a span": "2",
    "go to the next span": "n",
    "let go": "ArrowRight",
}
PRESS = """(key) => new Promise((done) => {
    const started = performance.now();
    document.querySelector(".markable").dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - started)));
})"""


def document(between_paragraphs: str) -> dict[str, object]:
    """A seeded text of made-up words, with its spans."""
    draw = random.Random(0)
    words = ["".join(draw.choices("etaoinshrdlu", k=draw.randint(2, 9))) for _ in range(WORDS)]
    endings = dict.fromkeys(range(19, WORDS, 20), ". ") | dict.fromkeys(
        range(99, WORDS, 100), between_paragraphs
    )
    text = "".join(word + endings.get(n, " ") for n, word in enumerate(words))
    places = [found.span() for found in re.finditer(r"\w+", text)]
    spans = [
        [places[first][0], places[first + draw.randrange(4)][1], draw.choice("ABC")]
        for first in draw.sample(range(WORDS - 3), SPANS)
    ]
    return {"text": text, "given": spans}


def main() -> None:
    home = new_home()
    (home / "study.toml").write_text(STUDY)
    with serving("--no-workers") as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, between in {"paragraphs": ".\n\n", "one-line": ". "}.items():
            (home / "items.jsonl").write_text(json.dumps(document(between)))
            turnout("import_items", name, home / "items.jsonl")
            page.goto(
                address
                + turnout("create_study", name, "--dataset", name, "--file", home / "study.toml")["path"]
            )
            started = time.perf_counter()
            page.get_by_role("button", name="Start").click()
            page.wait_for_selector(".tag")
            print(f"{name}: the page is there after {time.perf_counter() - started:.2f} s")
            page.evaluate(PRESS, "ArrowRight")
            rounds = [{what: page.evaluate(PRESS, key) for what, key in KEYS.items()} for _ in range(ROUNDS)]
            for what in KEYS:
                print(f"  {what}: median {statistics.median(times[what] for times in rounds):.0f} ms")


if __name__ == "__main__":
    main()
