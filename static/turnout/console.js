// Keeps each element with data-refresh (in milliseconds) up to date, until a reply no longer asks for it.
async function keepFresh(element) {
  while (element.dataset.refresh) {
    await new Promise((resume) => setTimeout(resume, element.dataset.refresh));
    if (document.hidden) continue;
    try {
      const reply = await fetch(location.href);
      if (reply.redirected) return location.replace(reply.url);
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      const fresh = page.getElementById(element.id);
      // A part that is in use is left alone until the next round.
      if (fresh && !fresh.isEqualNode(element) && !element.querySelector(":focus-visible")) {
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

// Copies a link. Where the clipboard is denied, it is selected instead.
document.addEventListener("click", async ({ target }) => {
  if (!target.dataset.copy) return;
  const source = document.getElementById(target.dataset.copy);
  getSelection().selectAllChildren(source);
  await navigator.clipboard?.writeText(source.textContent).then(() => { target.textContent = "Copied"; }, () => {});
});

// Asks before what cannot be undone. A double click sends a form once, so that the first reply is the one shown.
let sentAt = -Infinity;
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (event.timeStamp - sentAt < 1000 || (question && !confirm(question))) event.preventDefault();
  else sentAt = event.timeStamp;
});
