// Keeps each element with data-refresh (in milliseconds) up to date, until a reply no longer asks for it.
async function keepFresh(element) {
  while (element.dataset.refresh) {
    await new Promise((resume) => setTimeout(resume, element.dataset.refresh));
    if (document.hidden) continue;
    try {
      const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
      const fresh = page.getElementById(element.id);
      if (fresh && !fresh.isEqualNode(element)) {
        element.replaceWith(fresh);
        element = fresh;
      }
    } catch {} // The server is restarting; try again.
  }
}
document.querySelectorAll("[data-refresh]").forEach(keepFresh);

// A checkbox with data-all ticks every checkbox of that name.
document.addEventListener("change", ({ target }) => {
  if (!target.dataset.all) return;
  for (const box of target.form.querySelectorAll(`[name=${target.dataset.all}]`)) box.checked = target.checked;
});
