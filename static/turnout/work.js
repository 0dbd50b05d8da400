// Sends a page without a reload, and keeps its answers until the server has acknowledged them.
// The server ignores a repeat, so sending again is always safe.
(() => {
  const DRAFT = `draft:${location.pathname}`;
  const UNSENT = `unsent:${location.pathname}`;
  const form = () => document.getElementById("task");
  const encoded = (submitter) => new URLSearchParams(new FormData(form(), submitter)).toString();
  let sending = false;

  // Storage throws in a frame that is denied it. The answers then last as long as the tab.
  function recall(key) {
    try { return localStorage.getItem(key); } catch { return null; }
  }
  function remember(key, value) {
    if (location.pathname.endsWith("/preview/")) return;
    try { value ? localStorage.setItem(key, value) : localStorage.removeItem(key); } catch {}
  }

  function say(text) {
    const status = document.querySelector(".status");
    if (status) status.textContent = text;
  }

  function begin() {
    const draft = new URLSearchParams(recall(DRAFT) || "");
    if (form() && draft.get("assignment") === form().elements.assignment.value) {
      for (const [name, value] of draft) if (form().elements[name]) form().elements[name].value = value;
    }
    const open = document.querySelector(".item:not(:has(.choice :checked))") || document.querySelector(".item");
    (open?.querySelector(".choice input") || document.querySelector("h1[tabindex]"))?.focus({ preventScroll: true });
  }

  function pause(seconds) {
    return new Promise((resume) => {
      setTimeout(resume, seconds * 1000);
      addEventListener("online", resume, { once: true });
    });
  }

  async function deliver(body) {
    for (let wait = 0.5; ; wait = Math.min(wait * 2, 10)) {
      try {
        const reply = await fetch(location.href, { method: "POST", body, signal: AbortSignal.timeout(20000) });
        if (reply.status < 500 && reply.status !== 429) return await reply.text();
      } catch {}
      say("Your answers have not reached us yet. They are kept here, and we keep trying.");
      await pause(wait);
    }
  }

  async function send(body) {
    sending = true;
    remember(UNSENT, body);
    // What is on the screen must stay what is being sent.
    document.querySelectorAll("#task fieldset").forEach((fieldset) => { fieldset.disabled = true; });
    const page = new DOMParser().parseFromString(await deliver(new URLSearchParams(body)), "text/html");
    remember(UNSENT, null);
    sending = false;
    const next = page.querySelector("main");
    if (!next) return location.reload();
    document.querySelector("main").replaceWith(next);
    scrollTo(0, 0);
    begin();
  }

  document.addEventListener("change", (event) => {
    if (event.target.form === form()) remember(DRAFT, encoded());
  });
  document.addEventListener("submit", (event) => {
    if (event.target !== form()) return;
    event.preventDefault();
    if (!sending) send(encoded(event.submitter));
  });
  addEventListener("beforeunload", (event) => { if (sending) event.preventDefault(); });

  // The public link sends someone who has been here before back to their own address, cookie or none.
  const { link, arriving } = document.querySelector("main").dataset;
  if (link && !arriving) remember(`worker:${link}`, location.pathname);
  if (arriving && recall(`worker:${link}`)) document.querySelector("form").elements.resume.value = recall(`worker:${link}`);

  begin();
  if (recall(UNSENT)) send(recall(UNSENT));
})();
