// j and k move among [data-row], Enter follows the row's [data-open] link, and ? lists the keys.
(() => {
  const isTyping = (event) =>
    event.isComposing || event.target.isContentEditable || event.target.matches("input, textarea, select");

  function move(step) {
    const rows = [...document.querySelectorAll("[data-row]")].filter((row) => row.getClientRects().length);
    const current = rows.indexOf(document.activeElement.closest("[data-row]"));
    const row = rows[current < 0 ? 0 : current + step];
    if (!row) return;
    if (!row.hasAttribute("tabindex") && row.tabIndex < 0) row.tabIndex = -1;
    row.focus();
  }

  function open(row) {
    // A row that is itself a link already handles Enter.
    if (!row.matches("a")) row.querySelector("a[data-open]")?.click();
  }

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return;
    if (document.querySelector("dialog[open]")) return;
    if (event.key === "j") move(1);
    else if (event.key === "k") move(-1);
    else if (event.key === "?") document.getElementById("keys").showModal();
    else if (event.key === "Enter" && event.target.matches("[data-row]")) open(event.target);
  });
})();
