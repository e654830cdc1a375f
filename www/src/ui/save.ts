// Hands files to the user.

import { render, type VNode } from "preact";

/** All that the page's style sheets do to a drawing. */
const PAINT = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "stroke-linejoin", "opacity"];
const TEXT = [
  "font-family",
  "font-size",
  "font-weight",
  "text-anchor",
  "dominant-baseline",
  "white-space",
  "paint-order",
];
/** Browsers refuse larger canvases. */
const MAX_PNG_SIDE = 16_000;

export function save(name: string, contents: BlobPart, type = "application/octet-stream"): void {
  const href = URL.createObjectURL(new Blob([contents], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}

/** The text of an SVG file that looks as the drawing does in the page. */
function standAlone(drawing: VNode): string {
  const holder = document.body.appendChild(Object.assign(document.createElement("div"), { hidden: true }));
  render(drawing, holder);
  const styles = Array.from(holder.querySelectorAll("*"), (element) => {
    const style = getComputedStyle(element);
    const names = element.closest("text") ? [...PAINT, ...TEXT] : PAINT;
    return [element, names.map((name) => `${name}:${style.getPropertyValue(name)}`).join(";")] as const;
  });
  for (const [element, style] of styles) element.setAttribute("style", style);
  const text = new XMLSerializer().serializeToString(holder.firstChild ?? holder);
  render(null, holder);
  holder.remove();
  return text;
}

export function saveSvg(name: string, drawing: VNode): void {
  save(`${name}.svg`, standAlone(drawing), "image/svg+xml");
}

export async function savePng(name: string, drawing: VNode): Promise<void> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(standAlone(drawing))}`;
  await image.decode();
  const scale = Math.min(2, MAX_PNG_SIDE / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  save(`${name}.png`, await canvas.convertToBlob(), "image/png");
}
