// Shows each time in the reader's zone, also after a polled update. Its tooltip keeps UTC.
(() => {
  function showLocalTimes() {
    for (const time of document.querySelectorAll("time[data-precision]:not([title])")) {
      const at = new Date(time.dateTime);
      time.title = time.textContent;
      time.textContent = at.toLocaleString(document.documentElement.lang, {
        year: at.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
        month: "short",
        day: "numeric",
        hour: "2-digit",
        minute: "2-digit",
        second: time.dataset.precision === "seconds" ? "2-digit" : undefined,
        hourCycle: "h23",
      });
    }
  }

  new MutationObserver(showLocalTimes).observe(document.body, { childList: true, subtree: true });
  showLocalTimes();
})();
