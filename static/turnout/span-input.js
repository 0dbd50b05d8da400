// Turns the mouse, a finger and the keyboard into what a span question's tools do.
(() => {
  const every = new WeakMap();
  const toolsAt = (target) => {
    const tools = every.get(target.closest?.(".question")?.querySelector(".marker"));
    return tools?.isOpen ? tools : null;
  };

  function begin() {
    window.CSS.highlights?.clear();
    for (const root of document.querySelectorAll(".marker")) every.has(root) ? every.get(root).reload() : every.set(root, new SpanTools(root));
  }

  function run(tools, button) {
    const { do: name, edge, by } = button.dataset;
    const commands = {
      choose: () => tools.choose(button.parentNode.dataset.part, button.value),
      link: () => tools.startTie("link"),
      chain: () => tools.startTie("chain"),
      move: () => tools.move(edge, Number(by)),
      cancel: () => tools.set({}),
    };
    getSelection().removeAllRanges();
    (commands[name] || tools[name]).call(tools);
    tools.text.box.focus({ preventScroll: true });
    if (tools.picked && name === "choose") tools.reveal(tools.cursor);
  }

  // The mouse and a finger

  function browsersSelection({ text }) {
    const selection = getSelection();
    if (selection.isCollapsed) return null;
    const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
    return text.snap(text.offsetOf(startContainer, startOffset), text.offsetOf(endContainer, endOffset));
  }

  function pointAtSpan(tools, span) {
    // Where linking is all that there is to do, choosing a second span links it to the first.
    const ties = tools.root.querySelectorAll("[data-do=link], [data-do=chain]");
    if (!tools.tie && !tools.part && ties.length === 1 && tools.picked && tools.picked !== span) tools.startTie(ties[0].dataset.do);
    tools.pick(span);
    tools.finishTie();
  }

  // Each click on a word goes on to the next span over it, and after the last to the word itself.
  function pointAtWord(tools, unit, isFinger) {
    const { selection, picked, tie } = tools;
    if (!unit) return tools.set({});
    tools.cursor = unit;
    if (isFinger && selection && !tools.isFixed && !tie) {
      if (selection.start <= unit.start && unit.end <= selection.end) return tools.set({});
      return tools.select({ start: Math.min(selection.start, unit.start), end: Math.max(selection.end, unit.end) }, true);
    }
    const over = tools.answer.touching(unit.start, unit.end).filter((span) => !tie || span !== picked);
    const span = over[over.indexOf(tie ? tie.to : picked) + 1];
    if (span) over.includes(picked) ? tools.pick(span) : pointAtSpan(tools, span);
    else if (tools.isFixed) tools.set({});
    else if (!tie) tools.select(unit);
  }

  let pressed = null;
  document.addEventListener("pointerdown", ({ target, pointerType, button }) => {
    const tools = !button && target.closest(".markable") && toolsAt(target);
    pressed = tools ? { tools, isFinger: pointerType !== "mouse" } : null;
  });
  document.addEventListener("mouseup", ({ detail }) => {
    const { tools, isFinger } = pressed || {};
    const place = tools && !isFinger && !tools.isFixed && !tools.tie && detail < 3 && browsersSelection(tools);
    if (!place) return;
    getSelection().removeAllRanges();
    // A second click on a span is for the one around it, however soon it comes.
    if (detail === 2 && tools.picked && place.end === tools.text.unitAfter(place.start).end) return;
    pressed = null;
    tools.cursor = tools.text.unitBefore(place.end);
    tools.select(place, true);
    if (tools.options.label.length === 1) tools.choose("label", tools.options.label[0].value);
  });
  // A finger that rests on a word gets the browser's own handles.
  document.addEventListener("selectionchange", () => {
    const place = pressed?.isFinger && browsersSelection(pressed.tools);
    if (place) pressed.tools.select(place, true);
  });
  document.addEventListener("click", ({ target, clientX, clientY }) => {
    const tools = toolsAt(target);
    if (!tools) return;
    if (target.closest("[data-do]")) return run(tools, target.closest("[data-do]"));
    if (!pressed || !target.closest(".markable")) return;
    const tagged = tools.answer.spans.find(({ number }) => `${number}` === target.dataset.number);
    tagged ? pointAtSpan(tools, tagged) : pointAtWord(tools, tools.text.unitUnder(clientX, clientY), pressed.isFinger);
    // The tools have grown, and may now cover what was touched.
    if (tools.picked) tools.reveal(tools.tie?.to || (tagged ? tools.text.unitBefore(tagged.end) : tools.cursor));
  });
  document.addEventListener("change", ({ target }) => target.matches(".nothing input") && toolsAt(target)?.sayNothing());

  // The keyboard

  function moveCursor(tools, { key, shiftKey, ctrlKey, metaKey }) {
    const { text, picked, selection, tie } = tools;
    const from = picked && !tie ? text.unitBefore(picked.end) : tools.cursor;
    const by = { ArrowDown: 1, ArrowUp: -1 }[key] || ((key === "ArrowRight") === (text.directionAt(from?.start ?? 0) === "ltr") ? 1 : -1);
    const isVertical = /Up|Down/.test(key);
    // Until there is a cursor, up and down scroll.
    if (isVertical && !selection && !picked) return false;
    if (picked && shiftKey && !tie) return tools.move(ctrlKey || metaKey ? "start" : "end", by), true;
    const ends = { Home: text.unitAfter(0), End: text.unitBefore(text.units.length) };
    const next = ends[key] || (from ? (isVertical ? text.unitInNextLine(from, by) : text.unitBeside(from, by)) || from : ends.Home);
    if (!next) return false;
    const anchor = shiftKey && selection ? selection.anchor || text.unitAfter(selection.start) : next;
    tools.cursor = next;
    tools.select({ start: Math.min(anchor.start, next.start), end: Math.max(anchor.end, next.end), anchor }, shiftKey);
    tools.reveal(next);
    return true;
  }

  function visitSpan(tools, by) {
    const spans = tools.answer.spans.filter((span) => !tools.tie || span !== tools.picked);
    const now = tools.tie ? tools.tie.to : tools.picked;
    const at = (tools.selection || tools.picked || tools.cursor)?.start ?? 0;
    const ahead = spans.filter(({ start }) => start < at).length - (by < 0);
    const span = spans.at((now ? spans.indexOf(now) + by : ahead) % spans.length);
    if (!span) return;
    tools.cursor = tools.text.unitAfter(span.start);
    tools.pick(span);
    tools.reveal(span);
  }

  function pickAtCursor(tools) {
    if (tools.tie?.to && !tools.selection) return tools.finishTie();
    const place = tools.selection || tools.cursor;
    const over = place ? tools.answer.touching(place.start, place.end) : [];
    if (over.length) tools.pick(over[(over.indexOf(tools.picked) + 1) % over.length]);
    tools.finishTie();
  }

  // Whether the key was ours.
  function press(tools, event) {
    const { key, code, target } = event;
    // A keyboard without Latin letters goes by where they would be.
    const letter = /^[a-z\d]$/i.test(key) ? key.toLowerCase() : key.length === 1 && code.match(/^(?:Key|Digit)(.)$/)?.[1].toLowerCase();
    if (/^(Arrow|Home|End$)/.test(key)) return moveCursor(tools, event);
    if (event.ctrlKey || event.metaKey) return letter === "z" && (tools.undo(), true);
    const onControl = target.matches("button, input, summary");
    const commands = {
      Escape: () => tools.set({}),
      Delete: () => tools.remove(),
      Backspace: () => tools.remove(),
      " ": !onControl && (tools.selection || tools.picked) && (() => pickAtCursor(tools)),
      Enter: !onControl && tools.tie && (() => pickAtCursor(tools)),
      n: () => visitSpan(tools, 1),
      p: () => visitSpan(tools, -1),
      0: () => tools.answer.nothing?.click(),
    };
    const button = letter && tools.find(`.keyed [data-key="${letter}"], .commands button[data-key="${letter}"]:not([hidden])`);
    const command = button ? () => run(tools, button) : commands[letter || key];
    // A key that is held down must not go on to answer what follows.
    if (command && !(event.repeat && (button || letter === "0"))) command();
    return Boolean(command);
  }

  document.addEventListener("keydown", (event) => {
    const tools = !event.target.closest?.(".media") && toolsAt(event.target);
    if (tools && !event.altKey && !event.isComposing && press(tools, event)) event.preventDefault();
  }, true);

  // A page that cannot be sent goes to the span that holds it up.
  document.addEventListener("invalid", ({ target }) => {
    const tools = toolsAt(target);
    if (!tools || target !== target.form.querySelector(":is(input, select, textarea):invalid")) return;
    const faulty = !tools.selection?.isMeant && tools.faulty;
    const place = faulty || tools.selection;
    faulty ? tools.set({ picked: faulty }, target.validationMessage) : tools.show(place ? target.validationMessage : "");
    tools.text.box.focus({ preventScroll: true });
    if (place) tools.reveal(place);
  }, true);

  // Lends a question's tools to another script, such as the adjudicator's.
  document.addEventListener("turnout:tools", ({ target, detail: use }) => toolsAt(target) && use(toolsAt(target)));
  document.addEventListener("turnout:page", begin);
  begin();
})();
