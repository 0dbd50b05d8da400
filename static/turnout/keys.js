// Number keys choose for the item in focus, and move on to the next.
document.documentElement.classList.add("has-keys");
document.addEventListener("keydown", (event) => {
  const item = event.target.closest?.(".item");
  const typing = event.target.matches?.("textarea, select, input:not([type=radio], [type=checkbox])");
  if (!item || typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  // On a scale, a key chooses the point with that number, which need not be its place.
  const choices = [...item.querySelectorAll(".choice input")];
  const choice = /^\d$/.test(event.key) &&
    (item.matches(".scale") ? choices.find(({ value }) => value === event.key) : choices[event.key - 1]);
  if (!choice) return;
  event.preventDefault();
  choice.click();
  const items = [...document.querySelectorAll(".item")];
  const next = items[items.indexOf(item) + 1];
  (next ? next.querySelector(".choice :checked") || next.querySelector(".choice input") : choice).focus();
  next?.scrollIntoView({ block: "nearest" });
});
