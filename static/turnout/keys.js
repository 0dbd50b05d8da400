// Number keys choose for the question in focus and move on to the next, and Enter goes on from there.
// The focus rests on a question and not on a choice, which Space and the arrow keys would pick instead of scrolling.
(() => {
  document.documentElement.classList.add("has-keys");
  const questions = () => [...document.querySelectorAll(".question")].filter((each) => each.offsetParent);
  let byPointer = false;

  // False if there is no later question.
  function moveOn(question) {
    const next = questions()[questions().indexOf(question) + 1];
    (next?.querySelector("textarea, [type=number], .search") || next || question).focus({ preventScroll: true });
    next?.scrollIntoView({ block: "nearest" });
    return Boolean(next);
  }

  document.addEventListener("pointerdown", () => { byPointer = true; });
  document.addEventListener("click", ({ target }) => {
    if (byPointer && target.matches(".choice input")) target.closest(".question").focus({ preventScroll: true });
  });

  // The browser's own check of a form would put the focus on a choice, and speak the browser's language.
  document.addEventListener("invalid", (event) => {
    const { target } = event;
    const question = target.closest(".question");
    if (!question) return;
    event.preventDefault();
    if (target !== target.form.querySelector(":is(input, select, textarea):invalid")) return;
    document.querySelectorAll(".unanswered").forEach((old) => old.remove());
    const notice = Object.assign(document.createElement("p"), { className: "notice warn unanswered", role: "alert" });
    notice.textContent = target.validity.valueMissing ? question.dataset.unanswered : target.validationMessage;
    question.closest("details")?.setAttribute("open", "");
    question.querySelector("fieldset").after(notice);
    (target.matches(".choice input") ? question : target).focus({ preventScroll: true });
    notice.scrollIntoView({ block: "center" });
  }, true);
  document.addEventListener("input", ({ target }) => target.closest(".question")?.querySelector(".unanswered")?.remove());

  document.addEventListener("keydown", (event) => {
    byPointer = false;
    const { target, key } = event;
    const own = target.closest?.(".question");
    const submit = () => event.repeat || document.querySelector(".actions .primary")?.click();
    if (!questions().length || event.defaultPrevented || event.altKey || event.isComposing) return;
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) return submit();
    if (event.ctrlKey || event.metaKey) return;
    if (key === "Enter" && !target.matches?.("a, button, summary, textarea, select, [type=radio]")) {
      event.preventDefault();
      // Where a key does not end an answer, Enter does.
      const isOpenEnded = own && (target !== own || !own.querySelector("[type=radio]:required, [type=radio]:checked"));
      if (!(isOpenEnded && moveOn(own))) submit();
    }
    const typing = target.matches?.("textarea, select, input:not([type=radio], [type=checkbox])");
    if (typing || !/^\d$/.test(key) || event.repeat) return;
    const question = own || questions().find((each) => !each.querySelector(":checked")) || questions()[0];
    // On a scale, a key chooses the point with that number, which need not be its place.
    const choices = [...question.querySelectorAll(".choice:not([hidden]) input")];
    const choice = question.querySelector(".points") ? choices.find(({ value }) => value === key) : choices[key - 1];
    if (!choice) return question.querySelector("textarea, [type=number]")?.focus();
    event.preventDefault();
    choice.click();
    if (choice.type === "radio") moveOn(question);
    else question.focus({ preventScroll: true });
  });
})();
