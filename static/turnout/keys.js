// Number keys choose for the item in focus and move on to the next, and Enter goes on from there.
// The focus rests on an item and not on a choice, which Space and the arrow keys would pick instead of scrolling.
(() => {
  document.documentElement.classList.add("has-keys");
  const items = () => [...document.querySelectorAll(".item")];
  let byPointer = false;

  document.addEventListener("pointerdown", () => { byPointer = true; });
  document.addEventListener("click", ({ target }) => {
    if (byPointer && target.matches(".choice input")) target.closest(".item").focus({ preventScroll: true });
  });

  // The browser's own check of a form would put the focus on a choice.
  document.addEventListener("invalid", (event) => {
    const item = event.target.closest(".item");
    if (!item) return;
    event.preventDefault();
    if (event.target !== event.target.form.querySelector("input:invalid")) return;
    document.querySelector(".unanswered")?.remove();
    const notice = Object.assign(document.createElement("p"), { className: "notice warn unanswered", role: "alert" });
    notice.textContent = "This one needs an answer.";
    item.querySelector("fieldset").after(notice);
    item.focus({ preventScroll: true });
    notice.scrollIntoView({ block: "center" });
  }, true);
  document.addEventListener("change", ({ target }) => target.closest(".item")?.querySelector(".unanswered")?.remove());

  document.addEventListener("keydown", (event) => {
    byPointer = false;
    const { target, key } = event;
    const typing = target.matches?.("textarea, select, input:not([type=radio], [type=checkbox])");
    if (!items().length || typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Enter" && !target.matches?.("a, button, summary, input")) {
      event.preventDefault();
      if (!event.repeat) document.querySelector(".actions .primary").click();
    }
    if (!/^\d$/.test(key) || event.repeat) return;
    const item = target.closest?.(".item") || items().find((each) => !each.querySelector(".choice :checked")) || items()[0];
    // On a scale, a key chooses the point with that number, which need not be its place.
    const choices = [...item.querySelectorAll(".choice input")];
    const choice = item.matches(".scale") ? choices.find(({ value }) => value === key) : choices[key - 1];
    if (!choice) return;
    event.preventDefault();
    choice.click();
    const next = items()[items().indexOf(item) + 1] || item;
    next.focus({ preventScroll: true });
    next.scrollIntoView({ block: "nearest" });
  });
})();
