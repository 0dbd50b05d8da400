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

// A file with data-sends goes to the server as soon as it is chosen, and the page comes back at the part named.
document.addEventListener("change", ({ target }) => {
  if (!target.dataset.sends || !target.files.length) return;
  target.form.action = `#${target.dataset.sends}`;
  target.form.requestSubmit(target.form.querySelector("[name=do]"));
});

// Shows an upload afresh when a control of its reading changes. Only the latest request counts.
const upload = document.getElementById("upload");
let uploadEdits = 0, uploadRequest;
upload?.addEventListener("input", () => { uploadEdits += 1; });
upload?.addEventListener("submit", () => uploadRequest?.abort());
// A reload then asks for the page as the server remembers it, and does not send an older form again.
if (upload) history.replaceState(null, "", location.href);
function sendUpload(action, signal) {
  const body = new URLSearchParams([...new FormData(upload), ["do", action]]);
  body.delete("once");
  return fetch(location.href, { method: "POST", body, signal });
}
upload?.addEventListener("change", async ({ target }) => {
  if (!("rebuilds" in target.dataset)) return sendUpload("remember").catch(() => {});
  uploadRequest?.abort();
  const { signal } = uploadRequest = new AbortController();
  upload.ariaBusy = "true";
  try {
    let page, sent;
    do {
      sent = uploadEdits;
      const reply = await sendUpload("refresh", signal);
      if (reply.status >= 500) throw new Error("no preview in the reply");
      page = new DOMParser().parseFromString(await reply.text(), "text/html");
    } while (sent !== uploadEdits);
    // The files were imported in another tab, or their time is up.
    if (!page.getElementById("upload")) return location.reload();
    const { id, selectionStart, selectionEnd } = document.activeElement;
    const hadDoubt = upload.querySelector("#doubt");
    for (const fold of upload.querySelectorAll("details[open]")) page.getElementById(fold.id)?.setAttribute("open", "");
    upload.replaceChildren(...page.getElementById("upload").childNodes);
    const focus = (!hadDoubt && upload.querySelector("#doubt")) || document.getElementById(id);
    focus?.focus();
    if (focus?.type === "text") focus.setSelectionRange(selectionStart, selectionEnd);
  } catch {} // The button still works, and nothing is stored by a reading that was not shown.
  if (uploadRequest.signal === signal) upload.ariaBusy = null;
});
