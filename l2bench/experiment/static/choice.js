// Waits for one of several buttons to be chosen, by pointer or by key.

// A key that is held down must not answer the next trial too.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
});
// Nor must a double click on one card answer the next, which may ask for consent.
addEventListener(
  "click",
  (event) => event.detail > 1 && event.target.closest(".card") && event.stopPropagation(),
  { capture: true },
);

export function disable(buttons, disabled = true) {
  for (const button of buttons) button.setAttribute("aria-disabled", disabled); // keeps the focus
}

/** Resolves with the button's index, and the ms that it took. `keys` has a shortcut for each. */
export function choose(buttons, keys = []) {
  const [asked, listening] = [performance.now(), new AbortController()];
  const options = { signal: listening.signal };
  disable(buttons, false);
  return new Promise((resolve) => {
    function pick(index) {
      listening.abort();
      disable(buttons);
      resolve({ index, rt: Math.round(performance.now() - asked) });
    }
    function press({ key, repeat, altKey, ctrlKey, metaKey }) {
      if (keys.includes(key) && !(repeat || altKey || ctrlKey || metaKey)) pick(keys.indexOf(key));
    }
    buttons.forEach((button, index) => button.addEventListener("click", () => pick(index), options));
    addEventListener("keydown", press, options);
  });
}
