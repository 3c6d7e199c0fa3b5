// The teacher says a sound, and two pupils imitate it.

import { play } from "./audio.js";
import { html } from "./elements.js";
import { figure } from "./figures.js";
import { runTrials } from "./trials.js";

export function classroom(phase, context) {
  const { words } = context;
  const pupil = (side, key) =>
    html(
      "button",
      { type: "button", class: `pupil ${side}`, "aria-label": words[`${side}_pupil`] },
      figure(side),
      html("span", { class: "desk" }, html("kbd", {}, key)),
    );
  const pupils = { left: pupil("left", "←"), right: pupil("right", "→") };
  const teacher = html("div", { class: "teacher" }, figure("teacher"));
  const furniture = ["window", "board", "clock"].map((name) => html("div", { class: name }));
  return runTrials(phase, context, {
    scene: html("div", { class: "room" }, ...furniture, teacher, pupils.left, pupils.right),
    question: words.who_was_better,
    buttons: Object.values(pupils),
    choices: Object.keys(pupils),
    keys: ["ArrowLeft", "ArrowRight"],
    async present(step) {
      await play(step.sound, teacher, phase.pause);
      for (const side of step.first === "left" ? ["left", "right"] : ["right", "left"]) {
        await play(step[side], pupils[side], phase.pause);
      }
    },
  });
}
