// @ts-check
// The interactive figure: points, a line to move, its residuals, S and the map of S.
// figure.py describes what to draw, and trial_lines.py explains the steps. Styles: figure.css.

/**
 * @typedef {[number, number]} Pair
 *
 * @typedef {object} Axis Every position is a place on an axis.
 * @property {string} label
 * @property {Pair} limits
 * @property {[number, string][]} ticks
 * @property {number} origin A place p stands for the value origin + p × unit.
 * @property {number} unit
 *
 * @typedef {{title: string, x: Axis, y: Axis}} Frame
 * @typedef {{points: Pair[], label: string, labelAt: number}} Curve
 * @typedef {{terms: string[], spare: number, exponent: number, best: string}} Digits
 * @typedef {"slope" | "height" | "intercept"} Coefficient
 *
 * @typedef {object} Lines The lines to choose among, each a pair of steps [slope, height].
 * @property {Record<Coefficient | "loss" | "least" | "best" | "reached" | "magnified", string>
 *   & {notes: string[]}} words A coefficient with no name is not shown.
 * @property {Pair} limits The most steps to either side.
 * @property {Pair} best The exact best line, a sliver of a step from [0, 0].
 * @property {Record<Coefficient, Digits>} digits
 * @property {{least: number, leastText: string, tilt: number, lift: number, lever: number,
 *   exponent: number}} loss S / 10^exponent = least + tilt i² + lift (j + lever i)², from the best.
 * @property {number} pivot The x that the line turns about.
 * @property {Pair} span Two places in x.
 * @property {Pair} ends The best line's y at those.
 * @property {Pair} bySlope How far one step of slope moves it there.
 * @property {number} byHeight How far one step of height moves it.
 * @property {[number, number, number][]} squares x, y, and the side for a residual of 1.
 * @property {boolean} magnifies Whether squares too small to see may be enlarged.
 * @property {Frame & {curves: Curve[], best: Pair, across: number, up: [number, number, number]}}
 *   map The marker moves across by a step of slope; and up by one of slope, of height, and by S.
 *
 * @typedef {object} Description
 * @property {Frame & {points: Pair[], leftOut: Pair[], bars: number[]}} data With known errors,
 *   `bars` has how far each point's bar reaches to either side.
 * @property {Lines} [lines] Absent while the points have no line.
 *
 * @typedef {{index: number, leftOut: boolean}} Which A place in `points` or in `leftOut`.
 *
 * @typedef {object} Hooks The figure changes no data. It reports, and is given a new description.
 * @property {(values: Pair) => void} [onAdd] Empty space was tapped.
 * @property {(point: Which, values: (number | null)[], done: boolean) => void} [onMove] A point is
 *   dragged. A value is null while the point has hardly moved along that axis.
 * @property {(point: Which) => void} [onToggle] A point was tapped.
 * @property {(line?: string[]) => void} [onCompare] The reader's slope and intercept, when they ask
 *   for the best line; and nothing, once theirs is no longer shown beside it.
 *
 * @typedef {object} View
 * @property {"squares" | "segments" | "none"} residuals
 * @property {boolean} trying Whether the reader moves the line. If not, it is the best one.
 * @property {boolean} editing Whether the reader may add, move and tap points.
 */

const [WIDTH, HEIGHT] = [360, 270];
const FINGER = 22; // The radius within which a touch catches a handle or a point.
const LEAST_STEP = 1.5; // A handle moves this far for a step, even if the line moves less.
const LEAST_SIDE = 6;
const WOBBLE = 5; // A finger moves this far without meaning to.

/**
 * Makes an element. Children that are strings become text, never markup.
 * @param {string} name With "svg:" before it for a part of a drawing.
 * @param {Record<string, string | number>} [attributes]
 * @param {(Node | string)[]} children
 */
export function make(name, attributes = {}, ...children) {
  const space = name.startsWith("svg:") ? "2000/svg" : "1999/xhtml";
  const element = document.createElementNS(`http://www.w3.org/${space}`, name.replace("svg:", ""));
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.append(...children);
  return element;
}

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @type {(value: number, from: Pair, to: Pair) => number} */
const rescale = (value, [a, b], [c, d]) => c + ((value - a) / (b - a)) * (d - c);

/**
 * A whole number times a power of ten, as a person writes it.
 * @param {bigint} whole
 * @param {number} exponent
 * @returns {string}
 */
function written(whole, exponent) {
  if (whole < 0n) return `−${written(-whole, exponent)}`;
  if (whole === 0n) return "0";
  if (whole % 10n === 0n) return written(whole / 10n, exponent + 1);
  const digits = String(whole);
  const first = exponent + digits.length - 1;
  if (first < -4 || (first > 6 && exponent > 0)) {
    const raised = [...String(first)].map((sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(sign)] ?? "⁻");
    return `${written(whole, 1 - digits.length)} × 10${raised.join("")}`;
  }
  if (exponent >= 0) return digits + "0".repeat(exponent);
  const padded = digits.padStart(1 - exponent, "0");
  return `${padded.slice(0, exponent)}.${padded.slice(exponent)}`;
}

/** @type {(digits: Digits, line: Pair) => string} It may have more digits than a Number holds. */
function coefficientText({ terms, spare, exponent, best }, [i, j]) {
  if (!i && !j) return best;
  const [start, bySlope, byHeight] = terms.map(BigInt);
  const sum = start + bySlope * BigInt(i) + byHeight * BigInt(j);
  const half = BigInt(sum < 0n ? -spare / 2 : spare / 2);
  return written((sum + half) / BigInt(spare), exponent);
}

/** @type {(value: number, exponent: number) => string} */
function lossText(value, exponent) {
  const [mantissa, own] = value.toExponential(4).split("e");
  return written(BigInt(mantissa.replace(".", "")), Number(own) - 4 + exponent);
}

/** A pair of axes, with a layer that stands still and a layer that moves. */
class Panel {
  title = make("figcaption");
  xLabel = make("div", { class: "x-label" });
  yLabel = make("div", { class: "y-label" });
  grid = make("svg:g", { class: "grid" });
  still = make("svg:g");
  moving = make("svg:svg"); // A drawing within the drawing, so that it clips.
  handles = make("svg:g");
  svg = /** @type {SVGSVGElement} */ (
    make("svg:svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": "true" })
  );
  element = make("figure", {}, this.title, this.yLabel, this.svg, this.xLabel);
  /** @type {Pair} */ across = [0, WIDTH - 12];
  /** @type {Pair} */ up = [HEIGHT - 20, 8];

  /** @param {Frame} frame */
  constructor(frame) {
    this.frame = frame;
    this.svg.append(this.grid, this.moving, this.still, this.handles);
  }

  /** @param {Frame} frame */
  setFrame(frame) {
    this.frame = frame;
    this.title.textContent = frame.title;
    this.xLabel.textContent = frame.x.label;
    this.yLabel.textContent = frame.y.label;
    this.across[0] = 10 + 7.5 * Math.max(2, ...frame.y.ticks.map(([, text]) => text.length));
    const [[left, right], [bottom, top]] = [this.across, this.up];
    const box = { x: left, y: top, width: right - left, height: bottom - top };
    for (const [key, value] of Object.entries({ ...box, viewBox: Object.values(box).join(" ") })) {
      this.moving.setAttribute(key, String(value));
    }
    this.grid.replaceChildren(
      ...frame.x.ticks.flatMap(([place, text]) => {
        const [x, half] = [this.x(place), 3.8 * text.length];
        const at = { x: clamp(x, half, WIDTH - half), y: bottom + 16, "text-anchor": "middle" };
        return [make("svg:path", { d: `M${x} ${top}V${bottom + 4}` }), make("svg:text", at, text)];
      }),
      ...frame.y.ticks.flatMap(([place, text]) => {
        const y = this.y(place);
        const at = { x: left - 6, y: y + 4, "text-anchor": "end" };
        return [make("svg:path", { d: `M${left - 4} ${y}H${right}` }), make("svg:text", at, text)];
      }),
      make("svg:path", { class: "spine", d: `M${left} ${top}V${bottom}H${right}` }),
    );
  }

  /** @param {number} place */
  x(place) {
    return rescale(place, this.frame.x.limits, this.across);
  }

  /** @param {number} place */
  y(place) {
    return rescale(place, this.frame.y.limits, this.up);
  }

  /** @type {(at: Pair) => Pair} The nearest position that is inside the axes. */
  inside([x, y]) {
    return [clamp(x, ...this.across), clamp(y, this.up[1], this.up[0])];
  }

  /** @param {Pair} at */
  has(at) {
    return String(this.inside(at)) === String(at);
  }

  /** @type {(event: MouseEvent) => Pair} */
  position({ clientX, clientY }) {
    const point = new DOMPoint(clientX, clientY);
    const { x, y } = point.matrixTransform(this.svg.getScreenCTM()?.inverse());
    return [x, y];
  }

  /** @type {(at: Pair) => Pair} The values that a position stands for, to a finger's precision. */
  values(at) {
    const [right, down] = this.inside(at);
    /** @type {(axis: Axis, position: number, ends: Pair) => number} */
    function value({ origin, unit, limits }, position, ends) {
      const place = Math.floor(Math.log10((unit * (limits[1] - limits[0])) / 40));
      const exact = origin + unit * rescale(position, ends, limits);
      return Number(`${BigInt(Math.round(exact / 10 ** place))}e${place}`);
    }
    return [value(this.frame.x, right, this.across), value(this.frame.y, down, this.up)];
  }

  /** @type {(data: Description["data"]) => boolean} Whether these axes would do for other points. */
  holds({ x, y, points }) {
    return [x, y].every(({ origin, unit, label }, which) => {
      const own = which ? this.frame.y : this.frame.x;
      const within = (/** @type {Pair} */ point) =>
        Math.abs(rescale(point[which], own.limits, [-1, 1])) < 0.99;
      const alike = origin === own.origin && unit === own.unit && label === own.label;
      return alike && points.every(within);
    });
  }

  /**
   * Follows a pointer from its press to its release, through any redrawing.
   * @param {PointerEvent} press
   * @param {(at: Pair, moved: Pair, done: boolean) => void} follow
   */
  drag(press, follow) {
    const [start, listening] = [this.position(press), new AbortController()];
    let at = start;
    /** @param {PointerEvent} event */
    const listener = (event) => {
      if (event.pointerId !== press.pointerId) return;
      const done = event.type !== "pointermove";
      if (done) listening.abort();
      else at = this.position(event);
      follow(at, [at[0] - start[0], at[1] - start[1]], done);
    };
    press.preventDefault();
    this.svg.setPointerCapture(press.pointerId);
    this.svg.addEventListener("pointermove", listener, { signal: listening.signal });
    this.svg.addEventListener("lostpointercapture", listener, { signal: listening.signal });
  }
}

/**
 * Adds something round to take hold of. The wide, faint rim is for a finger.
 * @type {(panel: Panel, name: string, onPress: (press: PointerEvent) => void) => Element}
 */
function handleOn(panel, name, onPress) {
  const parts = [FINGER, 7].map((r) => make("svg:circle", { r }));
  const element = /** @type {SVGElement} */ (make("svg:g", { class: `handle ${name}` }, ...parts));
  element.addEventListener("pointerdown", onPress);
  panel.handles.append(element);
  return element;
}

export class Figure {
  #data;
  #map;
  #description;
  #hooks;
  /** @type {View} */ #view = { residuals: "squares", trying: true, editing: false };
  /** @type {Pair | undefined} The reader's line, once they have moved it. */ #chosen;
  /** @type {Pair | undefined} Theirs, while it is shown beside the best. */ #compared;
  #holdingPoint = false;
  #printing = false;
  /** A page may add to this, below the button. */ controls = make("div", { class: "controls" });
  #notes = make("div", { class: "notes" });
  #handles;
  /** @type {Record<string, Element>} */ #labels = {};
  /** @type {Record<string, Element>} */ #outputs = {};
  /** @type {HTMLInputElement[]} */ #sliders = [];
  #button = make("button", { type: "button" });

  /**
   * @param {HTMLElement} root It is emptied and filled.
   * @param {Description} description
   * @param {Hooks} [hooks]
   */
  constructor(root, description, hooks = {}) {
    this.root = root;
    this.#description = description;
    this.#hooks = hooks;
    this.#data = new Panel(description.data);
    this.#map = new Panel(description.data);
    this.#handles = [
      handleOn(this.#data, "slope-handle", (press) => this.#dragHandle(press, 0)),
      handleOn(this.#data, "height-handle", (press) => this.#dragHandle(press, 1)),
      handleOn(this.#map, "marker", (press) => this.#dragMarker(press)),
    ];
    this.#makeControls();
    this.#listenForPoints();
    const board = make("div", {}, this.#data.element, this.controls, this.#map.element);
    root.classList.add("line-figure");
    root.replaceChildren(board, this.#notes);
    // On paper nobody can move it, so a line that the reader has not touched gives way to the best.
    for (const type of ["beforeprint", "afterprint"]) {
      window.addEventListener(type, () => {
        this.#printing = type === "beforeprint";
        this.#drawLine();
      });
    }
    this.update(description);
  }

  /**
   * Shows new data. The reader's line keeps its distance from the best one.
   * @param {Description} description
   * @param {{view?: Partial<View>, keepAxes?: boolean}} [how] Axes are kept if they hold the points.
   */
  update(description, { view, keepAxes = false } = {}) {
    this.#description = description;
    if (view?.trying && !this.#view.trying) this.#chosen = undefined;
    Object.assign(this.#view, view);
    this.#compare(undefined);
    const { data, lines } = description;
    // Axes must not slide under a finger.
    const kept = this.#holdingPoint || (keepAxes && this.#data.holds(data));
    this.#data.setFrame(kept ? { ...this.#data.frame, title: data.title } : data);
    this.#drawPoints();
    const trying = Boolean(lines) && this.#view.trying;
    this.root.classList.toggle("trying", trying);
    const notes = this.#view.residuals === "squares" ? (lines?.words.notes ?? []) : [];
    this.#notes.replaceChildren(...notes.map((note) => make("p", {}, note)));
    if (lines) {
      this.#drawMap(lines.map);
      this.#nameControls(lines);
    }
    this.#drawLine();
  }

  /** @returns {Pair} The line that is shown. At first it is plainly wrong, with squares to shrink. */
  get #line() {
    const { lines } = this.#description;
    if (!lines || !this.#view.trying || (this.#printing && !this.#chosen)) return [0, 0];
    const [most, highest] = lines.limits;
    const flatter = lines.ends[1] >= lines.ends[0] ? -1 : 1;
    const [i, j] = this.#chosen ?? [0.35 * flatter * most, 0.2 * highest];
    return [clamp(Math.round(i), -most, most), clamp(Math.round(j), -highest, highest)];
  }

  /** @param {Pair} line */
  #moveTo(line) {
    this.#chosen = line;
    this.#compare(undefined);
    this.#drawLine();
  }

  #showBest() {
    const line = this.#line;
    if (line[0] || line[1]) this.#compare(line);
    this.#chosen = [0, 0];
    this.#drawLine();
  }

  /** @param {Pair | undefined} line */
  #compare(line) {
    const digits = this.#description.lines?.digits;
    if (line === this.#compared) return;
    this.#compared = line;
    const both = line && digits && [digits.slope, digits.intercept];
    this.#hooks.onCompare?.(both?.map((each) => coefficientText(each, line ?? [0, 0])));
  }

  #makeControls() {
    for (const name of ["slope", "height", "intercept", "loss", "least"]) {
      this.#labels[name] = make("span");
      this.#outputs[name] = make("output", { "aria-live": name === "loss" ? "polite" : "off" });
      const row = make("div", { class: name }, this.#labels[name], this.#outputs[name]);
      if (name === "slope" || name === "height") {
        const slider = /** @type {HTMLInputElement} */ (make("input", { type: "range" }));
        slider.addEventListener("input", () => {
          this.#moveTo([this.#sliders[0].valueAsNumber, this.#sliders[1].valueAsNumber]);
        });
        this.#sliders.push(slider);
        row.append(slider);
      }
      this.controls.append(row);
    }
    this.#outputs.reached = make("output", { class: "reached" });
    this.#button.addEventListener("click", () => this.#showBest());
    this.controls.append(make("div", { class: "finish" }, this.#outputs.reached, this.#button));
  }

  /** @param {Lines} lines */
  #nameControls({ words, limits, loss }) {
    for (const name of /** @type {const} */ (["slope", "height", "intercept", "loss", "least"])) {
      this.#labels[name].textContent = words[name];
      this.#labels[name].parentElement?.toggleAttribute("hidden", !words[name]);
      this.#outputs[name].setAttribute("aria-label", words[name]);
    }
    this.#sliders.forEach((slider, which) => {
      [slider.min, slider.max] = [String(-limits[which]), String(limits[which])];
      slider.setAttribute("aria-label", which ? words.height : words.slope);
    });
    this.#handles[1].toggleAttribute("hidden", !limits[1]);
    this.#outputs.least.textContent = loss.leastText;
    this.#button.textContent = words.best;
  }

  #drawPoints() {
    const [panel, { points, leftOut, bars }] = [this.#data, this.#description.data];
    const r = clamp(24 / Math.sqrt(points.length), 1.2, 3.5);
    /** @type {(kind: string) => (point: Pair) => Element} */
    const dot = (kind) => (point) =>
      make("svg:circle", { class: kind, cx: panel.x(point[0]), cy: panel.y(point[1]), r });
    const d = bars.map((reach, index) => {
      const [x, y] = points[index];
      const [low, high] = [y - reach, y + reach].map((end) => panel.inside([0, panel.y(end)])[1]);
      return `M${panel.x(x) - 3} ${low}h6m-3 0V${high}m-3 0h6`;
    });
    panel.still.replaceChildren(
      make("svg:path", { class: "bars", d: d.join("") }),
      ...points.map(dot("point")),
      ...leftOut.filter(([x, y]) => panel.has([panel.x(x), panel.y(y)])).map(dot("left-out")),
    );
  }

  /** @param {Lines["map"]} map */
  #drawMap(map) {
    const panel = this.#map;
    panel.setFrame(map);
    const [paths, labels] = /** @type {Element[][]} */ ([[], []]);
    for (const { points, label, labelAt } of map.curves) {
      const corners = points.map(([x, y]) => [panel.x(x), panel.y(y)]);
      const [x, y] = corners[labelAt];
      const half = 3 * label.length;
      const at = { x: clamp(x, panel.across[0] + half, WIDTH - half), y: y + 4, class: "level" };
      paths.push(make("svg:polyline", { class: "contour", points: corners.join(" ") }));
      labels.push(make("svg:text", at, label));
    }
    const d = `M${panel.x(map.best[0]) - 5} ${panel.y(map.best[1])}h10m-5 -5v10`;
    panel.still.replaceChildren(...paths, ...labels, make("svg:path", { class: "minimum", d }));
  }

  /** @type {(lines: Lines, x: number, line: Pair) => number} A line's y on the drawing. */
  #height({ span, ends, bySlope, byHeight, best }, x, [i, j]) {
    const moved = (i - best[0]) * rescale(x, span, bySlope) + (j - best[1]) * byHeight;
    return this.#data.y(rescale(x, span, ends) + moved);
  }

  /**
   * Where a handle is, and how far down it goes for a step. Where the line hardly moves, as under
   * very unequal weights, the handle is geared up, and so leaves the line.
   * @type {(lines: Lines, which: number) => {at: Pair, perStep: number}}
   */
  #grip(lines, which) {
    const [panel, line] = [this.#data, this.#line];
    const farEnd = rescale(lines.pivot, panel.frame.x.limits, [0, 1]) < 0.6 ? 0.92 : 0.08;
    const x = which ? lines.pivot : rescale(farEnd, [0, 1], panel.frame.x.limits);
    const step = this.#height(lines, x, which ? [0, 1] : [1, 0]) - this.#height(lines, x, [0, 0]);
    const perStep = (Math.sign(step) || -1) * Math.max(Math.abs(step), LEAST_STEP);
    const y = this.#height(lines, x, line) + (perStep - step) * line[which];
    return { at: panel.inside([panel.x(x), y]), perStep };
  }

  #drawLine() {
    const [panel, { lines }, line] = [this.#data, this.#description, this.#line];
    if (!lines) return panel.moving.replaceChildren();
    /** @type {(which: Pair) => Record<string, number>} */
    const ends = (which) => {
      const [y1, y2] = panel.frame.x.limits.map((x) => this.#height(lines, x, which));
      return { x1: panel.across[0], y1, x2: panel.across[1], y2 };
    };
    const drawn = ends(line);
    panel.moving.replaceChildren(
      ...this.#residuals(lines, drawn.y2 < drawn.y1),
      ...(this.#compared ? [make("svg:line", { class: "compared", ...ends(this.#compared) })] : []),
      make("svg:line", { class: "line", ...drawn }),
    );

    const { loss, map, digits, words } = lines;
    const [i, j] = [line[0] - lines.best[0], line[1] - lines.best[1]];
    const excess = loss.tilt * i ** 2 + loss.lift * (j + loss.lever * i) ** 2;
    const up = i * map.up[0] + j * map.up[1] + excess * map.up[2];
    const marker = [this.#map.x(map.best[0] + i * map.across), this.#map.y(map.best[1] + up)];
    [this.#grip(lines, 0).at, this.#grip(lines, 1).at, marker].forEach((at, index) => {
      this.#handles[index].setAttribute("transform", `translate(${at})`);
    });
    for (const name of /** @type {const} */ (["slope", "height", "intercept"])) {
      this.#outputs[name].textContent = coefficientText(digits[name], line);
    }
    this.#sliders.forEach((slider, which) => {
      slider.valueAsNumber = line[which];
      slider.setAttribute(
        "aria-valuetext",
        coefficientText(digits[which ? "height" : "slope"], line),
      );
    });
    const least = !line[0] && !line[1];
    const sum = least ? loss.leastText : lossText(loss.least + excess, loss.exponent);
    this.#outputs.loss.textContent = sum;
    this.#outputs.reached.textContent = least ? words.reached : "";
  }

  /** @type {(lines: Lines, rising: boolean) => Element[]} */
  #residuals(lines, rising) {
    if (this.#view.residuals === "none") return [];
    const [panel, line] = [this.#data, this.#line];
    const rows = lines.squares.map(([x, y, share]) => {
      const foot = this.#height(lines, x, line);
      return { x: panel.x(x), y: panel.y(y), foot, side: (panel.y(y) - foot) * share };
    });
    const d = rows.map(({ x, y, foot }) => `M${x} ${y}V${foot}`).join("");
    const segments = make("svg:path", { class: "segments", d });
    if (this.#view.residuals === "segments") return [segments];

    const largest = Math.max(0, ...rows.map(({ side }) => Math.abs(side)));
    const tens = lines.magnifies && largest ? Math.ceil(Math.log10(LEAST_SIDE / largest)) : 0;
    const times = 10 ** Math.max(0, tens);
    // Each square lies on the side of its residual that the line does not cross, if there is room.
    const squares = rows.map(({ x, foot, side }) => {
      const [down, clear] = [side * times, side * times * (rising ? 1 : -1)];
      const fits = (/** @type {number} */ width) => panel.has([x + width, panel.up[0]]);
      const across = fits(clear) || !fits(-clear) ? clear : -clear;
      return make("svg:path", { d: `M${x} ${foot}v${down}h${across}v${-down}z` });
    });
    const style = { class: "squares", "fill-opacity": rows.length <= 50 ? 0.3 : 0.06 };
    const corner = { x: panel.across[rising ? 0 : 1] + (rising ? 6 : -6), y: panel.up[1] + 14 };
    const anchor = { "text-anchor": rising ? "start" : "end" };
    const note = times > 1 ? `${lines.words.magnified}${written(1n, tens)}` : "";
    return [
      make("svg:g", style, ...squares),
      segments,
      make("svg:text", { class: "magnified", ...corner, ...anchor }, note),
    ];
  }

  /** @type {(press: PointerEvent, which: number) => void} */
  #dragHandle(press, which) {
    const [{ lines }, [i, j]] = [this.#description, this.#line];
    if (!lines) return;
    const { perStep } = this.#grip(lines, which);
    this.#data.drag(press, (_, [, down]) => {
      this.#moveTo(which ? [i, j + down / perStep] : [i + down / perStep, j]);
    });
  }

  /** @param {PointerEvent} press */
  #dragMarker(press) {
    const [panel, { lines }, [i, j]] = [this.#map, this.#description, this.#line];
    if (!lines) return;
    const { best, across, up } = lines.map;
    const perSlope = panel.x(best[0] + across) - panel.x(best[0]);
    const [lean, perHeight] = up.map((move) => panel.y(best[1] + move) - panel.y(best[1]));
    panel.drag(press, (_, [right, down]) => {
      const tilt = Math.round(right / perSlope);
      this.#moveTo([i + tilt, perHeight ? j + (down - tilt * lean) / perHeight : 0]);
    });
  }

  /** @type {(at: Pair) => Which | undefined} The nearest point, if one may be edited. */
  #pointAt([x, y]) {
    const [panel, { points, leftOut }] = [this.#data, this.#description.data];
    if (!this.#view.editing) return undefined;
    const away = [...points, ...leftOut].map(([u, v]) =>
      Math.hypot(panel.x(u) - x, panel.y(v) - y),
    );
    const nearest = away.indexOf(Math.min(0.7 * FINGER, ...away));
    if (nearest < 0) return undefined;
    const left = nearest >= points.length;
    return { index: left ? nearest - points.length : nearest, leftOut: left };
  }

  #listenForPoints() {
    const [panel, { onAdd, onMove, onToggle }] = [this.#data, this.#hooks];
    let caught = false; // Whether the last press took hold of anything.
    panel.svg.addEventListener("pointerdown", (press) => {
      const point = press.defaultPrevented ? undefined : this.#pointAt(panel.position(press));
      caught = press.defaultPrevented || Boolean(point);
      if (!point) return;
      const { points, leftOut } = this.#description.data;
      const [x, y] = (point.leftOut ? leftOut : points)[point.index];
      panel.drag(press, (_, moved, done) => {
        const meant = moved.map((distance) => Math.abs(distance) > WOBBLE);
        const dragged = this.#holdingPoint || meant.includes(true);
        const values = panel.values([panel.x(x) + moved[0], panel.y(y) + moved[1]]);
        const changed = values.map((value, axis) => (meant[axis] ? value : null));
        this.#holdingPoint = dragged && !done;
        if (dragged) onMove?.(point, changed, done);
        else if (done) onToggle?.(point);
      });
    });
    panel.svg.addEventListener("click", (click) => {
      const at = panel.position(click);
      if (this.#view.editing && !caught && panel.has(at)) onAdd?.(panel.values(at));
    });
    // Browsers ignore touch-action on the parts of an SVG, and would scroll the page instead.
    panel.svg.addEventListener("touchstart", (touch) => caught && touch.preventDefault());
    this.#handles[2].addEventListener("touchstart", (touch) => touch.preventDefault());
  }
}
