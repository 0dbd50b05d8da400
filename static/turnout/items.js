// Offers a question's options while a filter on its answers is being typed.
document.addEventListener("focusin", ({ target }) => {
  if (target.name !== "is") return;
  const [about, key] = target.form.elements.by.value.split(".");
  target.setAttribute("list", about === "field" ? "" : `options-${key}`);
});
