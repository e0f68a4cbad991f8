// Autosaves to localStorage, so unsaved text survives a reload, an expired session or an outage. A playbook
// holds no customer data.
(() => {
  const form = document.getElementById("draft");
  const { source, after, base } = form.elements;
  const pane = form.querySelector(".editor");
  const restored = document.getElementById("restored");
  const key = `warrant-draft:${form.dataset.key}`;
  const served = { source: source.value, after: after.value, base: base.value };
  const isUnsaved = () => "refused" in form.dataset || source.value !== served.source;
  let isLeaving = false;

  function keep() {
    document.getElementById("saved").hidden = isUnsaved();
    document.getElementById("unsaved").hidden = !isUnsaved();
    const typed = { source: source.value, after: after.value, base: base.value };
    if (isUnsaved()) localStorage.setItem(key, JSON.stringify(typed));
    else localStorage.removeItem(key);
  }

  // Also restores the save that the text was based on, so a colleague's later save is not overwritten.
  function fill(values) {
    for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
    source.dispatchEvent(new Event("input"));
  }

  source.addEventListener("input", keep);

  restored.querySelector("button").addEventListener("click", () => {
    restored.hidden = true;
    fill(served);
  });

  form.addEventListener("submit", () => {
    isLeaving = true;
    keep();
    sessionStorage.setItem(key, JSON.stringify([source.selectionStart, pane.scrollTop]));
  });

  window.addEventListener("beforeunload", (event) => {
    if (isUnsaved() && !isLeaving) event.preventDefault();
  });

  const kept = JSON.parse(localStorage.getItem(key));
  // After "Save and try", localStorage still holds text that has been saved.
  const saved = [served.source, document.getElementById("last-of-mine")?.value];
  if (kept && !saved.includes(kept.source) && !isUnsaved()) {
    restored.hidden = false;
    fill(kept);
  }
  keep();

  const place = JSON.parse(sessionStorage.getItem(key));
  if (place) {
    source.setSelectionRange(place[0], place[0]);
    source.focus({ preventScroll: true });
    pane.scrollTop = place[1];
  }
})();
