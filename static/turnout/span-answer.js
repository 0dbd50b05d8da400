// The spans of one question, kept in its form field. Here a link holds its span, and in the field its place.
class SpanAnswer {
  constructor(field, nothing) {
    Object.assign(this, { field, nothing, history: [] });
    this.load();
  }

  load() {
    let spans = [];
    try { spans = JSON.parse(this.field.value).map((span) => ({ follow_up: "", chain: 0, links: [], ...span })); } catch {}
    spans.forEach((span, place) => {
      span.number = place + 1;
      span.links = span.links.map(({ to, label }) => ({ to: spans[to], label })).filter(({ to }) => to);
    });
    this.spans = spans;
    this.saved = this.state();
  }

  state() { return { value: this.field.value, isNothing: Boolean(this.nothing?.checked) }; }

  // Writes the spans to the field, as one step to undo.
  save() {
    this.spans.sort((a, b) => a.start - b.start || a.end - b.end);
    for (const chain of this.chains()) if (chain.length < 2) chain[0].chain = 0;
    const places = new Map(this.spans.map((span, place) => [span, place]));
    this.field.value = JSON.stringify(this.spans.map(({ start, end, label, follow_up, chain, links }) => ({
      start, end, label,
      ...(follow_up && { follow_up }),
      ...(chain && { chain }),
      ...(links.length && { links: links.map(({ to, label }) => ({ to: places.get(to), label })) }),
    })));
    this.history.push(this.saved);
    this.saved = this.state();
  }

  undo() {
    const { value, isNothing } = this.history.pop() || this.saved;
    this.field.value = value;
    if (this.nothing) this.nothing.checked = isNothing;
    this.load();
  }

  add(start, end, label) {
    const same = this.spans.find((span) => span.start === start && span.end === end && span.label === label);
    if (same) return same;
    const number = Math.max(0, ...this.spans.map((span) => span.number)) + 1;
    this.spans.push({ start, end, label, follow_up: "", chain: 0, links: [], number });
    return this.spans.at(-1);
  }

  remove(gone) {
    this.spans = this.spans.filter((span) => span !== gone);
    for (const span of this.spans) span.links = span.links.filter(({ to }) => to !== gone);
  }

  link(from, to, label, isTwoWay) {
    const has = (a, b) => a.links.some((link) => link.to === b && link.label === label);
    if (!has(from, to) && !(isTwoWay && has(to, from))) from.links.push({ to, label });
  }

  // Puts two spans, and all that are grouped with either, in one chain.
  group(first, second) {
    const chain = first.chain || second.chain || Math.max(...this.spans.map((span) => span.chain)) + 1;
    const other = second.chain;
    for (const span of this.spans) if (span === first || span === second || (other && span.chain === other)) span.chain = chain;
  }

  links() { return this.spans.flatMap((from) => from.links.map((link) => ({ from, ...link }))); }

  chains() {
    const chains = new Map();
    for (const span of this.spans) if (span.chain) (chains.get(span.chain) || chains.set(span.chain, []).get(span.chain)).push(span);
    return [...chains.values()];
  }

  // The spans that touch a stretch of text, the shortest first.
  touching(start, end) {
    return this.spans.filter((span) => span.start < end && start < span.end).sort((a, b) => a.end - a.start - (b.end - b.start));
  }
}
