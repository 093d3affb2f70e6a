// The speaker's window: this slide's notes, and the start of the next slide.

import { source } from "./deck.js";

const STYLE = `body { font: 22px/1.4 system-ui, sans-serif; margin: 1em }
  aside { font-size: 15px; color: #555; border-top: 1px solid; margin-top: 2em }
  aside :is(h1, h2, h3) { font-size: 1.2em }
  pre { white-space: pre-wrap }
  img, .jp-InternalAnchorLink, button { display: none }`;

/** A cell as HTML for another window. MathJax's styles are not there, so its maths is MathML. */
function copyOf(cell) {
  const rendered = cell.node.querySelector(".jp-RenderedMarkdown")?.cloneNode(true);
  for (const maths of rendered?.querySelectorAll("mjx-container") ?? []) {
    maths.replaceWith(maths.querySelector("math") ?? "…");
  }
  const plain = Object.assign(document.createElement("pre"), { textContent: source(cell) });
  return rendered?.innerHTML || plain.outerHTML;
}

export function writeNotes(speaker, { slides, index }) {
  const next = slides[index + 1]?.cells[0];
  speaker.document.title = "Speaker notes";
  speaker.document.body.innerHTML = `<style>${STYLE}</style>
    <h3>Slide ${index + 1} of ${slides.length}</h3>
    ${slides[index].notes.map(copyOf).join("") || "<p>No notes.</p>"}
    <aside>${next ? `<p>Next:</p>${copyOf(next)}` : "<p>This is the last slide.</p>"}</aside>`;
}
