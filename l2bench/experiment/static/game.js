// The training: each hit of the bat plays the next sound, until all have played.

import { Arena, FIELD } from "./arena.js";
import { ArenaView } from "./arena-view.js";
import { play } from "./audio.js";
import { Controls } from "./controls.js";
import { isOffline } from "./network.js";
import { stage } from "./screens.js";

const LONGEST_FRAME = 0.05; // seconds; a slow device gets a slower game, not a jumping ball

export async function game(phase, { words, session }) {
  let { done } = phase;
  let playing = false;
  let saved;
  // Levels follow the sounds heard, not skill, so that everybody meets the same ones.
  const level = () => Math.floor((done * phase.levels) / phase.total);
  const arena = new Arena(level(), phase.levels);
  const view = new ArenaView(words);
  const advance = stage(phase, view.element);
  const controls = new Controls(arena, view.element);

  async function playNext() {
    const step = phase.steps[done - phase.done];
    playing = true;
    await play(step.sound, view.bat);
    saved = session.save({ step: step.number }); // only what was heard to its end
    advance(++done);
    playing = false;
  }

  view.draw(arena, words.launch);
  for (let before = await nextFrame(); done < phase.total && view.element.isConnected; ) {
    const now = await nextFrame();
    const seconds = Math.min((now - before) / 1000, LONGEST_FRAME);
    before = now;
    const halted = controls.paused || isOffline();
    if (!halted && done < phase.total) {
      controls.steer(seconds);
      if (arena.advance(seconds)) {
        view.ripple(arena.ball);
        if (!playing) playNext();
      }
      // A new wall waits until the ball is well below it.
      if (level() > arena.level && arena.ball.y > FIELD.height / 2) {
        arena.enter(level());
        view.announce(`${words.level} ${level() + 1}`);
      }
    }
    view.draw(arena, halted ? words.paused : arena.waiting ? words.launch : "");
  }
  controls.release();
  await Promise.all([saved, view.announce(words.well_played)]);
}

const nextFrame = () => new Promise(requestAnimationFrame);
