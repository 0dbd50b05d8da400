// Sends a page without a reload, and keeps its answers until the server has acknowledged them.
// The server stores a repeat once, so sending again is always safe.
(() => {
  // A private address is signed anew on each arrival. What comes before its first dot stays the same.
  const ownerOf = (path) => `${path.split(".")[0]}.`;
  const OWNER = ownerOf(location.pathname);
  // A double tap must not land on the Skip button of the page that follows.
  const SKIP_REST_MS = 600;
  const form = () => document.getElementById("task");
  // What a form is for: a page, a change to one that was sent, or a survey.
  const pageOf = (fields) => ["assignment", "edits", "survey"].filter((name) => fields.has(name)).map((name) => fields.get(name)).join("-");
  const keyOf = (kind, fields) => `${kind}:${OWNER}${pageOf(fields)}`;
  const fieldsOf = (submitter) => new URLSearchParams(new FormData(form(), submitter));
  let sending = null;

  // Storage throws in a frame that is denied it. The answers then last as long as the tab.
  function recall(prefix) {
    try { return Object.entries(localStorage).filter(([key]) => key.startsWith(prefix)); } catch { return []; }
  }
  function remember(key, value) {
    if (location.pathname.endsWith("/preview/")) return;
    try { value ? localStorage.setItem(key, value) : localStorage.removeItem(key); } catch {}
  }
  // What this worker has kept of one kind, as [key, fields], perhaps for one page alone.
  function kept(kind, page) {
    return recall(`${kind}:${OWNER}`)
      .map(([key, text]) => [key, new URLSearchParams(text)])
      .filter(([, fields]) => !page || pageOf(fields) === page);
  }

  function say(text) {
    const status = document.querySelector(".status");
    if (status && text) status.textContent = text;
  }

  function begin() {
    for (const [, draft] of form() ? kept("draft", pageOf(fieldsOf())) : []) {
      for (const field of form().elements) {
        if (!/^[qs]\d/.test(field.name)) continue;
        const value = draft.get(field.name);
        if (field.type === "radio" || field.type === "checkbox") field.checked = value === field.value;
        else if (value !== null) field.value = value;
        if (value) field.closest("details")?.setAttribute("open", "");
      }
    }
    document.dispatchEvent(new Event("turnout:page"));
    const open = document.querySelector(".question:has(.unanswered)") || document.querySelector("form .question:not([hidden], :has(input[name]:checked))") || form()?.querySelector(".question");
    (open || document.querySelector("h1[tabindex]"))?.focus({ preventScroll: true });
  }

  function pause(seconds) {
    return new Promise((resume) => {
      setTimeout(resume, seconds * 1000);
      addEventListener("online", resume, { once: true });
    });
  }

  // The main part of Turnout's own reply. A proxy's error page, or a network's login page, is no reply.
  async function deliver(fields) {
    for (let wait = 0.5; ; wait = Math.min(wait * 2, 10)) {
      const body = new URLSearchParams(fields);
      try {
        const reply = await fetch(location.pathname, { method: "POST", body, signal: AbortSignal.timeout(20000) });
        const main = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("main[data-turnout]");
        if (main && reply.status < 500) {
          // A comment that was typed meanwhile goes too.
          if (`${body}` === `${fields}`) return main;
          continue;
        }
      } catch {}
      say(form()?.dataset.unsent);
      await pause(wait);
    }
  }

  // Another round's questions may need other scripts and styles. The repeat brings those, with the same reply.
  function sendWithReload(fields) {
    for (const [draft] of kept("draft", pageOf(fields))) remember(draft, null);
    const again = Object.assign(document.createElement("form"), { method: "post", action: location.pathname });
    for (const [name, value] of fields) again.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    document.body.appendChild(again).submit();
  }

  async function send(fields, key = keyOf("unsent", fields)) {
    sending = { fields, key };
    remember(key, `${fields}`);
    // The choices on the screen must stay those that are being sent.
    document.querySelectorAll("#task fieldset").forEach((fieldset) => { fieldset.disabled = true; });
    const next = await deliver(fields);
    remember(key, null);
    sending = null;
    if (next.dataset.round !== document.querySelector("main").dataset.round) return sendWithReload(fields);
    document.querySelector("main").replaceWith(next);
    if (!form() || pageOf(fieldsOf()) !== pageOf(fields)) {
      for (const [draft] of kept("draft", pageOf(fields))) remember(draft, null);
      if (location.search) history.replaceState(null, "", location.pathname);
    }
    for (const button of fields.has("skip") ? next.querySelectorAll("[name=skip]") : []) {
      button.disabled = true;
      setTimeout(() => { button.disabled = false; }, SKIP_REST_MS);
    }
    scrollTo(0, 0);
    begin();
  }

  document.addEventListener("input", ({ target }) => {
    if (!form() || target.form !== form()) return;
    // A change to a page that was sent keeps no draft, which would later pass for the stored answers.
    if (!sending) return fieldsOf().has("edits") || remember(keyOf("draft", fieldsOf()), `${fieldsOf()}`);
    if (pageOf(sending.fields) !== pageOf(fieldsOf())) return;
    sending.fields.set(target.name, target.value);
    remember(sending.key, `${sending.fields}`);
  });
  document.addEventListener("submit", (event) => {
    if (event.target !== form()) return;
    event.preventDefault();
    if (!sending) send(fieldsOf(event.submitter));
  });
  addEventListener("beforeunload", (event) => { if (sending) event.preventDefault(); });
  // Going back shows the page as it was left, and it may have been sent since.
  addEventListener("pageshow", (event) => { if (event.persisted && !sending) location.replace(location.href); });

  // The public link sends someone who has been here before back to their own address, cookie or none.
  const { link, arriving } = document.querySelector("main").dataset;
  const own = link && recall(`worker:${link}`)[0]?.[1];
  if (link && !arriving) remember(`worker:${link}`, location.pathname);
  if (arriving && own) {
    if (recall(`unsent:${ownerOf(own)}`).length) return location.replace(own);
    document.querySelector("[name=resume]")?.setAttribute("value", own);
  }

  begin();
  (async () => {
    for (const [key, fields] of kept("unsent")) await send(fields, key);
  })();
})();
