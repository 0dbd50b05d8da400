// What a worker is doing in one span question, and the tools that go with it.
// At most one of `selection` (words without a label yet) and `picked` (a span) is set, but while a `tie`
// from the picked span to another is being made.
class SpanTools {
  // With more links than this, only the picked span's are drawn.
  static MOST_ARROWS = 12;

  constructor(root) {
    const find = (selector) => root.querySelector(selector);
    Object.assign(this, { root, find, question: root.closest(".question"), settings: root.dataset });
    this.answer = new SpanAnswer(find("input"), find(".nothing input"));
    this.text = new SpanText(find(".markable"), root.dataset.units);
    this.options = { label: [], follow_up: [], relation: [] };
    for (const button of root.querySelectorAll("[data-part] button")) this.options[button.parentNode.dataset.part].push(button);
    this.options.label.forEach((button, place) => button.style.setProperty("--hue", SpanTools.hue(place)));
    this.isFixed = "fixed" in this.settings;
    this.reload();
    new ResizeObserver(() => this.showArrows()).observe(this.text.box);
  }

  // The golden angle keeps neighbours far apart, however many there are.
  static hue(place) { return Math.round(172 + place * 137.5) % 360; }

  get isOpen() { return Boolean(this.answer.field.form) && !this.answer.field.matches(":disabled"); }
  get hasWork() { return this.answer.spans.some((span) => !("linking" in this.settings) || span.chain || span.links.length); }
  option(part, value) { return this.options[part].find((button) => button.value === value); }
  isUnfinished(span) { return !span.label || (this.options.follow_up.length > 0 && !span.follow_up); }
  mayLabel(span) { return !this.isFixed || (span && this.settings.fixed.split(" ").includes(`${span.start}-${span.end}`)); }

  // A span that holds up the page. Only those that an item brings can overlap where they must not.
  get faulty() {
    const { spans } = this.answer;
    const overlaps = (span, place) => place > 0 && spans[place - 1].end > span.start;
    return spans.find((span) => this.isUnfinished(span)) || (!this.isFixed && !("overlap" in this.settings) && spans.find(overlaps));
  }

  // Whether an optional question stays without an answer, and nothing that was entered is lost by that.
  get isPassedOver() {
    const { field, nothing } = this.answer;
    if ("required" in this.question.dataset || nothing?.checked) return false;
    return !this.answer.spans.length || (field.value === field.defaultValue && (!this.hasWork || Boolean(this.faulty)));
  }

  // The options that the keys now choose from.
  get part() {
    if (this.tie) return this.tie.to && this.tie.kind === "link" ? "relation" : "";
    const wantsFollowUp = this.picked?.label && (!this.picked.follow_up || this.wasLabelled || !this.mayLabel(this.picked));
    return wantsFollowUp && this.options.follow_up.length ? "follow_up" : this.mayLabel(this.picked) ? "label" : "";
  }

  reload() {
    this.answer.load();
    this.set({});
  }

  set(state, told = "") {
    Object.assign(this, { selection: null, picked: null, tie: null, wasLabelled: false }, state);
    this.show(told);
  }

  commit(state = {}, told = "") {
    if (this.answer.nothing && this.hasWork) this.answer.nothing.checked = false;
    this.answer.save();
    this.set(state, told);
    this.answer.field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // What a worker can do

  // A selection that `isMeant` holds up the page until it has a label. A cursor does not.
  select(place, isMeant = false) {
    if (this.tie || this.isFixed) return this.set({ picked: this.tie && this.picked, tie: this.tie, selection: place });
    this.set({ selection: place && { ...place, isMeant } });
  }

  pick(span) {
    if (!this.tie) return this.set({ picked: span });
    this.set({ picked: this.picked, tie: { ...this.tie, to: span === this.picked ? null : span } });
  }

  choose(part, value) {
    const { picked, selection, tie } = this;
    if (part === "relation" && tie?.to) {
      this.answer.link(picked, tie.to, value, "twoWay" in this.option(part, value).dataset);
      return this.commit({}, this.linkInWords({ from: picked, to: tie.to, label: value }));
    }
    if (part === "label" && selection && this.wouldOverlap(selection)) return this.show(this.settings.overlapping);
    const span = picked || (part === "label" && selection && !this.isFixed && this.answer.add(selection.start, selection.end, value));
    if (!span || tie) return;
    span[part] = value;
    this.cursor = this.text.unitBefore(span.end);
    this.commit(part === "label" && this.options.follow_up.length ? { picked: span, wasLabelled: true } : {}, this.inWords(span));
  }

  startTie(kind) { if (this.picked) this.set({ picked: this.picked, tie: { kind } }); }

  // Ends a tie that has both of its spans, where there is no relation to choose.
  finishTie() {
    if (!this.tie?.to) return;
    if (this.tie.kind === "link") return void (this.options.relation.length === 1 && this.choose("relation", this.options.relation[0].value));
    this.answer.group(this.picked, this.tie.to);
    this.commit({}, `${this.quote(this.picked)} = ${this.quote(this.tie.to)}`);
  }

  move(edge, by) {
    const { picked, text } = this;
    // A span that the item brought may lie within a word, and the server snaps it once it has moved.
    const whole = picked && !this.isFixed && text.snap(picked.start, picked.end);
    if (!whole) return;
    const unit = text.unitBeside(edge === "start" ? text.unitAfter(whole.start) : text.unitBefore(whole.end), by);
    const place = unit && { ...whole, [edge]: unit[edge] };
    if (!place || place.start >= place.end) return;
    if (this.wouldOverlap(place, picked)) return this.show(this.settings.overlapping);
    this.commit({ picked: Object.assign(picked, place) });
  }

  unchain() {
    if (!this.picked?.chain) return;
    this.picked.chain = 0;
    this.commit({ picked: this.picked });
  }

  remove() {
    if (this.isFixed) return this.unchain();
    if (!this.picked) return;
    this.answer.remove(this.picked);
    this.commit();
  }

  undo() {
    this.answer.undo();
    this.set({});
    this.answer.field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // "Nothing to mark" takes away what was marked, and can be undone.
  sayNothing() {
    if (this.answer.nothing.checked) {
      this.answer.spans = this.isFixed ? this.answer.spans.map((span) => Object.assign(span, { chain: 0, links: [] })) : [];
    }
    this.commit();
  }

  wouldOverlap({ start, end }, except) {
    return !("overlap" in this.settings) && this.answer.touching(start, end).some((span) => span !== except);
  }

  // What they see

  quote({ start, end }) {
    const words = end - start > 60 ? `${this.text.slice(start, start + 28)} \u2026 ${this.text.slice(end - 28, end)}` : this.text.slice(start, end);
    return `\u2068${words.replace(/\s+/g, " ")}\u2069`;
  }

  tagOf(span) {
    const name = (part) => this.option(part, span[part])?.dataset.name || "?";
    const parts = [this.options.label.length > 1 && name("label"), this.options.follow_up.length && name("follow_up"), span.chain && `#${span.chain}`];
    return parts.filter(Boolean).join(" \u00b7 ");
  }

  inWords(span) { return `\u201c${this.quote(span)}\u201d ${span.number ? this.tagOf(span) : ""}`; }

  linkInWords({ from, to, label }) {
    const { name, twoWay } = this.option("relation", label).dataset;
    const arrow = twoWay === undefined ? "\u2192" : "\u2194";
    return this.joinedBy(arrow, this.quote(from), `\u2068${name}\u2069`, this.quote(to));
  }

  // Always from left to right, since an arrow does not turn round with the words.
  joinedBy(arrow, ...parts) { return `\u2066${parts.join(` ${arrow} `)}\u2069`; }

  show(told = "") {
    const { picked, tie, answer, options } = this;
    const linked = new Set(answer.links().flatMap(({ from, to }) => (from === picked ? [to] : to === picked ? [from] : [])));
    this.text.render(answer.spans, (span) => ({
      hue: SpanTools.hue(span.chain && options.label.length < 2 ? span.chain : Math.max(options.label.indexOf(this.option("label", span.label)), 0)),
      tag: this.tagOf(span),
      state: span === picked || span === tie?.to ? "picked" : linked.has(span) || (span.chain && span.chain === picked?.chain) ? "tied" : "",
    }));
    this.text.showSelection(this.selection);
    this.showTools(told);
    this.showTies();
    this.showArrows();
    const inUse = new Set(this.isPassedOver ? [] : answer.spans.map(({ label }) => label));
    for (const box of this.find(".in-use").children) box.checked = inUse.has(box.value);
    answer.field.setCustomValidity(this.problem());
  }

  problem() {
    if (this.selection?.isMeant) return this.settings.unlabelled;
    if (this.isPassedOver) return "";
    if (!this.hasWork && !this.answer.nothing?.checked) return this.question.dataset.unanswered;
    const { faulty } = this;
    return faulty ? this.settings[this.isUnfinished(faulty) ? "unfinished" : "overlapping"] : "";
  }

  showTools(told) {
    const { picked, selection, tie, part } = this;
    const line = this.find(".told");
    const hint = (matchMedia("(pointer: coarse)").matches && line.dataset.touch) || line.dataset.rest;
    const ofTie = tie && (tie.to ? this.joinedBy("\u2192", this.quote(picked), this.quote(tie.to)) : `${this.inWords(picked)} \u2014 ${line.dataset.partner}`);
    line.textContent = told || ofTie || (picked || selection ? this.inWords(picked || selection) : hint);
    line.classList.toggle("idle", line.textContent === hint);
    const isShown = { label: !tie && this.mayLabel(picked), follow_up: !tie && picked?.label, relation: part === "relation" };
    for (const group of this.root.querySelectorAll("[data-part]")) {
      const name = group.dataset.part;
      group.hidden = !isShown[name];
      group.classList.toggle("keyed", name === part);
      for (const button of this.options[name]) button.setAttribute("aria-pressed", picked?.[name] === button.value);
    }
    const can = { link: picked, chain: picked, unchain: picked?.chain, move: picked, remove: picked };
    for (const button of this.root.querySelectorAll(".commands button, .cancel")) {
      const name = button.dataset.do;
      if (name === "undo") button.disabled = !this.answer.history.length;
      else button.hidden = name === "cancel" ? !(picked || selection) : Boolean(tie) || !can[name];
    }
    if (picked && !this.isFixed) this.find(".edges").dir = this.text.directionAt(picked.start);
    this.root.classList.toggle("busy", Boolean(picked));
    this.find(".tools").hidden = !this.answer.field.form;
  }

  // A row for each link and each chain, with a button that removes it.
  showTies() {
    const list = this.find(".ties");
    const row = (words, spans, remove) => {
      const [text, button] = ["span", "button"].map((name) => document.createElement(name));
      Object.assign(button, { type: "button", textContent: "\u00d7", ariaLabel: `${list.dataset.remove}: ${words}`, hidden: !this.answer.field.form });
      button.addEventListener("click", () => { remove(); this.commit(); this.text.box.focus({ preventScroll: true }); });
      text.textContent = words;
      const item = Object.assign(document.createElement("li"), { className: spans.includes(this.picked) ? "picked" : "" });
      item.append(text, button);
      return item;
    };
    list.replaceChildren(
      ...this.answer.links().map((link) => row(this.linkInWords(link), [link.from, link.to], () => {
        link.from.links = link.from.links.filter(({ to, label }) => to !== link.to || label !== link.label);
      })),
      ...this.answer.chains().map((chain) => row(`#${chain[0].chain} ${chain.map((span) => this.quote(span)).join(" = ")}`, chain, () => {
        for (const span of chain) span.chain = 0;
      })),
    );
    list.hidden = !list.children.length;
  }

  showArrows() {
    const links = this.answer.links().map((link) => ({
      ...link,
      isTwoWay: "twoWay" in this.option("relation", link.label).dataset,
      isPicked: [link.from, link.to].includes(this.picked),
    }));
    this.text.showLinks(links.filter(({ isPicked }) => isPicked || links.length <= SpanTools.MOST_ARROWS));
  }

  // Scrolls just enough to bring a place between the window's top and the tools.
  reveal(place) {
    if (!place) return;
    const { top, bottom } = this.text.boxOf(place);
    const below = bottom + 16 - Math.min(this.find(".tools").getBoundingClientRect().top, innerHeight);
    scrollBy(0, top < 32 ? top - 32 : Math.max(below, 0));
  }
}
