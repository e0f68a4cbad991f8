// Shows each time in the reader's zone, also after a polled update. Its tooltip keeps UTC.
// A time filter is shown and typed in that zone too, and is sent in UTC.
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

  // An input's value has no zone. A year of more than four digits is left for the server to refuse.
  const inputValue = (at) => at.toISOString().slice(0, 19).replace(/:00$/, "");
  const convert = (value, toDate) => (/^\d{4}-/.test(value) ? inputValue(toDate(value)) : value);
  const shiftedToLocal = (at) => new Date(at.getTime() - at.getTimezoneOffset() * 60000);

  for (const input of document.querySelectorAll("input[data-utc]")) {
    const given = input.defaultValue;
    const shown = convert(given, (utc) => shiftedToLocal(new Date(`${utc}Z`)));
    input.defaultValue = shown;
    input.labels[0].querySelector("[data-utc-note]").remove();
    input.form.addEventListener("formdata", ({ formData }) => {
      // An unchanged time is not converted back, since an hour comes twice when summer time ends.
      formData.set(input.name, input.value === shown ? given : convert(input.value, (local) => new Date(local)));
    });
  }

  new MutationObserver(showLocalTimes).observe(document.body, { childList: true, subtree: true });
  showLocalTimes();
})();
