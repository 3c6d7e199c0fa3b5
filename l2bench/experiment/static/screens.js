// The frames that every phase is shown in.

import { choose } from "./choice.js";
import { html } from "./elements.js";

export function show(name, ...content) {
  document.querySelector("main").replaceChildren(html("section", { class: name }, ...content));
  scrollTo(0, 0);
}

export function button(label, kind = "") {
  return html("button", { type: "button", class: `button ${kind}` }, label);
}

export function card(name, picture, title, text, ...rest) {
  const paragraphs = text.split(/\n\s*\n/).map((part) => html("p", { dir: "auto" }, part));
  show(`card ${name}`, picture, html("h1", { dir: "auto" }, title), ...paragraphs, ...rest);
}

/** A card with buttons, of which the first is the usual one. Resolves with whether it was chosen. */
export async function ask(name, picture, title, text, labels) {
  const buttons = labels.map((label, i) => button(label, i ? "quiet" : ""));
  card(name, picture, title, text, html("div", { class: "row" }, ...buttons));
  // Consent is never one stray key press away.
  if (name !== "consent") buttons[0].focus({ preventScroll: true, focusVisible: false });
  return (await choose(buttons)).index === 0;
}

/** Shows a phase under its title and progress. Returns a function that takes the steps done. */
export function stage(phase, ...content) {
  const bar = html("progress", { max: phase.total, "aria-label": phase.title });
  const count = html("span", { class: "count" });
  show(`stage ${phase.task}`, html("header", {}, html("h1", {}, phase.title), bar, count), ...content);
  const advance = (done) => {
    bar.value = done;
    count.textContent = `${done} / ${phase.total}`;
  };
  advance(phase.done);
  return advance;
}
