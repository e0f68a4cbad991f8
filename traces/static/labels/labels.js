// Keyboard shortcuts for labelling, taken from aria-keyshortcuts.
(() => {
  let pressed = false;

  document.addEventListener("keydown", (event) => {
    // A held or doubled key must not label an output that nobody has read.
    if (pressed || event.repeat || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("input, textarea, select") || document.querySelector("dialog[open]")) return;
    const controls = [...document.querySelectorAll(".labels [aria-keyshortcuts]")];
    const control = controls.find((each) => each.getAttribute("aria-keyshortcuts") === event.key.toLowerCase());
    pressed = Boolean(control);
    control?.click();
  });

  window.addEventListener("pageshow", () => { pressed = false; });
})();
