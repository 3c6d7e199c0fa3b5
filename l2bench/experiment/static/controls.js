// Steers the bat by mouse, finger or keyboard.

import { FIELD } from "./arena.js";

const KEY_SPEED = 720;
const DIRECTIONS = { ArrowLeft: -1, KeyA: -1, ArrowRight: 1, KeyD: 1 };

export class Controls {
  paused = false;
  #held = new Set();
  #listening = new AbortController();

  constructor(arena, field) {
    this.arena = arena;
    const on = (type, action) => addEventListener(type, action, { signal: this.#listening.signal });
    const follow = ({ clientX }) => {
      const { left, width } = field.getBoundingClientRect();
      if (!this.paused) arena.moveBat(((clientX - left) / width) * FIELD.width);
    };
    on("pointermove", follow);
    on("pointerdown", follow);
    on("pointerup", () => this.#go()); // on release, so that a finger can aim first
    on("blur", () => this.#pause());
    on("keyup", ({ code }) => this.#held.delete(code));
    on("keydown", (event) => {
      if (event.code in DIRECTIONS) this.#held.add(event.code);
      else if (["Space", "Enter", "ArrowUp"].includes(event.code)) this.#go();
      else if (["Escape", "KeyP"].includes(event.code)) this.#pause();
      else return;
      event.preventDefault();
    });
  }

  steer(seconds) {
    const direction = Math.sign([...this.#held].reduce((sum, code) => sum + DIRECTIONS[code], 0));
    this.arena.moveBat(this.arena.bat.x + direction * KEY_SPEED * seconds);
  }

  release() {
    this.#listening.abort();
  }

  #go() {
    this.paused = false;
    this.arena.launch();
  }

  #pause() {
    this.paused = !this.arena.waiting;
    this.#held.clear();
  }
}
