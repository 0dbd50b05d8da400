// Shows an image in a dialog, to zoom and pan by mouse, touch or keyboard. Without it, the link opens the file.
(() => {
  const STEP = 1.5, PAN = 80;
  let dialog, view, image, pictures = [], shown = 0, zoom = 1;
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const button = (text, label, onclick) => make("button", { type: "button", textContent: text, ariaLabel: label, title: label, onclick });

  // The width at which the whole image fits.
  const fitting = () => Math.min(view.offsetWidth, view.offsetHeight * image.naturalWidth / image.naturalHeight);

  // The point of the image that lies under (x, y) stays there.
  function zoomTo(wanted, x, y) {
    if (!image.naturalWidth) return;
    const frame = view.getBoundingClientRect(), before = image.getBoundingClientRect();
    x ??= frame.left + frame.width / 2;
    y ??= frame.top + frame.height / 2;
    zoom = Math.min(Math.max(wanted, 1), Math.max(8, 4 * image.naturalWidth / fitting()));
    image.style.width = `${Math.floor(fitting() * zoom)}px`;
    view.classList.toggle("zoomed", zoom > 1);
    const after = image.getBoundingClientRect(), grown = after.width / (before.width || after.width);
    view.scrollBy(after.left + (x - before.left) * grown - x, after.top + (y - before.top) * grown - y);
    dialog.querySelector("output").textContent = `${Math.round(100 * after.width / image.naturalWidth)}%`;
  }

  // Another image of the item keeps the zoom and the place, so that details can be compared.
  function show(number) {
    shown = number % pictures.length;
    const { src, alt } = pictures[shown].querySelector("img");
    dialog.querySelector("h2").textContent = view.ariaLabel = pictures[shown].dataset.title;
    Object.assign(image, { src, alt });
  }

  function open(picture) {
    const words = picture.dataset;
    pictures = [...(picture.closest(".item") || picture.parentNode).querySelectorAll(".picture:not(.failed)")].filter((each) => each.offsetParent);
    image = make("img", { draggable: false, onload: () => zoomTo(zoom) });
    view = make("div", { className: "zoom-view", tabIndex: 0, role: "group", autofocus: true });
    const bar = make("div", { className: "zoom-bar" });
    bar.append(
      make("h2", { id: "zoom-title", ariaLive: "polite" }),
      make("span", { className: "hint", textContent: words.keys }),
      button("−", words.zoomOut, () => zoomTo(zoom / STEP)),
      make("output"),
      button("+", words.zoomIn, () => zoomTo(zoom * STEP)),
      ...(pictures[1] ? [button("⇄", words.next, () => show(shown + 1))] : []),
      button("✕", words.close, () => dialog.close()),
    );
    view.append(image);
    const own = dialog = make("dialog", { className: "zoom", onclose: () => own.remove(), onkeydown: onKey });
    dialog.setAttribute("aria-labelledby", "zoom-title");
    dialog.append(bar, view);
    listen();
    document.body.append(dialog);
    zoom = 1;
    show(pictures.indexOf(picture));
    dialog.showModal();
    // A frame may be taller than the window, and its top out of sight.
    if (top !== window) bar.scrollIntoView({ block: "nearest" });
    zoomTo(1);
  }

  function onKey(event) {
    // No key in here may choose an answer, or send the page.
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const action = {
      "+": () => zoomTo(zoom * STEP), "=": () => zoomTo(zoom * STEP), "-": () => zoomTo(zoom / STEP), 0: () => zoomTo(1),
      ArrowLeft: () => view.scrollBy(-PAN, 0), ArrowRight: () => view.scrollBy(PAN, 0),
      ArrowUp: () => view.scrollBy(0, -PAN), ArrowDown: () => view.scrollBy(0, PAN),
      n: () => show(shown + 1), z: () => dialog.close(),
    }[mediaKey(event) || event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  // One finger scrolls the view by itself.
  function listen() {
    let dragged = 0, apart = 0;
    const spread = ([a, b]) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    view.addEventListener("pointerdown", () => { dragged = 0; });
    view.addEventListener("pointermove", ({ pointerType, buttons, movementX, movementY }) => {
      if (pointerType !== "mouse" || buttons !== 1) return;
      dragged += Math.abs(movementX) + Math.abs(movementY);
      view.scrollBy(-movementX, -movementY);
    });
    view.addEventListener("click", ({ target, clientX, clientY }) => {
      if (dragged > 4) return;
      if (target === image) zoomTo(zoom > 1 ? 1 : 2.5, clientX, clientY);
      else if (zoom === 1) dialog.close();
    });
    view.addEventListener("wheel", (event) => {
      event.preventDefault();
      zoomTo(zoom * Math.exp(-Math.max(Math.min(event.deltaY, 40), -40) / 150), event.clientX, event.clientY);
    }, { passive: false });
    view.addEventListener("touchstart", ({ touches }) => { if (touches[1]) apart = spread(touches); }, { passive: true });
    view.addEventListener("touchmove", (event) => {
      const [a, b] = event.touches;
      if (!b) return;
      if (event.cancelable) event.preventDefault();
      zoomTo(zoom * spread([a, b]) / apart, (a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2);
      apart = spread([a, b]);
    }, { passive: false });
  }

  document.addEventListener("click", (event) => {
    const picture = event.target.closest(".picture > a")?.parentNode;
    if (!picture || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    open(picture);
    // After a click, Enter should send the page and not open the image again.
    if (event.detail) dialog.addEventListener("close", () => picture.closest(".item")?.querySelector(".question:not([hidden], :has(:checked)), .question:last-of-type")?.focus({ preventScroll: true }));
  });
  document.addEventListener("keydown", (event) => {
    const [first] = mediaKey(event) === "z" && !event.repeat ? mediaInReach(".picture:not(.failed)") : [];
    if (!first) return;
    event.preventDefault();
    open(event.target.closest?.(".picture") || first);
  });
  addEventListener("resize", () => dialog?.open && zoomTo(zoom));
  document.addEventListener("turnout:page", () => dialog?.close());
})();
