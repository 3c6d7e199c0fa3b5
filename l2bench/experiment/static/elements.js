// Builds elements. Children that are strings become text, and are never parsed as markup.

export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function builder(namespace) {
  return (tag, attributes = {}, ...children) => {
    const element = set(document.createElementNS(namespace, tag), attributes);
    element.append(...children);
    return element;
  };
}

export const html = builder("http://www.w3.org/1999/xhtml");
export const svg = builder("http://www.w3.org/2000/svg");
