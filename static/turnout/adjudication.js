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

  for (const bar of document.querySelectorAll("[data-span]")) {
    bar.style.setProperty("--hue", bar.dataset.hue);
    bar.addEventListener("click", () => question?.dispatchEvent(new CustomEvent("turnout:span", { bubbles: true, detail: JSON.parse(bar.dataset.span) })));
  }
  rest();
})();
