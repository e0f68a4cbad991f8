// The composer's keyboard handling, and page state that must survive a polled update.
(() => {
  const box = () => document.querySelector(".composer textarea");
  const unfolded = new Map();
  let sending = "";

  document.addEventListener("keydown", (event) => {
    if (event.target !== box() || event.key !== "Enter" || event.shiftKey) return;
    // Safari ends the composition before the Enter that chose the word arrives, and marks it with 229.
    if (event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    if (box().value.trim()) box().form.requestSubmit();
  });

  document.addEventListener("htmx:beforeSend", (event) => {
    if (event.target.matches(".composer")) sending = box().value;
  });

  // Remove only the text that was sent, and keep anything typed since.
  document.addEventListener("changed-conversation", (event) => {
    if (!event.target.matches(".composer, form:has(.choices)")) return;
    if (event.target.matches(".composer") && box().value.startsWith(sending)) box().setRangeText("", 0, sending.length);
    box().focus();
    document.querySelector(".scroller").scrollTop = 0;
  });

  document.addEventListener("click", (event) => {
    if (event.target.matches("[data-example]")) {
      box().value = [box().value.trim(), event.target.textContent].filter(Boolean).join(" ");
      box().focus();
    }
    const details = event.target.closest("#state summary")?.parentElement;
    if (details) unfolded.set(details.id, !details.open);
  });

  document.addEventListener("htmx:afterSwap", () => {
    for (const [id, open] of unfolded) document.getElementById(id)?.toggleAttribute("open", open);
  });
})();
