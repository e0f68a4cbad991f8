// Keyboard shortcuts for the approval pages, and handling of their polled updates.
(() => {
  // A repeated key press meant for the previous card must not decide this one.
  const ARMED_AFTER_MS = 500;
  const decision = document.getElementById("decision");
  const rejecting = document.getElementById("rejecting");
  const lastResponse = new WeakMap();
  let sent = false;

  const isTyping = (event) =>
    event.isComposing || event.target.matches("input:not([type=radio], [type=checkbox]), textarea, select");

  function decideAndMoveOn() {
    const form = document.getElementById(rejecting.open ? "reject" : "approve");
    if (!form || form.querySelector("button").disabled) return;
    form.elements.move_on.value = "true";
    form.requestSubmit();
    form.elements.move_on.value = "";
  }

  // The forms are never replaced, so typed text is kept. Only their buttons are enabled or disabled.
  function updateButtons() {
    const offered = document.querySelector("[data-offered]")?.dataset.offered.split(" ");
    for (const form of document.querySelectorAll("[data-decision]")) {
      form.querySelector("button").disabled = !offered.includes(form.dataset.decision);
    }
  }

  document.addEventListener("keydown", (event) => {
    if (event.repeat || event.isComposing || event.altKey || document.querySelector("dialog[open]")) return;
    if (event.ctrlKey || event.metaKey) {
      if (event.key !== "Enter" || event.target.matches("a")) return;
      event.preventDefault();
      // While an edit or question is open, Ctrl+Enter must never approve the original proposal.
      const openForm = document.querySelector(".edit-or-ask [open] > form");
      if (openForm?.contains(event.target)) openForm.requestSubmit();
      else if (!openForm && decision && "armed" in decision.dataset) decideAndMoveOn();
    } else if (!isTyping(event)) {
      [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key)?.click();
    }
  });

  rejecting?.querySelector("summary").addEventListener("click", (event) => {
    event.preventDefault();
    rejecting.open = !rejecting.open;
    if (!rejecting.open) return rejecting.querySelector("summary").focus();
    (rejecting.querySelector(":checked") ?? rejecting.querySelector("[type=radio]")).focus();
    rejecting.scrollIntoView({ block: "nearest" });
  });

  for (const details of document.querySelectorAll(".edit-or-ask > details")) {
    details.addEventListener("toggle", () => {
      if (!details.open) return;
      const field = details.querySelector("input:not([type=hidden]), select, textarea");
      field.focus();
      if (field.matches("input")) field.select();
    });
  }

  decision?.addEventListener("submit", (event) => {
    if (sent) event.preventDefault();
    sent = true;
    event.target.classList.add("htmx-request");
    // If the person stops the page from loading, they can send it again.
    setTimeout(allowSending, 6000);
  });

  function allowSending() {
    sent = false;
    for (const form of document.querySelectorAll("[data-decision]")) form.classList.remove("htmx-request");
  }

  // Skip the swap if the response is unchanged, to keep focus and selected text.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (!detail.target.matches("[data-live]") || detail.xhr.status !== 200) return;
    if (lastResponse.get(detail.target) === detail.serverResponse) detail.shouldSwap = false;
    lastResponse.set(detail.target, detail.serverResponse);
  });

  document.addEventListener("htmx:afterSwap", updateButtons);

  if (decision) setTimeout(() => (decision.dataset.armed = ""), ARMED_AFTER_MS);
})();
