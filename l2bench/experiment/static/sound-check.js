// The participant goes on after counting a random number of beeps correctly.

import { beep } from "./audio.js";
import { choose, disable } from "./choice.js";
import { html } from "./elements.js";
import { listener } from "./figures.js";
import { button, card } from "./screens.js";

const COUNTS = ["1", "2", "3", "4", "5"];

export async function soundCheck(phase, { words, session }) {
  const start = button(words.play_beeps);
  const counts = COUNTS.map((count) => button(count, "label"));
  const prompt = html("p", { class: "prompt", "aria-live": "polite" });
  const row = html("div", { class: "row" }, ...counts);
  card("sound-check", listener(), phase.title, phase.text, start, prompt, row);
  disable(counts);
  start.focus({ focusVisible: false });
  await choose([start]);
  for (;;) {
    const beeps = 2 + Math.floor(Math.random() * 4);
    prompt.textContent = words.listen;
    await beep(beeps);
    prompt.textContent = words.count_beeps;
    const { index } = await choose([...counts, start], COUNTS);
    if (index + 1 === beeps) return session.save({ step: phase.steps[0].number });
    if (index < counts.length) {
      prompt.textContent = words.wrong_count;
      await choose([start]);
    }
  }
}
