// What images and audio share: saying when a file fails to load, and loading the next page's ahead.
(() => {
  const fileIn = (box) => box.querySelector("img, audio");

  function showFailure(box, hasFailed) {
    box.classList.toggle("failed", hasFailed);
    box.querySelector(".failure").hidden = !hasFailed;
  }
  // These events do not bubble.
  for (const type of ["error", "load", "loadedmetadata"]) {
    document.addEventListener(type, ({ target }) => {
      const box = target.closest?.(".media");
      if (box) showFailure(box, type === "error");
    }, true);
  }
  document.addEventListener("click", ({ target }) => {
    if (!target.matches(".media .failure button")) return;
    const box = target.closest(".media");
    showFailure(box, false);
    fileIn(box).setAttribute("src", fileIn(box).getAttribute("src"));
  });

  // Resolves once a file is there or has failed, and in any case after a while: a phone loads no audio unasked.
  const settled = (file) => new Promise((done) => {
    if (file.complete || file.error || file.readyState === HTMLMediaElement.HAVE_ENOUGH_DATA) done();
    for (const type of ["load", "error", "canplaythrough"]) file.addEventListener(type, done);
    setTimeout(done, 5000);
  });

  async function begin() {
    const boxes = [...document.querySelectorAll(".media")];
    for (const box of boxes) {
      const file = fileIn(box);
      if (file.error || (file.complete && !file.naturalWidth)) showFailure(box, true);
    }
    const form = document.querySelector("[data-ahead]");
    if (!form || form.isLoadingAhead) return;
    form.isLoadingAhead = true;
    await Promise.all(boxes.map(fileIn).map(settled));
    // Into the browser's cache, one at a time, so that sending the page never waits for a connection.
    for (const address of form.dataset.ahead.split(" ")) {
      if (form.isConnected) await fetch(address, { priority: "low" }).then((reply) => reply.blob()).catch(() => {});
    }
  }
  document.addEventListener("turnout:page", begin);
  begin();

  // The letter of a key that is ours: none while typing, nor one that a question has taken. It works in any alphabet.
  window.mediaKey = ({ key, code, target, defaultPrevented, ctrlKey, metaKey, altKey, isComposing }) => {
    const isTyping = target.matches?.("textarea, select, input:not([type=radio], [type=checkbox], [type=range])");
    if (defaultPrevented || ctrlKey || metaKey || isComposing || key?.length !== 1) return "";
    if (/[a-z]/i.test(key)) return isTyping && !altKey ? "" : key.toLowerCase();
    return isTyping || key < "\x80" ? "" : (code.match(/^Key(.)$/)?.[1].toLowerCase() ?? "");
  };
  // Those of the item that has the focus, or else of the page.
  window.mediaInReach = (selector) => {
    const own = document.activeElement?.closest(".item")?.querySelectorAll(selector);
    return [...(own?.length ? own : document.querySelectorAll(selector))].filter((box) => box.offsetParent);
  };
})();
