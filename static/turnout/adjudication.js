// The adjudicator's keys. An element with data-press is pressed by that letter, and a capital is the letter with Shift.
(() => {
  const form = document.getElementById("ruling");
  const question = form?.querySelector(".question");
  const rest = () => (question?.querySelector(".markable") || question)?.focus({ preventScroll: true });
  // A key that comes while the next page loads was meant for that page, and must not rule on this one again.
  let isLeaving = false;
  addEventListener("beforeunload", () => { isLeaving = true; setTimeout(() => { isLeaving = false; }, 3000); });
  addEventListener("pageshow", () => { isLeaving = false; });

  // Before the widgets, which would take a letter for a label even where nothing is selected.
  addEventListener("keydown", (event) => {
    const { target, key, code, shiftKey } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (isLeaving) return event.stopPropagation(), event.preventDefault();
    if (target.matches?.("textarea, select, input:not([type=radio], [type=checkbox])")) return void (key === "Escape" && rest());
    if (key.length !== 1 || event.repeat || document.querySelector(".marker .cancel:not([hidden]), dialog[open]")) return;
    // A keyboard without Latin letters goes by where they would be.
    const letter = /^[a-z]$/i.test(key) ? key.toLowerCase() : code.match(/^Key(.)$/)?.[1].toLowerCase();
    const control = letter && document.querySelector(`[data-press="${shiftKey ? letter.toUpperCase() : letter}"]`);
    if (!control) return;
    event.stopPropagation();
    event.preventDefault();
    control.matches("input") ? control.focus() : control.click();
  }, true);

  // Where one key is a whole answer, it rules. keys.js has chosen by now, and says so by preventing the default.
  addEventListener("keydown", ({ key, defaultPrevented }) => {
    const hasLongPoints = [...document.querySelectorAll(".points input")].some(({ value }) => value.length > 1);
    const isWhole = form?.matches("[data-one-key]") && !hasLongPoints && question?.querySelector(":checked");
    if (isWhole && defaultPrevented && /^\d$/.test(key)) form.querySelector(".actions .primary")?.click();
  });

  // Takes a span from another's answer, in place of those that it overlaps and that answer lacks.
  function take(tools, { start, end, label, follow_up = "" }, theirs) {
    const isTheirs = (span) => theirs.some((each) => ["start", "end", "label"].every((part) => each[part] === span[part]));
    const touched = tools.answer.touching(start, end);
    const here = touched.filter((span) => span.start === start && span.end === end);
    // One in the same place is relabelled, so that it keeps its links.
    const same = here.find((span) => span.label === label) || here.find((span) => !isTheirs(span));
    tools.text.box.focus({ preventScroll: true });
    if (tools.isFixed && !same) return;
    if (!tools.isFixed) touched.forEach((span) => span === same || isTheirs(span) || tools.answer.remove(span));
    const span = Object.assign(same || tools.answer.add(start, end, label), { label, follow_up });
    tools.commit({}, tools.inWords(span));
  }

  const spanOf = (bar) => JSON.parse(bar.dataset.span);
  for (const bar of document.querySelectorAll("[data-span]")) {
    bar.style.setProperty("--hue", bar.dataset.hue);
    bar.addEventListener("click", () => {
      const theirs = [...document.querySelectorAll(`[data-letter=${bar.dataset.letter}]`)].map(spanOf);
      question?.dispatchEvent(new CustomEvent("turnout:tools", { bubbles: true, detail: (tools) => take(tools, spanOf(bar), theirs) }));
    });
  }

  rest();
  // The study's heading gives way to an item that needs the room, but a message does not.
  const isCut = form?.querySelector(".reason").getBoundingClientRect().bottom > innerHeight - 64;
  if (isCut && !document.querySelector("main > .notice")) document.querySelector(".queue-head").scrollIntoView();
})();
