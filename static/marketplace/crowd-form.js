// Stands in for the simplest of Amazon's Crowd HTML Elements, by turning them into plain controls.
// As there, all fields come back as one answer, taskAnswers.
addEventListener("DOMContentLoaded", () => {
  const crowdForm = document.querySelector("crowd-form");
  if (!crowdForm) return;
  const make = (tag, properties = {}, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const line = (...children) => make("p", {}, make("label", {}, ...children));
  const control = (old, tag, type) => {
    const made = make(tag, type ? { type } : {});
    for (const { name, value } of old.attributes) made.setAttribute(name, value);
    return made;
  };
  const labelled = (old, ...kind) => line(old.getAttribute("label") ?? "", " ", control(old, ...kind));
  const ticked = (old, type) => line(control(old, "input", type), " ", ...old.childNodes);
  const classifierNames = new Set();

  const PLAIN = {
    "crowd-input": (old) => labelled(old, "input"),
    "crowd-text-area": (old) => labelled(old, "textarea"),
    "crowd-slider": (old) => labelled(old, "input", "range"),
    "crowd-checkbox": (old) => ticked(old, "checkbox"),
    "crowd-radio-button": (old) => ticked(old, "radio"),
    "crowd-button": (old) => {
      const button = control(old, "button", old.getAttribute("form-action") === "submit" ? "submit" : "button");
      button.append(...old.childNodes);
      return button;
    },
    "crowd-classifier": (old) => {
      const name = old.getAttribute("name");
      classifierNames.add(name);
      // The list is written with either kind of quotes, so it is not always JSON.
      const quoted = [...old.getAttribute("categories").matchAll(/(["'])((?:\\.|(?!\1).)*)\1/g)];
      const choices = quoted
        .map((match) => match[2].replace(/\\(.)/g, "$1"))
        .map((value) => line(make("input", { type: "radio", name, value, required: true }), " ", value));
      for (const part of old.children) part.style.display = "block";
      return make("div", {}, make("h2", {}, old.getAttribute("header") ?? ""), ...old.childNodes, ...choices);
    },
  };
  for (const [tag, plain] of Object.entries(PLAIN)) {
    for (const old of crowdForm.querySelectorAll(tag)) old.replaceWith(plain(old));
  }
  // The buttons of one group exclude each other even when their names differ.
  for (const group of crowdForm.querySelectorAll("crowd-radio-group")) {
    group.addEventListener("change", ({ target }) => {
      for (const radio of group.querySelectorAll("[type=radio]")) radio.checked = radio === target;
    });
  }

  const form = make("form", {}, ...crowdForm.childNodes);
  crowdForm.append(form);
  if (!form.querySelector("[type=submit]")) form.append(make("p", {}, make("button", { type: "submit" }, "Submit")));
  const assignmentId = new URLSearchParams(location.search).get("assignmentId");
  form.querySelector("[type=submit]").disabled = assignmentId === "ASSIGNMENT_ID_NOT_AVAILABLE";

  crowdForm.submit = () => form.requestSubmit();
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // Templates fill hidden fields in their own submit handlers, which must run first.
    setTimeout(send);
  });

  function send() {
    const answers = {};
    for (const { name, type, value, checked } of form.querySelectorAll(":is(input, select, textarea)[name]")) {
      if (classifierNames.has(name)) {
        if (checked) answers[name] = { label: value };
      } else if (type === "radio" || type === "checkbox") answers[name] = { ...answers[name], [value]: checked };
      else if (value !== "") answers[name] = type === "range" ? Number(value) : value;
    }
    const hidden = (name, value) => make("input", { type: "hidden", name, value });
    const fields = [hidden("assignmentId", assignmentId), hidden("taskAnswers", JSON.stringify([answers]))];
    const carrier = make("form", { method: "post", action: "/mturk/externalSubmit" }, ...fields);
    document.body.append(carrier);
    carrier.submit();
  }
});
