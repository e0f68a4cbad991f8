// Shows an error for a failed htmx request, which htmx itself ignores, and keeps a form from acting twice.
(() => {
  const banner = () => document.getElementById("request-error");
  const isPlainText = (xhr) => xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  let failed = null;

  function show(event, text) {
    const { verb, path } = event.detail.requestConfig;
    // A failed poll must not replace the error for a user's failed action.
    if (verb === "get" && !banner().hidden && failed?.verb !== "get") return;
    failed = { verb, path };
    banner().hidden = false;
    banner().firstElementChild.textContent = text || banner().dataset.unreachable;
  }

  document.addEventListener("htmx:sendError", (event) => show(event));
  document.addEventListener("htmx:timeout", (event) => show(event));

  document.addEventListener("htmx:beforeSwap", (event) => {
    const { xhr, requestConfig } = event.detail;
    const refusedWithoutFragment = xhr.status >= 400 && (isPlainText(xhr) || !xhr.responseText);
    if (xhr.status >= 500 || refusedWithoutFragment) {
      event.detail.shouldSwap = false;
      event.detail.isError = true;
      show(event, isPlainText(xhr) && xhr.responseText);
    } else if (requestConfig.verb === failed?.verb && requestConfig.path === failed?.path) {
      banner().hidden = true;
    }
  });

  // The server takes the same fields, sent again before any answer came, as a repeat. A gateway's error is no answer.
  let answers = 0;
  document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
    if (requestConfig.verb === "get") return;
    xhr.setRequestHeader("X-Answers-Seen", answers);
    xhr.addEventListener("load", () => (answers += xhr.status <= 500));
  });

  // The second click of a double click may land on a new form, which the server cannot tell from a wanted one.
  function ignoreSecondClick(event) {
    if (event.detail < 2 || event.target.closest("button")?.type !== "submit") return;
    event.preventDefault();
    event.stopPropagation();
  }
  document.addEventListener("click", ignoreSecondClick, { capture: true });

  document.addEventListener("click", (event) => {
    if (event.target.matches("#request-error button")) banner().hidden = true;
  });
})();
