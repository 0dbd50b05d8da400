// The text of a span question on the screen. Offsets count code points, and the server says where its units are.
class SpanText {
  static STARTS = "w";
  static GOES_ON = ".";
  static LINE_GAP = 4;
  static LONG_BLOCK = 2000;

  constructor(box, units) {
    Object.assign(this, { box, units, characters: [...box.textContent], paragraphs: [], highlight: null });
    // Each line is a block of its own, so that a change lays out only that line, and each has its own direction.
    for (let start = 0; start < this.characters.length;) {
      const end = this.endOfBlock(start);
      this.paragraphs.push({ start, end, element: Object.assign(document.createElement("div"), { dir: "auto" }) });
      start = end;
    }
    this.arrows = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    this.arrows.setAttribute("aria-hidden", "true");
    box.replaceChildren(this.arrows);
    for (const { element } of this.paragraphs) box.append(element);
  }

  // A line of many screens is cut after a sentence, or failing that after a space.
  endOfBlock(start) {
    const end = this.characters.indexOf("\n", start) + 1 || this.characters.length;
    if (end - start < 2 * SpanText.LONG_BLOCK) return end;
    const from = start + SpanText.LONG_BLOCK;
    const rest = this.slice(from, from + SpanText.LONG_BLOCK);
    const cut = rest.match(/^.*?(?:[.!?]\s+|\u3002)/u) || rest.match(/^.*?\s+/u);
    return cut ? from + [...cut[0]].length : end;
  }

  slice(start, end) { return this.characters.slice(start, end).join(""); }

  // The whole units that a stretch touches, or null if it has only gaps.
  snap(start, end) {
    const first = this.units[start] === SpanText.GOES_ON ? this.unitBefore(start) : this.unitAfter(start);
    return first && start >= 0 && first.start < end ? { start: first.start, end: this.unitBefore(end).end } : null;
  }

  unitAfter(offset) { return this.unitFrom(this.units.indexOf(SpanText.STARTS, offset)); }
  unitBefore(offset) { return offset > 0 ? this.unitFrom(this.units.lastIndexOf(SpanText.STARTS, offset - 1)) : null; }
  unitBeside(unit, by) { return by > 0 ? this.unitAfter(unit.end) : this.unitBefore(unit.start); }

  unitFrom(start) {
    let end = start + 1;
    while (this.units[end] === SpanText.GOES_ON) end += 1;
    return start < 0 ? null : { start, end };
  }

  // The nearest unit on the next line of the screen, down or up.
  unitInNextLine(unit, by) {
    const from = this.boxOf(unit);
    let best = null;
    for (let next = this.unitBeside(unit, by); next; next = this.unitBeside(next, by)) {
      const { top, left, height } = this.boxOf(next);
      if (best && Math.abs(top - best.top) > height / 2) break;
      const distance = Math.abs(left - from.left);
      if (Math.abs(top - from.top) > height / 2 && !(best?.distance <= distance)) best = { next, top, distance };
    }
    return best?.next;
  }

  unitUnder(x, y) {
    const caret = document.caretPositionFromPoint?.(x, y) || document.caretRangeFromPoint(x, y);
    if (!caret) return null;
    const offset = this.offsetOf(caret.offsetNode || caret.startContainer, caret.offset ?? caret.startOffset);
    const distance = (unit) => Math.min(...[...this.rangeOf(unit).getClientRects()].map(({ left, right, top, bottom }) =>
      Math.max(left - x, x - right, 0) + Math.max(top - y, y - bottom, 0)));
    return [this.unitAfter(offset), this.unitBefore(offset)].filter((unit) => unit && distance(unit) < 16)
      .sort((a, b) => distance(a) - distance(b))[0];
  }

  // The offset of a point of the browser's own, which counts in UTF-16 and may lie outside the text.
  offsetOf(node, offset) {
    const own = this.pieces.find((piece) => piece.node === node);
    if (own) return own.start + [...node.data.slice(0, offset)].length;
    const point = document.createRange();
    point.setStart(node, offset);
    return this.pieces.find((piece) => point.comparePoint(piece.node, 0) > 0)?.start ?? this.characters.length;
  }

  rangeOf({ start, end }) {
    const point = (piece, offset) => [piece.node, this.slice(piece.start, offset).length];
    const range = document.createRange();
    range.setStart(...point(this.pieces.findLast((piece) => piece.start <= start), start));
    range.setEnd(...point(this.pieces.findLast((piece) => piece.start < end), end));
    return range;
  }

  directionAt(offset) { return getComputedStyle(this.paragraphs.find(({ end }) => end > offset).element).direction; }

  boxOf(place) { return this.rangeOf(place).getClientRects()[0] || this.box.getBoundingClientRect(); }

  // `lookOf` gives a span's `hue`, the `tag` that follows it, and its `state`.
  render(spans, lookOf) {
    const laneEnds = [];
    const shown = [...spans].sort((a, b) => a.start - b.start || b.end - a.end).map((span) => {
      const free = laneEnds.findIndex((end) => end <= span.start);
      const lane = free < 0 ? laneEnds.length : free;
      laneEnds[lane] = span.end;
      return { start: span.start, end: span.end, number: span.number, lane, ...lookOf(span) };
    });
    for (const paragraph of this.paragraphs) {
      const own = shown.filter(({ start, end }) => start < paragraph.end && paragraph.start < end);
      const look = JSON.stringify(own);
      if (look !== paragraph.look) this.renderParagraph(Object.assign(paragraph, { look }), own);
    }
    this.pieces = this.paragraphs.flatMap(({ pieces }) => pieces);
  }

  renderParagraph(paragraph, spans) {
    const inner = spans.flatMap(({ start, end }) => [start, end]).filter((at) => at > paragraph.start && at < paragraph.end);
    const edges = [...new Set([paragraph.start, ...inner, paragraph.end])].sort((a, b) => a - b);
    const content = document.createDocumentFragment();
    paragraph.pieces = edges.slice(1).map((end, place) => {
      const start = edges[place];
      const node = document.createTextNode(this.slice(start, end));
      const over = spans.filter((span) => span.start <= start && end <= span.end);
      content.append(over.length ? this.markOf(node, over, start) : node);
      for (const { hue, tag, state, number } of over.filter((span) => span.end === end).reverse()) {
        const element = content.appendChild(Object.assign(document.createElement("b"), { className: `tag ${state}` }));
        Object.assign(element.dataset, { tag, number });
        element.style.setProperty("--hue", hue);
      }
      return { node, start };
    });
    paragraph.element.replaceChildren(content);
  }

  // Each span over a piece has a line of its own beneath it, so that its reach shows without colour.
  markOf(node, over, start) {
    const mark = document.createElement("mark");
    const deepest = Math.max(...over.map(({ lane }) => lane));
    const layers = (layer) => [...over.map(layer), layer({})].join();
    const line = (hue) => `hsl(${hue} 60% var(--stroke))`;
    mark.append(node);
    mark.className = [...over.map(({ state }) => state), over.some((span) => span.start === start) ? "opens" : ""].join(" ");
    mark.style.setProperty("--hue", over.at(-1).hue);
    Object.assign(mark.style, {
      paddingBottom: `${2 + deepest * SpanText.LINE_GAP}px`,
      backgroundImage: layers(({ hue }) => (hue === undefined ? "none" : `linear-gradient(${line(hue)} 0 0)`)),
      backgroundPosition: layers(({ lane = 0 }) => `left 0 bottom ${(deepest - lane) * SpanText.LINE_GAP}px`),
      backgroundClip: layers(({ hue }) => (hue === undefined ? "content-box" : "border-box")),
    });
    return mark;
  }

  // Shows what is selected, apart from the browser's own selection, which a tap on a button would drop.
  showSelection(place) {
    if (!window.Highlight) return;
    const all = CSS.highlights.get("selected") || CSS.highlights.set("selected", new Highlight()).get("selected");
    if (this.highlight) all.delete(this.highlight);
    if (place) all.add(this.highlight = this.rangeOf(place));
  }

  // An arrow runs between the lines, and crosses them only straight up or down.
  showLinks(links) {
    const origin = links.length && this.box.getBoundingClientRect();
    const head = (x, y, down) => `M${x - 3.5} ${y - 5 * down}L${x} ${y}L${x + 3.5} ${y - 5 * down}`;
    this.arrows.replaceChildren(...links.map(({ from, to, isTwoWay, isPicked }, number) => {
      const [source, target] = [this.boxOf(from), this.boxOf(to)];
      const [x1, x2] = [source, target].map(({ left, width }, at) => left + width * (0.6 - 0.2 * at) - origin.left);
      const down = target.bottom < source.top ? -1 : 1;
      const [y1, y2] = [source.top - 1, down > 0 ? target.top - 1 : target.bottom + 4].map((y) => y - origin.top);
      const between = y1 - 6 - 2.5 * (number % 3);
      const path = document.createElementNS(this.arrows.namespaceURI, "path");
      path.setAttribute("d", `M${x1} ${y1}V${between}H${x2}V${y2}${head(x2, y2, down)}${isTwoWay ? head(x1, y1, 1) : ""}`);
      path.classList.toggle("picked", isPicked);
      return path;
    }));
  }
}
