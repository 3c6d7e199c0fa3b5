// The people of the classroom, and the pictures on the cards.

import { svg } from "./elements.js";

const INK = "#2b2145";
const path = (d, fill, more = {}) => svg("path", { d, fill, ...more });
const line = (d, stroke, width, more = {}) =>
  path(d, "none", { stroke, "stroke-width": width, "stroke-linecap": "round", ...more });
const dot = (cx, cy, r, fill, more = {}) => svg("circle", { cx, cy, r, fill, ...more });
const box = (x, y, width, height, rx, fill) => svg("rect", { x, y, width, height, rx, fill });
const drawing = (name, viewBox, ...parts) =>
  svg("svg", { class: name, viewBox, "aria-hidden": true }, ...parts);

// All open their mouths alike, whatever the vowel, so that the eye gets no hint.
function person({ skin, shirt, behind = [], hair, extras = [] }) {
  return [
    ...behind,
    path("M42 200c0-44 22-62 58-62s58 18 58 62z", shirt),
    box(88, 118, 24, 34, 12, skin),
    dot(54, 88, 9, skin),
    dot(146, 88, 9, skin),
    dot(100, 84, 46, skin),
    hair,
    svg("g", { class: "eyes" }, dot(82, 86, 5, INK), dot(118, 86, 5, INK)),
    ...[70, 130].map((x) => dot(x, 103, 7, "#ff6b8a", { opacity: 0.35 })),
    line("M88 107q12 10 24 0", INK, 4, { class: "shut" }),
    svg("g", { class: "open" }, dot(100, 111, 11, "#6b1f3a"), box(94, 114, 12, 7, 4, "#ff8aa0")),
    line("M164 92q9 16 0 32M177 83q15 25 0 50", "#ff9f43", 6, { class: "open" }),
    line("M36 92q-9 16 0 32M23 83q-15 25 0 50", "#ff9f43", 6, { class: "open" }),
    ...extras,
  ];
}

const PEOPLE = {
  teacher: () => ({
    skin: "#f3c6a0",
    shirt: "#8a6cf0",
    hair: path("M53 84c-6-62 100-62 94 0-4-14-10-22-18-27-16 6-42 6-58 0-8 5-14 13-18 27z", "#d9dbe8"),
    extras: [
      ...[82, 118].map((x) => dot(x, 86, 13, "#ffffff40", { stroke: INK, "stroke-width": 3 })),
      line("M95 85h10", INK, 3),
      path("M100 158l-20-10v22zM100 158l20-10v22z", "#ffd45e"),
      dot(100, 158, 5, "#ff9f43"),
    ],
  }),
  left: () => ({
    skin: "#b9794e",
    shirt: "#ff7a8a",
    behind: [[62, 56], [82, 38], [112, 36], [137, 54]].map(([x, y]) => dot(x, y, 21, "#33222e")),
    hair: path("M54 80c-2-60 94-60 92 0-12-26-80-26-92 0z", "#33222e"),
  }),
  right: () => ({
    skin: "#f7d3b5",
    shirt: "#35c4b5",
    hair: path("M53 84c-8-40 16-52 34-52l-4-12 18 10 12-12 2 16c24 4 38 22 32 50-6-12-12-20-20-26-18 10-44 12-62 8-5 4-9 10-12 18z", "#d9682b"),
  }),
};

export const figure = (who) => drawing(`figure ${who}`, "0 10 200 190", ...person(PEOPLE[who]()));

export function classPhoto() {
  const places = { teacher: "translate(110 0)", left: "translate(20 36) scale(.82)", right: "translate(236 36) scale(.82)" };
  const people = Object.entries(places).map(([who, transform]) =>
    svg("g", { transform }, ...person(PEOPLE[who]())),
  );
  return drawing("picture", "0 10 420 200", ...people, box(30, 196, 360, 12, 6, "#e0a15e"));
}

export function listener() {
  const extras = [
    line("M48 84c0-82 104-82 104 0", "#8a6cf0", 9),
    ...[38, 142].map((x) => box(x, 68, 20, 42, 10, "#ffd45e")),
    box(28, 196, 144, 12, 6, "#e0a15e"),
  ];
  // The mouth stays shut: this one only listens.
  return drawing("picture listener", "0 10 200 200", ...person({ ...PEOPLE.right(), extras }));
}

export function wall() {
  const bricks = ["#ff6b8a", "#ff9f43", "#ffd45e"].flatMap((colour, row) =>
    [0, 1, 2, 3, 4, 5]
      .filter((column) => row < 2 || column !== 4)
      .map((column) => box(22 + column * 53, 20 + row * 24, 49, 20, 5, colour)),
  );
  return drawing(
    "picture",
    "0 0 358 200",
    box(0, 0, 358, 200, 20, "#1b1444"),
    ...bricks,
    line("M160 160l58-48", "#ffffff70", 5, { "stroke-dasharray": "1 13" }),
    dot(232, 102, 9, "#fff"),
    box(110, 168, 92, 14, 7, "#5fe3d0"),
  );
}
