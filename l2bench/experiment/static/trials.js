// The loop that both tests share: play, ask, save.

import { choose, disable } from "./choice.js";
import { html } from "./elements.js";
import { stage } from "./screens.js";

export async function runTrials(phase, { words, session }, test) {
  const prompt = html("p", { class: "prompt", "aria-live": "polite" });
  const advance = stage(phase, test.scene, prompt, test.panel ?? "");
  disable(test.buttons);
  for (const [i, step] of phase.steps.entries()) {
    prompt.textContent = words.listen;
    await test.present(step);
    prompt.textContent = test.question;
    const { index, rt } = await choose(test.buttons, test.keys);
    const saved = session.save({ step: step.number, choice: test.choices[index], rt });
    const nod = test.buttons[index].animate({ scale: [1, 1.06, 1] }, 200);
    await Promise.all([saved, nod.finished]);
    advance(phase.done + i + 1);
  }
}
