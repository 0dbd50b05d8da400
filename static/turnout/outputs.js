// Narrows the list of systems to those that have the typed words. Enter ticks the best match.
(() => {
  const form = document.getElementById("upload");
  const plain = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ").trim();
  const typed = () => plain(document.getElementById("system-filter")?.value ?? "");

  // Returns the boxes that are left.
  function narrow() {
    const words = typed().split(" "), boxes = [...form.querySelectorAll(".picker input")];
    const left = boxes.filter(({ value }) => words.every((word) => plain(value).replaceAll(" ", "").includes(word)));
    for (const box of boxes) box.parentNode.hidden = !left.includes(box);
    document.getElementById("no-system")?.toggleAttribute("hidden", left.length > 0);
    return left;
  }

  form.addEventListener("input", narrow);
  // The preview is made afresh after each tick.
  new MutationObserver(narrow).observe(form, { childList: true });
  form.addEventListener("keydown", (event) => {
    if (event.target.id !== "system-filter" || event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    const left = typed() ? narrow() : [];
    const box = left.find(({ value }) => plain(value) === typed()) ?? left.find(({ checked }) => !checked);
    if (!box) return;
    event.target.value = "";
    if (!box.checked) box.click();
    narrow();
  });
  narrow();
})();
