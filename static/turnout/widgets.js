// What a plain form cannot do: conditions, searching, limits on ticks, sliders, noting pastes, and dragging.
// Each works on the form's own fields, so the server reads the same form with or without it.
(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const changed = (field) => field.dispatchEvent(Object.assign(new Event("input", { bubbles: true }), { isOurs: true }));

  // Brings the page in line with its fields. Questions come in order, so a condition meets settled ones.
  function refresh() {
    for (const question of all(".question")) {
      if (question.dataset.when) applyCondition(question);
      for (const field of all("[type=radio], [type=number], select, textarea", question)) {
        field.required = "required" in question.dataset;
      }
      all(".choices[data-least]", question).forEach((box) => checkTicks(question, box));
      all("textarea", question).forEach((text) => checkText(question, text));
      all(".slider", question).forEach((slider) => placeSlider(question, slider));
      all(".ranking", question).forEach((list) => checkRanking(question, list));
    }
  }

  function applyCondition(question) {
    const applies = Object.entries(JSON.parse(question.dataset.when)).every(([name, values]) =>
      all(`.question[data-name="${name}"]:not([hidden]) input:checked`).some(({ value }) => values.includes(value)));
    if (!question.closest("form")) return void (question.hidden = !applies && !question.querySelector(".notice"));
    if (question.hidden === applies) question.querySelector("fieldset").disabled = !applies;
    question.hidden = !applies;
    all(`[data-heads="${question.dataset.name}"]`).forEach((heading) => { heading.hidden = !applies; });
  }

  function checkTicks(question, box) {
    const count = all(":not(.none) > :checked", box).length;
    const { least, most } = box.dataset;
    let problem = count && (count < least || (most && count > most)) ? question.querySelector(".rule").textContent : "";
    if (!box.querySelector(":checked") && "required" in question.dataset) problem = question.dataset.unanswered;
    box.querySelector("input").setCustomValidity(problem);
  }

  function checkText(question, text) {
    const counts = text.nextElementSibling;
    if (counts.value === "-") counts.value = `0,0,${[...text.defaultValue].length}`;
    const length = [...text.value.trim()].length;
    const { least, most } = text.dataset;
    const limits = question.querySelector(".limits").textContent;
    const fits = !length || (length >= least && length <= most);
    const isBlank = !length && "required" in question.dataset;
    text.setCustomValidity(isBlank ? question.dataset.unanswered : fits ? "" : limits || `${length} > ${most}`);
    question.querySelector(".count").textContent = length && (limits || !fits) ? length : "";
  }

  function placeSlider(question, slider) {
    const { value } = question.querySelector("[type=number]");
    slider.classList.toggle("unset", value === "");
    if (value !== "") slider.firstElementChild.value = value;
  }

  function checkRanking(question, list) {
    const selects = all("select", list);
    const places = new Set(selects.map(({ value }) => value));
    const isWhole = places.size === selects.length && !places.has("");
    const isBlank = places.size === 1 && places.has("");
    selects[0].setCustomValidity(isWhole || isBlank ? "" : question.querySelector(".rule").dataset.repeated);
    selects.slice(1).forEach((select) => select.setCustomValidity(""));
    question.querySelector(".keep").hidden = isWhole;
    if (isWhole && selects.some(({ value }, at) => value != at + 1)) {
      list.append(...selects.sort((a, b) => a.value - b.value).map((select) => select.parentNode));
    }
  }

  // Moves the other rows and not this one, which would lose the focus and the pointer.
  function rank(row, place) {
    const others = [...row.parentNode.children].filter((other) => other !== row);
    const at = Math.max(place, 0);
    row.before(...others.slice(0, at));
    row.after(...others.slice(at));
    all("select", row.parentNode).forEach((select, number) => { select.value = number + 1; });
    changed(row.querySelector("select"));
  }
  const placeOf = (row) => [...row.parentNode.children].indexOf(row);

  function note(text, event) {
    const counts = text.nextElementSibling.value.split(",").map(Number);
    const grown = Math.max([...text.value].length - (text.lengthBefore ?? 0), 0);
    const added = event.inputType === "insertText" ? [...(event.data || " ")].length : grown;
    // A keyboard or a dictation gives a few words at a time. A script gives the whole text at once.
    const isPasted = /Paste|Drop|Yank/.test(event.inputType) || added > 200;
    if (event.isTrusted) counts[isPasted ? 1 : 0] += isPasted ? Math.max(added, [...(event.data || "")].length) : added;
    text.nextElementSibling.value = counts.join(",");
  }

  function useSlider(range) {
    const field = range.closest(".amount").querySelector("[type=number]");
    field.value = range.value;
    changed(field);
  }

  document.addEventListener("beforeinput", ({ target }) => { target.lengthBefore = [...(target.value || "")].length; });
  // In the capturing phase, so that the form is up to date before anyone keeps a draft of it.
  document.addEventListener("input", (event) => {
    const { target } = event;
    const question = target.closest(".question");
    if (!question) return;
    if (target.matches(".search")) {
      const sought = target.value.trim().toLowerCase();
      for (const choice of all(".choice", question)) {
        choice.hidden = !choice.textContent.toLowerCase().includes(sought) && !choice.querySelector(":checked");
      }
    }
    if (target.matches("[type=checkbox]:checked")) {
      all(target.matches(".none > *") ? ":not(.none) > :checked" : ".none > :checked", question)
        .forEach((other) => { other.checked = false; });
    }
    if (target.matches("textarea")) note(target, event);
    if (target.matches("[type=range]")) useSlider(target);
    if (target.matches("select") && !target.value) all("select", question).forEach((select) => { select.value = ""; });
    else if (target.matches("select") && !event.isOurs) rank(target.parentNode, target.value - 1);
    refresh();
  }, true);

  // A radio of a question that may be left blank is cleared by choosing it again.
  let chosen = [];
  for (const type of ["pointerdown", "keydown"]) {
    document.addEventListener(type, () => { chosen = all(".question:not([data-required]) [type=radio]:checked"); }, true);
  }
  document.addEventListener("click", ({ target }) => {
    if (chosen.includes(target)) {
      target.checked = false;
      changed(target);
    }
    if (target.matches(".unset [type=range]")) useSlider(target);
    if (!target.dataset.move) return;
    const question = target.closest(".question");
    const row = target.closest(".ranked") || question.querySelector(".ranked");
    rank(row, placeOf(row) + Number(target.dataset.move));
    if (target.hidden) question.focus({ preventScroll: true });
  });

  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (key !== "Enter" || !target.matches?.(".search") || !target.value || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const question = target.closest(".question");
    const sought = target.value.trim().toLowerCase();
    const nameOf = (input) => input.nextElementSibling.firstChild.textContent.trim().toLowerCase();
    const found = all(".choice:not([hidden]) input", question).filter((input) => input.parentNode.textContent.toLowerCase().includes(sought));
    // "Sudan" is not "South Sudan". Where the words leave a choice, the worker makes it.
    const first = found.find((input) => nameOf(input) === sought) || (found.length === 1 && found[0]);
    if (!first) return;
    if (!first.checked) first.click();
    target.value = "";
    changed(target);
    first.scrollIntoView({ block: "nearest" });
  }, true);

  // A mouse drags a row from anywhere, and a finger from its grip, so that the page still scrolls.
  document.addEventListener("pointerdown", (down) => {
    const row = down.target.closest("fieldset:enabled .ranked");
    const isHandle = down.pointerType === "mouse" ? !down.target.closest("select, button") : down.target.closest(".grip");
    if (!row || !isHandle || down.button) return;
    down.preventDefault();
    const ended = new AbortController();
    const listen = (type, listener) => document.addEventListener(type, listener, { signal: ended.signal });
    row.classList.add("dragged");
    listen("pointermove", ({ clientY }) => {
      const middles = [...row.parentNode.children].filter((other) => other !== row)
        .map((other) => other.getBoundingClientRect()).map(({ top, height }) => top + height / 2);
      const place = middles.filter((middle) => middle < clientY).length;
      if (place !== placeOf(row)) rank(row, place);
    });
    for (const type of ["pointerup", "pointercancel"]) {
      listen(type, () => { row.classList.remove("dragged"); ended.abort(); });
    }
  });

  document.addEventListener("turnout:page", refresh);
  refresh();
})();
