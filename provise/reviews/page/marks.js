// Marks on the source and the drawing. They are kept in the source's 0–1 frame and shown on both.

const SVG = "http://www.w3.org/2000/svg";
const STEP = 0.015; // A drag adds a point to a path each time it has gone this far.
const SHORTEST_DRAG = 0.005; // Less than this is a click, which makes no box and no arrow.
const IDENTITY = [[1, 0, 0], [0, 1, 0]];

const moved = ([x, y], [[a, b, c], [d, e, f]]) => [a * x + b * y + c, d * x + e * y + f];
const apart = (p, q) => Math.hypot(p[0] - q[0], p[1] - q[1]);

function inverse([[a, b, c], [d, e, f]]) {
  const k = a * e - b * d;
  return [[e / k, -b / k, (b * f - c * e) / k], [-d / k, a / k, (c * d - a * f) / k]];
}

function shape(name, attributes, text = "") {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return element;
}

const corners = ([[x1, y1], [x2, y2]]) => [[x1, y1], [x2, y1], [x2, y2], [x1, y2]];
const edges = ([[x1, y1], [x2, y2]]) => [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)];
const BOXED = ["box", "boxes"];

export class Marks {
  // `lines` holds lists of points: one for each box or outline, and otherwise one in all.
  lines = [];
  single = false; // Whether a click moves the last point, and adds none.
  #sheets = [];

  constructor(kind, given, changed) {
    Object.assign(this, { kind, given, changed });
  }

  // The first image that is added is the source.
  add(image, toSource = IDENTITY, editable = false) {
    const svg = shape("svg", { "aria-hidden": "true" });
    image.after(svg);
    this.#sheets.push({ image, svg, back: inverse(toSource) });
    new ResizeObserver(() => this.draw()).observe(image);
    if (editable) this.#listen(svg, toSource);
  }

  #listen(svg, toSource) {
    const place = (event) => {
      const { left, top, width, height } = svg.getBoundingClientRect();
      const point = moved([(event.clientX - left) / width, (event.clientY - top) / height], toSource);
      return point.map((value) => Math.min(1, Math.max(0, value)));
    };
    svg.classList.add("editable", this.kind);
    const twoEnds = [...BOXED, "angle"].includes(this.kind);
    // Points are clicks, and so are a finger's on a path: a swipe then still scrolls the page.
    let byClicks = true;
    svg.onclick = (event) => {
      if (!byClicks || event.detail > 1) return;
      if (this.single) this.lines.at(-1)?.pop();
      this.#extend(place(event));
    };
    svg.onpointerdown = (event) => {
      byClicks = this.kind === "points" || (!twoEnds && event.pointerType === "touch");
      if (event.button || byClicks) return;
      svg.setPointerCapture(event.pointerId);
      if (twoEnds) this.lines = this.kind === "boxes" ? [...this.#withAtLeast(2), []] : [];
      this.#extend(place(event));
    };
    svg.onpointermove = (event) => {
      const line = this.lines.at(-1), point = place(event);
      if (byClicks || !svg.hasPointerCapture(event.pointerId) || !line?.length) return;
      if (twoEnds) line.length = 1;
      if (apart(line.at(-1), point) > (twoEnds ? SHORTEST_DRAG : STEP)) this.#extend(point);
    };
  }

  #extend(point) {
    if (!this.lines.length) this.lines.push([]);
    this.lines.at(-1).push(point);
    this.draw();
  }

  #withAtLeast(points) {
    return this.lines.filter((line) => line.length >= points);
  }

  newOutline() {
    if (this.lines.at(-1)?.length >= 3) this.lines.push([]);
  }

  removeLast() {
    this.lines = this.#withAtLeast(this.kind === "boxes" ? 2 : 1);
    (this.kind === "boxes" ? this.lines : this.lines.at(-1))?.pop();
    this.draw();
  }

  clear() {
    this.lines = [];
    this.draw();
  }

  show(answer) {
    const parts = ["mask", "boxes"].includes(this.kind) ? answer : [answer];
    this.lines = BOXED.includes(this.kind) ? parts.map((box) => [box.slice(0, 2), box.slice(2)]) : parts;
  }

  // As `results.jsonl` has it; undefined until there is enough of it.
  get answer() {
    const lines = this.#withAtLeast({ points: 1, mask: 3 }[this.kind] ?? 2), [line] = lines;
    if (!line) return undefined;
    switch (this.kind) {
      case "box": return edges(line);
      case "boxes": return lines.map(edges);
      case "mask": return lines;
      case "angle": {
        const [[x1, y1], [x2, y2]] = line, { naturalWidth, naturalHeight } = this.#sheets[0].image;
        return Math.atan2((y1 - y2) * naturalHeight, (x2 - x1) * naturalWidth) * 180 / Math.PI;
      }
      default: return line;
    }
  }

  draw() {
    for (const { image, svg, back } of this.#sheets) {
      const pixel = (point) => {
        const [x, y] = moved(point, back);
        return [x * image.clientWidth, y * image.clientHeight];
      };
      const given = this.given.flatMap(([name, point]) => {
        const [cx, cy] = pixel(point);
        return [shape("circle", { cx, cy, r: 8, class: "given" }), shape("text", { x: cx + 12, y: cy - 8 }, name)];
      });
      svg.replaceChildren(...given, ...this.#shapes(pixel));
    }
    this.changed();
  }

  #shapes(pixel) {
    const boxed = BOXED.includes(this.kind), closed = boxed || this.kind === "mask";
    const lines = this.lines.filter((line) => line.length)
      .map((line) => (boxed && line.length > 1 ? corners(line) : line).map(pixel));
    const dots = (this.kind === "points" ? lines.flat() : closed ? [] : lines.map((line) => line[0]))
      .map(([cx, cy]) => shape("circle", { cx, cy, r: 5, class: "mark" }));
    if (this.kind === "points") return dots;
    const d = lines.map((line) => `M${line.join("L")}${closed ? "Z" : ""}`).join("");
    return [shape("path", { d, class: "edge" }), shape("path", { d, class: closed ? "line area" : "line" }), ...dots];
  }
}
