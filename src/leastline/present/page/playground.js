// Draws the reader's line over two still pictures. playground.py explains the numbers.
"use strict";

const model = JSON.parse(document.getElementById("model").textContent);
const { data, map, loss, lever } = model;
const byId = (id) => document.getElementById(id);
const throughOrigin = model.height.limit === 0;
const [left, ceiling, width, height] = data.box;

// The line, in steps of slope and of height. Only the best line lies between steps.
let line = { i: 0, j: 0, best: false };

function place(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element?.setAttribute(name, value);
}

function within(steps, slider) {
  return Math.max(-slider.limit, Math.min(slider.limit, Math.round(steps)));
}

function moveTo(i, j) {
  line = { i: within(i, model.slope), j: within(j, model.height), best: false };
  draw();
}

function showBest() {
  line = { i: model.slope.best, j: model.height.best, best: true };
  draw();
}

function timesTen(exponent) {
  const raised = [...String(exponent)].map((sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[sign] ?? "⁻");
  return ` × 10${raised.join("")}`;
}

// A coefficient of the line, with every digit. It may have more than a Number can hold.
function coefficient(name) {
  if (line.best) return model.best[name];
  const [start, bySlope, byHeight] = model[name].terms.map(BigInt);
  const whole = start + bySlope * BigInt(line.i) + byHeight * BigInt(line.j);
  const digits = String(whole < 0n ? -whole : whole);
  const sign = whole < 0n ? "−" : "";
  const { exponent } = model[name];
  if (whole === 0n) return "0";
  if (exponent > 6 || exponent + digits.length < -5) {
    const mantissa = digits.replace(/^(.)(?=.)/, "$1.");
    return sign + mantissa + timesTen(exponent + digits.length - 1);
  }
  if (exponent >= 0) return sign + digits + "0".repeat(exponent);
  const padded = digits.padStart(1 - exponent, "0");
  return `${sign}${padded.slice(0, exponent)}.${padded.slice(exponent)}`;
}

// A value of S, given in units of 10 to the power of loss.exponent.
function lossText(value) {
  if (value === 0) return "0";
  const [mantissa, own] = value.toExponential(6).split("e");
  const exponent = Number(own) + loss.exponent;
  if (exponent < -4 || exponent > 6) return Number(mantissa) + timesTen(exponent);
  return String(Number(`${mantissa}e${exponent}`));
}

// How far a line is from the best one, in steps.
function offsets({ i, j }) {
  return [i - model.slope.best, j - model.height.best];
}

function alongBox(x, [atLeft, atRight]) {
  return atLeft + ((x - left) / width) * (atRight - atLeft);
}

function lineY(x) {
  const [tilt, lift] = offsets(line);
  return alongBox(x, data.ends) + tilt * alongBox(x, data.bySlope) + lift * data.byHeight;
}

function squares() {
  const rising = lineY(left + width) < lineY(left);
  const outlines = data.rows.map(([x, y, share]) => {
    const foot = lineY(x);
    const side = (y - foot) * share;
    const across = rising ? side : -side;
    return `<path d="M${x} ${y}V${foot}h${across}v${side}h${-across}"/>`;
  });
  return outlines.join("");
}

function handleAt(x) {
  return { cx: x, cy: Math.max(ceiling, Math.min(ceiling + height, lineY(x))) };
}

// The slope's handle is at the end that is farther from what the line turns about.
const slopeHandleX = left + width * (data.centre < left + 0.6 * width ? 0.9 : 0.1);

function draw() {
  const [tilt, lift] = offsets(line);
  const excess = loss.tilt * tilt ** 2 + loss.lift * (lift + lever * tilt) ** 2;
  place(byId("line"), { x1: left, y1: lineY(left), x2: left + width, y2: lineY(left + width) });
  byId("squares").innerHTML = squares();
  place(byId("slope-handle"), handleAt(slopeHandleX));
  place(byId("height-handle"), handleAt(data.centre));
  place(byId("marker"), {
    cx: map.x + tilt * map.bySlope,
    cy: map.y + (throughOrigin ? excess / loss.rise : lift) * map.up,
  });
  for (const output of document.querySelectorAll("output[data-coefficient]")) {
    output.value = coefficient(output.dataset.coefficient);
  }
  for (const [id, steps, name] of [["slope", line.i, "a"], ["height", line.j, "c"]]) {
    if (byId(id)) byId(id).value = Math.round(steps);
    place(byId(id), { "aria-valuetext": coefficient(name) });
  }
  byId("loss").value = lossText(loss.least + excess);
}

function onDrag(element, move) {
  element?.addEventListener("pointerdown", (start) => {
    const svg = element.closest("svg");
    const began = line;
    const follow = (event) => {
      const toPicture = svg.getScreenCTM().inverse();
      move(new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture), began);
    };
    start.preventDefault();
    element.setPointerCapture(start.pointerId);
    element.addEventListener("pointermove", follow);
    const stop = () => element.removeEventListener("pointermove", follow);
    element.addEventListener("lostpointercapture", stop, { once: true });
  });
  // Browsers ignore touch-action on the parts of an SVG, and would scroll the page instead.
  element?.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
}

function toMapPoint({ x, y }) {
  moveTo(model.slope.best + (x - map.x) / map.bySlope, model.height.best + (y - map.y) / map.up);
}

// The line turns about its middle, whose height is that of when the drag began.
onDrag(byId("slope-handle"), ({ y }, began) => {
  const perStep = alongBox(slopeHandleX, data.bySlope) - lever * data.byHeight;
  const i = within(line.i + (y - lineY(slopeHandleX)) / perStep, model.slope);
  moveTo(i, began.j + lever * (began.i - i));
});
onDrag(byId("height-handle"), ({ y }) => {
  moveTo(line.i, line.j + (y - lineY(data.centre)) / data.byHeight);
});
onDrag(byId("marker"), toMapPoint);
byId("slope").addEventListener("input", ({ target }) => moveTo(target.valueAsNumber, line.j));
byId("height")?.addEventListener("input", ({ target }) => moveTo(line.i, target.valueAsNumber));
byId("best").addEventListener("click", showBest);

byId("least").value = lossText(loss.least);
// Start from a line that is plainly wrong, so that there are squares to shrink.
const startTilt = model.slope.limit * (data.ends[1] <= data.ends[0] ? -0.35 : 0.35);
moveTo(startTilt, Math.sqrt(loss.rise / loss.lift) / 5 - lever * startTilt);
// On paper nobody can move it, so a line that the reader has not touched gives way to the best.
const untouched = line;
window.addEventListener("beforeprint", () => line === untouched && showBest());
