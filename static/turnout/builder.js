// Sends the builder's form in the background, and takes from the reply what has changed.
// The server keeps nothing between requests, so one can always be dropped or sent again.
(() => {
  const form = document.getElementById("builder");
  const TYPING_PAUSE_MS = 300;
  let edits = 0, timer, running = null;
  form.classList.add("scripted");

  async function ask(action, signal) {
    // Without `once`, the server has nothing to write down. A file waits for the real submit.
    const fields = [...new FormData(form)].filter(([name, value]) => name !== "once" && typeof value === "string");
    const body = new URLSearchParams([...fields, ["do", action]]);
    const reply = await fetch(location.pathname, { method: "POST", body, signal });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (reply.redirected || !page.getElementById("builder")) throw new Error("no builder in the reply");
    return page;
  }

  async function send(action, rebuilds) {
    // What was typed meanwhile goes with the request that is running.
    if (running?.rebuilds && !rebuilds) return;
    clearTimeout(timer);
    running?.stop.abort();
    const own = running = { stop: new AbortController(), rebuilds };
    form.ariaBusy = "true";
    try {
      let page, sent;
      do {
        sent = edits;
        page = await ask(action, own.stop.signal);
      } while (sent !== edits);
      if (rebuilds) rebuild(page);
      update(page);
    } catch {
      if (own.stop.signal.aborted) return;
      const notice = { hidden: false, textContent: "The server did not answer. What you typed is still here." };
      Object.assign(document.getElementById("fault"), notice);
    }
    running = form.ariaBusy = null;
  }

  function rebuild(page) {
    const [old, fresh] = [document, page].map((each) => each.getElementById("outline"));
    const wanted = fresh.querySelector("[autofocus]");
    const focus = wanted?.id || (old.contains(document.activeElement) && document.activeElement.id);
    wanted?.removeAttribute("autofocus");
    for (const { id } of old.querySelectorAll("details[id][open]")) page.getElementById(id)?.setAttribute("open", "");
    old.replaceWith(fresh);
    if (focus) document.getElementById(focus)?.focus();
  }

  // Whatever follows from the rest of the form is marked data-live. A control that is in use is left alone.
  function update(page) {
    document.getElementById("refusal")?.remove();
    for (const fresh of page.querySelectorAll("[data-live]")) {
      const old = document.getElementById(fresh.id);
      if (old && old !== document.activeElement && !old.isEqualNode(fresh)) old.replaceWith(fresh);
    }
    for (const { id, placeholder } of page.querySelectorAll("[id][placeholder]")) {
      document.getElementById(id)?.setAttribute("placeholder", placeholder);
    }
    showFrame(page.querySelector(".frames iframe"));
  }

  // The new frame loads behind the old one, so that the preview does not flash or lose its place.
  function showFrame(fresh) {
    const [shown, loading] = form.querySelectorAll(".frames iframe");
    loading?.remove();
    if (fresh.srcdoc === shown.srcdoc) return bringIntoView(shown);
    fresh.addEventListener("load", () => {
      const [before, now] = [shown, fresh].map((frame) => frame.contentDocument?.querySelector(".instructions"));
      if (before && now) now.open = before.open;
      fresh.contentWindow.scrollTo(0, shown.contentDocument?.documentElement.scrollTop ?? 0);
      shown.remove();
      bringIntoView(fresh);
    }, { once: true });
    shown.after(fresh);
  }

  // A long text must not hide the question that is being edited. `scrollIntoView` would move this page too.
  function bringIntoView(frame) {
    const card = document.activeElement.closest(".ask.open");
    if (!card) return;
    const number = Number(card.id.split("-").pop()) + 1;
    const name = number > 1 ? `[data-name$="-${number}"]` : ':not([data-name*="-"])';
    const box = frame.contentDocument.querySelector(`.question${name}:not([hidden])`)?.getBoundingClientRect();
    const room = Math.min(frame.clientHeight, innerHeight - frame.getBoundingClientRect().top);
    if (box && room > 0 && (box.top < 0 || box.bottom > room)) {
      frame.contentWindow.scrollBy(0, box.top - Math.max(room - box.height - 24, 8));
    }
  }

  form.addEventListener("click", (event) => {
    const button = event.target.closest("button[name=do]");
    if (!button) return;
    event.preventDefault();
    if (button.dataset.confirm && !confirm(button.dataset.confirm)) return;
    send(button.value, Boolean(button.closest("#outline")));
  });
  form.addEventListener("input", ({ target }) => {
    if (!target.name) return;
    edits += 1;
    clearTimeout(timer);
    if ("rebuilds" in target.dataset && !running?.rebuilds) send("refresh", true);
    else timer = setTimeout(() => running || send("refresh", false), TYPING_PAUSE_MS);
  });
  // Enter in an option's name goes on to the next option, or adds one.
  form.addEventListener("keydown", (event) => {
    const { target } = event;
    if (event.key !== "Enter" || event.isComposing || !target.matches(".option > input:first-child")) return;
    event.preventDefault();
    const next = target.parentNode.nextElementSibling;
    if (next.matches(".option")) next.firstElementChild.focus();
    else next.querySelector("button").click();
  });
})();
