// DOM helpers. Text is always inserted as text nodes, so typed text cannot become markup.
const ICONS = {
  chat: "M12 3.5c-5 0-9 3.5-9 7.9 0 2.1.9 4 2.4 5.4L4.6 20.5l4.2-1.7c1 .3 2.1.5 3.2.5 5 0 9-3.5 9-7.9S17 3.5 12 3.5z",
  down: "m6 9.5 6 6 6-6",
  close: "M6 6l12 12M18 6 6 18",
  newChat: "M11 5H6a2 2 0 0 0-2 2v11a2 2 0 0 0 2 2h11a2 2 0 0 0 2-2v-5M18 3l3 3-8 8-4 1 1-4z",
  upvote: "M8 11v9H4v-9zM8 11l4-7a2.2 2.2 0 0 1 2.2 2.6L13.6 10H18a2 2 0 0 1 2 2.4l-1.2 6A2 2 0 0 1 16.8 20H8",
  downvote: "M8 13V4H4v9zM8 13l4 7a2.2 2.2 0 0 0 2.2-2.6L13.6 14H18a2 2 0 0 0 2-2.4l-1.2-6A2 2 0 0 0 16.8 4H8",
  send: "M12 19V5M6 11l6-6 6 6",
};

export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add(`icon-${name}`);
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

export function iconButton(name, label, onclick) {
  return make("button", { type: "button", class: "icon", "aria-label": label, title: label, onclick }, icon(name));
}

// Rewriting the same words would drop a selection, and make a screen reader say them again.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
