// Line numbers, and each mistake at its line while one types.
(() => {
  const form = document.getElementById("draft");
  const box = form.elements.source;
  const mirror = form.querySelector(".mirror");
  const list = document.getElementById("mistakes");
  const PAUSE = 700;
  let shown = [];
  let timer, checking;

  // Replace only changed lines, so that a mark stays with its line when others are added or removed.
  function reflect() {
    const lines = box.value.split("\n");
    const shortest = Math.min(lines.length, shown.length);
    let head = 0;
    let tail = 0;
    while (head < shortest && lines[head] === shown[head]) head++;
    while (tail < shortest - head && lines.at(-1 - tail) === shown.at(-1 - tail)) tail++;
    // Adding or removing a row makes the browser renumber all later rows, so edit rows in place.
    for (; head < shortest - tail; head++) mirror.children[head].textContent = lines[head];
    const rows = [...mirror.children];
    for (const row of rows.slice(head, rows.length - tail)) row.remove();
    const fresh = new DocumentFragment();
    for (const textContent of lines.slice(head, lines.length - tail)) {
      fresh.append(Object.assign(document.createElement("div"), { textContent }));
    }
    mirror.insertBefore(fresh, rows[rows.length - tail] ?? null);
    shown = lines;
  }

  const rowOf = (mistake) => mirror.children[mistake.dataset.line - 1] ?? mirror.lastElementChild;

  function mark() {
    for (const row of mirror.querySelectorAll("[data-mistake]")) delete row.dataset.mistake;
    for (const mistake of list.querySelectorAll("[data-line]")) {
      const row = rowOf(mistake);
      row.dataset.mistake = `${row.dataset.mistake ?? ""} ${mistake.querySelector(".what").textContent}`;
    }
  }

  // Uses fetch, because htmx would redirect to the sign-in page while the user is typing.
  async function check() {
    const { signal } = (checking = new AbortController());
    const body = new URLSearchParams(new FormData(form));
    const answer = await fetch(form.dataset.check, { method: "POST", body, redirect: "error", signal })
      .then((response) => (response.ok ? response.text() : null))
      .catch(() => null);
    if (signal.aborted) return;
    document.getElementById("unreachable").hidden = answer !== null;
    if (answer === null) return;
    list.innerHTML = answer;
    mark();
  }

  box.addEventListener("input", () => {
    reflect();
    checking?.abort();
    clearTimeout(timer);
    timer = setTimeout(check, PAUSE);
  });

  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || event.keyCode === 229) return;
    const before = box.value.slice(0, box.selectionStart);
    const indent = before.slice(before.lastIndexOf("\n") + 1).match(/^ */)[0];
    // The only way to insert text that the browser's undo knows of.
    if (indent && document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
  });

  document.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.key !== "s") return;
    event.preventDefault();
    form.requestSubmit();
  });

  list.addEventListener("click", (event) => {
    const mistake = event.target.closest("[data-line]");
    if (!mistake) return;
    const end = shown.slice(0, mistake.dataset.line).join("\n").length;
    box.setSelectionRange(end, end);
    box.focus({ preventScroll: true });
    rowOf(mistake).scrollIntoView({ block: "center" });
  });

  reflect();
  mark();
})();
