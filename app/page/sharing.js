// The ways out: a link, the working as text, the graph as a picture, and paper.

import { byId, say } from "./built.js";
import { make } from "./figure.js";
import { notify } from "./notice.js";
import { ask } from "./python.js";
import { now } from "./session.js";
import { linkTo } from "./stored.js";

const [PIXELS, MARGIN, LINE] = [5, 8, 18]; // Pixels for each of the figure's units, and units.

/** @param {Promise<string>} text Safari copies only within a click, so it is given the promise. */
async function copy(text) {
  try {
    const blob = text.then((ready) => new Blob([ready], { type: "text/plain" }));
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    notify(say("COPIED"), 2);
  } catch {
    byId("to-copy", HTMLTextAreaElement).value = await text;
    byId("by-hand", HTMLDialogElement).showModal();
    byId("to-copy", HTMLTextAreaElement).select();
  }
}

/** The graph as it is shown, but black on white and without its handles. */
async function picture() {
  const panel = /** @type {Element} */ (byId("figure").querySelector("figure"));
  const drawing = /** @type {SVGSVGElement} */ (panel.querySelector("svg")?.cloneNode(true));
  const { width, height } = drawing.viewBox.baseVal;
  const rules = [...(byId("figure-style", HTMLLinkElement).sheet?.cssRules ?? [])];
  const light = rules.filter((rule) => rule instanceof CSSStyleRule).map((rule) => rule.cssText);
  const font = getComputedStyle(document.body).fontFamily;
  drawing.prepend(make("svg:style", {}, light.join("")));
  drawing.setAttribute("class", "line-figure");
  drawing.setAttribute("style", `font-family: ${font}; container-type: normal`);
  drawing.setAttribute("width", String(PIXELS * width));
  drawing.setAttribute("height", String(PIXELS * height));
  const image = new Image();
  const markup = new XMLSerializer().serializeToString(drawing);
  image.src = `data:image/svg+xml,${encodeURIComponent(markup)}`;
  await image.decode();

  const canvas = document.createElement("canvas");
  canvas.width = PIXELS * (width + 2 * MARGIN);
  canvas.height = PIXELS * (height + 2 * MARGIN + 3 * LINE);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(PIXELS, 0, 0, PIXELS, PIXELS * MARGIN, PIXELS * MARGIN);
  pen.drawImage(image, 0, 2 * LINE, width, height);
  Object.assign(pen, { fillStyle: "#000", font: `13px ${font}`, textBaseline: "top" });
  pen.fillText(panel.querySelector(".y-label")?.textContent ?? "", 0, LINE + 4, width);
  pen.textAlign = "center";
  const xLabel = panel.querySelector(".x-label")?.textContent ?? "";
  pen.fillText(xLabel, width / 2, 2 * LINE + height + 2, width);
  pen.font = `bold 14px ${font}`;
  pen.fillText(byId("equation").textContent ?? "", width / 2, 0, width);
  return canvas.toDataURL("image/png");
}

byId("copy-link").addEventListener("click", () => {
  copy(Promise.resolve(new URL(`#${linkTo(now)}`, location.href).href));
});
byId("copy-latex").addEventListener("click", () => copy(ask("latex")));
byId("copy-markdown").addEventListener("click", () => copy(ask("markdown")));
byId("print").addEventListener("click", () => print());
byId("save-plot").addEventListener("click", async () => {
  const link = make("a", { href: await picture(), download: "leastline.png" });
  /** @type {HTMLElement} */ (link).click();
});
