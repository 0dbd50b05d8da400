// Number keys choose for the question in focus and move on to the next, and Enter goes on from there.
// The focus rests on a question and not on a choice, which Space and the arrow keys would pick instead of scrolling.
(() => {
  document.documentElement.classList.add("has-keys");
  const questions = () => [...document.querySelectorAll(".question")].filter((each) => each.offsetParent);
  let byPointer = false;

  // False if there is no later question. An optional text is passed over, or it would take the next key.
  function moveOn(question) {
    const later = questions().slice(questions().indexOf(question) + 1);
    const next = later.find((each) => !each.matches(":not([data-required]):has(textarea)"));
    (next?.querySelector("textarea, [type=number], .search") || next || question).focus({ preventScroll: true });
    next?.scrollIntoView({ block: "nearest" });
    return Boolean(next);
  }

  // In the order of their keys. Those of two sides go row by row, so that 1 and 2 are the two texts.
  function choicesOf(question) {
    const row = (choice) => (choice.matches(".side > *") ? [...choice.parentNode.children].indexOf(choice) : 99);
    return [...question.querySelectorAll(".choice:not([hidden])")].sort((a, b) => row(a) - row(b));
  }
  const pointsOf = (question) => [...question.querySelectorAll(".points input")];
  // A point such as 10 or -2 takes several keys, so its scale waits for Enter.
  const hasLongPoints = (question) => pointsOf(question).some(({ value }) => value.length > 1);

  let typed = "";
  function pointFor(question, key) {
    const points = pointsOf(question);
    typed = points.some(({ value }) => value.startsWith(typed + key)) ? typed + key : key;
    return points.find(({ value }) => value === typed);
  }

  document.addEventListener("focusin", ({ target }) => {
    const question = target.closest(".question");
    typed = "";
    if (question) choicesOf(question).slice(0, 9).forEach((choice, at) => { choice.dataset.key = at + 1; });
  });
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
      const isOpenEnded = own && (target !== own || hasLongPoints(own) || !own.querySelector("[type=radio]:required, [type=radio]:checked"));
      if (!(isOpenEnded && moveOn(own))) submit();
    }
    const typing = target.matches?.("textarea, select, input:not([type=radio], [type=checkbox])");
    if (typing || !/^[-.\d]$/.test(key) || event.repeat) return;
    const question = own || questions().find((each) => !each.querySelector(":checked")) || questions()[0];
    if (!own) question.focus({ preventScroll: true });
    // On a scale, keys choose the point with that number, which need not be its place.
    const choice = pointsOf(question).length ? pointFor(question, key) : choicesOf(question)[key - 1]?.querySelector("input");
    if (!choice) return question.querySelector("textarea, [type=number]")?.focus();
    event.preventDefault();
    choice.click();
    if (hasLongPoints(question)) return;
    typed = "";
    if (choice.type === "radio") moveOn(question);
  });
})();
