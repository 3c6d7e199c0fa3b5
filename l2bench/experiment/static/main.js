// Leads a participant through the phases, from wherever they left off.

import { preload } from "./audio.js";
import { choose } from "./choice.js";
import { classroom } from "./classroom.js";
import { html } from "./elements.js";
import { classPhoto, listener, wall } from "./figures.js";
import { game } from "./game.js";
import { identification } from "./identification.js";
import { request } from "./network.js";
import { ask, button, card } from "./screens.js";
import { Session } from "./session.js";
import { soundCheck } from "./sound-check.js";

const experiment = await request("api/experiment");
const { title, words, phases } = experiment;
const session = new Session(experiment);

const TASKS = {
  async consent(phase) {
    await session.save(await agreement(phase, phase.steps[0].number));
  },
  "sound-check": soundCheck,
  classroom: introduced(classroom, classPhoto),
  identification: introduced(identification, listener),
  game: introduced(game, wall),
};

function introduced(task, picture) {
  return async (phase, context) => {
    await ask("intro", picture(), phase.title, phase.text, [phase.done ? words.resume : words.start]);
    await task(phase, context);
  };
}

/** Never resolves for someone who declines. */
async function agreement(phase, step) {
  if (await ask("consent", "", phase.title, phase.text, [words.agree, words.decline])) {
    return { step, choice: "agreed" };
  }
  card("declined", classPhoto(), title, words.declined);
  return new Promise(() => {});
}

async function welcome() {
  if (!session.isKnown) {
    await ask("welcome", classPhoto(), title, words.welcome, [words.start]);
    // The server learns nothing of a visitor who does not agree to the first phase.
    return session.begin(phases[0].task === "consent" ? [await agreement(phases[0], 0)] : []);
  }
  const labels = [words.resume, words.someone_else];
  while (!(await ask("welcome", classPhoto(), title, words.welcome_back, labels))) {
    if (confirm(words.someone_else_warning)) await session.forget();
  }
}

async function load(steps) {
  const bar = html("progress", { value: 0 });
  card("loading", listener(), title, words.loading, bar);
  const addresses = steps.flatMap(({ sound, left, right }) => [sound, left, right]);
  await preload(new Set(addresses.filter(Boolean)), (share) => (bar.value = share));
}

async function run() {
  await welcome();
  const progress = await session.open();
  const all = progress.steps.map((step, number) => ({ ...step, number }));
  const remaining = all.slice(progress.next);
  await load(remaining);
  for (const phase of phases) {
    const belongs = (step) => step.phase === phase.name;
    const [steps, total] = [remaining.filter(belongs), all.filter(belongs).length];
    if (!steps.length) continue;
    await TASKS[phase.task]({ ...phase, steps, total, done: total - steps.length }, { words, session });
  }
  const next = button(words.someone_else, "quiet");
  card("finished", classPhoto(), words.thanks, words.finished, html("code", {}, progress.listener), next);
  await choose([next]);
  await session.forget();
}

document.title = title;
document.documentElement.lang = words.language;
document.getElementById("offline").textContent = words.offline;
// Any failure ends the session, so that nobody goes on answering while nothing is saved.
addEventListener("unhandledrejection", () => card("failed", "", title, words.failed));
run();
