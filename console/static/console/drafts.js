// Keeps half-typed text across a sign-in. It stays in this tab only until the next page is shown.
(() => {
  const KEY = "warrant-unsent";
  const { user, signIn } = document.currentScript.dataset;
  const owner = `${user} ${location.pathname}`;
  // The playbook editor keeps its own draft.
  const fields = () => [...document.querySelectorAll("form textarea:not(#source), form [type=radio]")];
  const nameOf = (field) => `${field.form.getAttribute("action")} ${field.name}`;
  const isRadio = (field) => field.type === "radio";

  function save() {
    const filled = fields().filter((field) => (isRadio(field) ? field.checked : field.value !== field.defaultValue));
    const values = Object.fromEntries(filled.map((field) => [nameOf(field), field.value]));
    if (filled.length) sessionStorage.setItem(KEY, JSON.stringify({ owner, values }));
  }

  function restore(values) {
    for (const field of fields().filter((each) => nameOf(each) in values)) {
      if (isRadio(field)) field.checked = field.value === values[nameOf(field)];
      else field.value = values[nameOf(field)];
      field.closest("details")?.setAttribute("open", "");
    }
  }

  const saved = JSON.parse(sessionStorage.getItem(KEY));
  sessionStorage.removeItem(KEY);
  if (saved?.owner === owner && document.referrer.startsWith(location.origin + signIn)) restore(saved.values);

  document.addEventListener("submit", (event) => {
    if (!event.defaultPrevented && event.target.closest("main")) save();
  });
  document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
    if (detail.xhr.getResponseHeader("HX-Redirect")?.startsWith(signIn)) save();
  });
})();
