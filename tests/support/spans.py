"""Studies that mark spans, and a worker's hands in Chromium."""

import json

from tests.support.studies import study_of

TEXT = "Ada Lovelace joined Acme Labs in Paris. She left it."
ENTITIES = {
    "key": "marks",
    "type": "spans",
    "prompt": "Mark the names.",
    "field": "text",
    "options": ["Person", "Firm", "Place"],
}
# The edges of the words on the screen, found as a person would: by the text alone.
EDGES = """(box, [words, number]) => {
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT), places = [];
  let all = "";
  while (walker.nextNode()) {
    for (let at = 0; at < walker.currentNode.length; at++) places.push([walker.currentNode, at]);
    all += walker.currentNode.data;
  }
  let start = -1;
  for (let n = 0; n <= number; n++) start = all.indexOf(words, start + 1);
  const boxOf = (from, length) => {
    const range = document.createRange(), [node, at] = places[from + length - 1];
    range.setStart(...places[from]);
    range.setEnd(node, at + 1);
    return [...range.getClientRects()].at(-1);
  };
  const letters = [...new Intl.Segmenter().segment(words)];
  const ends = () => [letters[0], letters.at(-1)].map(({ index, segment }) => boxOf(start + index, segment.length));
  scrollBy(0, ends()[0].top - innerHeight / 4);
  const isReversed = (letter) => /[\\p{sc=Arabic}\\p{sc=Hebrew}]/u.test(letter.segment);
  return ends().map(({ left, width, top, height }, isLast) =>
    [left + width * (Boolean(isLast) !== isReversed(letters.at(-isLast)) ? 0.8 : 0.2), top + height / 2]);
}"""


def span_study(texts=(TEXT,), brings=None, name="study", design=None, **question):
    rows = [{"text": text} | ({} if brings is None else {"given": json.dumps(brings)}) for text in texts]
    settings = ENTITIES | ({} if brings is None else {"prefill": "given"}) | question
    return study_of(rows, settings, name=name, **{"show": ["text"]} | (design or {}))


def span(words, label, text=TEXT, **more):
    return {"start": text.index(words), "end": text.index(words) + len(words), "label": label, **more}


def drag(page, words, number=0):
    first, last = page.locator(".markable").first.evaluate(EDGES, [words, number])
    page.mouse.move(*first)
    page.mouse.down()
    page.mouse.move(*last, steps=2)
    page.mouse.up()


def point_at(page, words, number=0, by="click"):
    first, _ = page.locator(".markable").first.evaluate(EDGES, [words, number])
    page.touchscreen.tap(*first) if by == "tap" else page.mouse.click(*first)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def tool(page, name):
    return page.locator(".tools").get_by_role("button", name=name)
