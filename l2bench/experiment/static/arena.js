// The rules of the game, with no drawing and no sound. Lengths are in units of the field.

export const FIELD = { width: 480, height: 640, top: 52 };
export const BAT = { y: 584, height: 16 };
export const RADIUS = 8;
const BRICK = { width: 56, height: 24, columns: 8, top: 104 };
const WIDEST_ANGLE = Math.PI / 3;
const STAR = { speed: 170, reach: 14, every: 6 }; // one falls from every sixth brick broken
const STRIDE = RADIUS / 2; // so that a fast ball passes through nothing

// Whether a wall has a brick in a row, at a distance from the middle.
const PATTERNS = [
  () => true,
  (row, out) => out <= row + 1,
  (row, out) => (row + out) % 3 !== 2,
  (row, out) => out !== 1 || row % 3 === 0,
];

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

export class Arena {
  score = 0;
  streak = 0; // hits of the bat since the last miss
  waiting = true; // the ball lies on the bat
  stars = []; // a caught one sets the ball on fire
  fire = 0; // hits of the bat until it goes out
  #broken = 0;
  bat = { x: FIELD.width / 2 };
  ball = { x: 0, y: 0, dx: 0, dy: -1 };

  constructor(level, levels) {
    this.levels = levels;
    this.enter(level);
    this.moveBat(this.bat.x);
  }

  get multiplier() {
    return Math.min(5, 1 + Math.floor(this.streak / 3));
  }

  /** Each level has a faster ball, a narrower bat and a thicker, tougher wall. */
  enter(level) {
    const hardness = level / Math.max(1, this.levels - 1);
    this.level = level;
    this.speed = 430 + 210 * hardness;
    this.bat.width = 124 - 44 * hardness;
    this.bricks = [];
    for (let row = 0; row < 5 + Math.round(2 * hardness); row++) {
      for (let column = 0; column < BRICK.columns; column++) {
        const across = column - BRICK.columns / 2;
        if (!PATTERNS[level % PATTERNS.length](row, Math.abs(across + 0.5) - 0.5)) continue;
        const [x, y] = [FIELD.width / 2 + across * BRICK.width, BRICK.top + row * BRICK.height];
        const strength = row < 3 * hardness ? 2 : 1;
        this.bricks.push({ x, y, width: BRICK.width, height: BRICK.height, row, strength });
      }
    }
  }

  moveBat(x) {
    this.bat.x = clamp(x, this.bat.width / 2, FIELD.width - this.bat.width / 2);
    if (this.waiting) Object.assign(this.ball, { x: this.bat.x, y: BAT.y - RADIUS });
  }

  launch() {
    if (this.waiting) this.#aim(Math.random() - 0.5);
    this.waiting = false;
  }

  /** Lets time pass. Returns whether the bat hit the ball. */
  advance(seconds) {
    let hit = false;
    this.stars = this.stars.filter((star) => this.#fall(star, seconds));
    for (let left = this.speed * seconds; left > 0 && !this.waiting; left -= STRIDE) {
      const distance = Math.min(left, STRIDE);
      this.#travel("x", "dx", distance, RADIUS, FIELD.width - RADIUS);
      this.#travel("y", "dy", distance, FIELD.top + RADIUS, Infinity);
      hit = this.#meetBat() || hit;
    }
    return hit;
  }

  #aim(offset) {
    this.ball.dx = Math.sin(offset * WIDEST_ANGLE);
    this.ball.dy = -Math.cos(offset * WIDEST_ANGLE);
  }

  /** One axis at a time, which tells on which side a brick was struck. */
  #travel(axis, direction, distance, low, high) {
    const { ball } = this;
    const before = ball[axis];
    ball[axis] += ball[direction] * distance;
    const brick = this.bricks.find(
      ({ x, y, width, height }) =>
        Math.hypot(ball.x - clamp(ball.x, x, x + width), ball.y - clamp(ball.y, y, y + height)) < RADIUS,
    );
    if ((brick && !this.fire) || ball[axis] < low || ball[axis] > high) {
      ball[axis] = before;
      ball[direction] *= -1;
    }
    if (brick) this.#strike(brick);
  }

  #strike(brick) {
    this.score += 10 * this.multiplier;
    if (--brick.strength) return;
    this.bricks.splice(this.bricks.indexOf(brick), 1);
    if (++this.#broken % STAR.every === 0) this.stars.push({ x: brick.x + brick.width / 2, y: brick.y });
  }

  /** Returns whether the star is still falling. */
  #fall(star, seconds) {
    star.y += STAR.speed * seconds;
    const near = (distance, size) => Math.abs(distance) <= size / 2 + STAR.reach;
    const caught = near(star.y - BAT.y, BAT.height) && near(star.x - this.bat.x, this.bat.width);
    if (caught) {
      this.score += 100 * this.multiplier;
      this.fire = 2;
    }
    return !caught && star.y < FIELD.height + STAR.reach;
  }

  #meetBat() {
    const { ball, bat } = this;
    const offset = (ball.x - bat.x) / (bat.width / 2 + RADIUS);
    const level = ball.y >= BAT.y - RADIUS && ball.y <= BAT.y + BAT.height;
    if (ball.dy > 0 && level && Math.abs(offset) <= 1) {
      // Never straight up, or a bat that is left alone would play the game by itself.
      this.#aim((offset < 0 ? -1 : 1) * Math.max(0.15, Math.abs(offset)));
      this.streak++;
      this.fire = Math.max(0, this.fire - 1);
      if (!this.bricks.length) this.enter(this.level);
      return true;
    }
    if (ball.y > FIELD.height + RADIUS) {
      this.streak = this.fire = 0;
      this.waiting = true;
      this.moveBat(bat.x);
    }
    return false;
  }
}
