// Shows an error for a failed htmx request, which htmx itself ignores.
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

  document.addEventListener("click", (event) => {
    if (event.target.matches("#request-error button")) banner().hidden = true;
  });
})();
