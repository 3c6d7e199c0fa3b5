// One sound, and a button for each label.

import { play } from "./audio.js";
import { html } from "./elements.js";
import { figure } from "./figures.js";
import { button } from "./screens.js";
import { runTrials } from "./trials.js";

export function identification(phase, context) {
  // Number keys serve only if every label gets one, and no label looks like one.
  const numbered = phase.options.length <= 9 && !phase.options.some((label) => /^\d$/.test(label));
  const keys = numbered ? phase.options.map((_, i) => String(i + 1)) : [];
  const buttons = phase.options.map((label) => button(html("span", {}, label), "label"));
  keys.forEach((key, i) => buttons[i].append(html("kbd", { "aria-hidden": true }, key)));
  const speaker = html("div", { class: "portrait" }, figure("teacher"));
  return runTrials(phase, context, {
    scene: speaker,
    panel: html("div", { class: "row" }, ...buttons),
    question: context.words.which_sound,
    buttons,
    choices: phase.options,
    keys,
    present: (step) => play(step.sound, speaker, phase.pause),
  });
}
