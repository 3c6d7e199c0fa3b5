// Draws the arena. Nothing in the picture depends on which sound plays.

import { BAT, FIELD, RADIUS } from "./arena.js";
import { set, svg } from "./elements.js";

const COLOURS = ["#ff6b8a", "#ff9f43", "#ffd45e", "#7be07b", "#4fc9f0", "#7f8cff", "#c88bff"];
const STAR = "l4 9 10 1-7 7 2 10-9-5-9 5 2-10-7-7 10-1z"; // from its top
const TRAIL = 7;
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

export class ArenaView {
  #shapes = new Map(); // of the bricks
  #wall = svg("g");
  #stars = svg("g");
  #effects = svg("g");
  #ball = svg("circle", { class: "ball", r: RADIUS });
  #trail = times(TRAIL, (i) => svg("circle", { class: "trail", r: RADIUS - i, cy: -RADIUS }));
  #level = svg("text", { class: "level", x: 20, y: 34 });
  #score = svg("text", { class: "score", x: FIELD.width - 20, y: 34 });
  #multiplier = svg("text", { class: "multiplier", x: FIELD.width / 2, y: 34 });
  #hint = svg("text", { class: "hint", x: FIELD.width / 2, y: 470 });
  bat = svg("rect", { class: "bat", y: BAT.y, height: BAT.height, rx: BAT.height / 2 });

  constructor(words) {
    this.words = words;
    const sky = times(60, () => {
      const [cx, cy] = [Math.random() * FIELD.width, Math.random() * FIELD.height];
      return svg("circle", { class: "speck", cx, cy, r: 0.5 + Math.random() });
    });
    this.element = svg(
      "svg",
      { class: "arena", viewBox: `0 0 ${FIELD.width} ${FIELD.height}` },
      ...sky,
      svg("path", { class: "hills", d: "M0 560l70-52 60 40 90-78 96 84 70-50 94 62v74H0z" }),
      svg("path", { class: "hills", d: "M0 600l110-46 110 44 130-40 130 44v38H0z" }),
      svg("rect", { class: "board", width: FIELD.width, height: FIELD.top }),
      ...[this.#level, this.#score, this.#multiplier, this.#wall, ...this.#trail],
      ...[this.#stars, this.#ball, this.bat, this.#effects, this.#hint],
    );
  }

  draw({ ball, bat, bricks, stars, fire, level, score, multiplier }, hint) {
    const places = [this.#ball, ...this.#trail].map((dot) => [dot.cx.baseVal.value, dot.cy.baseVal.value]);
    this.#trail.forEach((dot, i) => set(dot, { cx: places[i][0], cy: places[i][1] }));
    set(this.#ball, { cx: ball.x, cy: ball.y });
    set(this.bat, { x: bat.x - bat.width / 2, width: bat.width });
    this.#stars.replaceChildren(...stars.map(({ x, y }) => svg("path", { class: "star", d: `M${x} ${y - 14}${STAR}` })));
    this.element.classList.toggle("fire", fire > 0);
    this.element.dataset.sky = level % 4;
    this.#level.textContent = `${this.words.level} ${level + 1}`;
    this.#score.textContent = `${this.words.score} ${score}`;
    this.#multiplier.textContent = multiplier > 1 ? `×${multiplier}` : "";
    this.#hint.textContent = hint;
    for (const [brick, shape] of this.#shapes) {
      if (bricks.includes(brick)) continue;
      this.#shapes.delete(brick);
      shape.remove();
      if (!brick.strength) this.#shatter(brick);
    }
    for (const brick of bricks) {
      if (!this.#shapes.has(brick)) this.#lay(brick);
      this.#shapes.get(brick).classList.toggle("tough", brick.strength > 1);
    }
  }

  /** Resolves when the text has faded. */
  announce(text) {
    const banner = svg("text", { class: "banner", x: FIELD.width / 2, y: 380 }, text);
    return this.#flash(banner, { opacity: [0, 1, 1, 1, 0] }, 1400);
  }

  ripple({ x }) {
    const ring = svg("circle", { class: "ripple", cx: x, cy: BAT.y, r: 60 });
    if (!calm.matches) this.#flash(ring, { scale: [0.1, 1], opacity: [0.9, 0] }, 450);
  }

  #lay(brick) {
    const [x, y, width, height] = [brick.x + 2, brick.y + 2, brick.width - 4, brick.height - 4];
    const shape = svg(
      "g",
      { class: "brick" },
      svg("rect", { x, y, width, height, rx: 5, fill: COLOURS[brick.row] }),
      svg("rect", { class: "shine", x: x + 5, y: y + 3, width: width - 10, height: 4, rx: 2 }),
    );
    this.#shapes.set(brick, this.#wall.appendChild(shape));
  }

  #shatter({ x, y, width, row }) {
    times(calm.matches ? 0 : 9, (i) => {
      const shard = svg("rect", { x: x + (i * width) / 9, y, width: 7, height: 7, fill: COLOURS[row] });
      const away = `${(i - 4) * 14 * Math.random()}px ${Math.random() * 110 - 20}px`;
      this.#flash(shard, { translate: ["0 0", away], opacity: [1, 0] }, 600);
    });
  }

  async #flash(shape, frames, ms) {
    await this.#effects.appendChild(shape).animate(frames, ms).finished;
    shape.remove();
  }
}
