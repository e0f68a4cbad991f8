// Keeps what was entered in a <form data-unsent="KEY"> while other buttons and links reload the page.
// It stays in this tab only, and until the form is sent.
for (const form of document.querySelectorAll("form[data-unsent]")) {
  const key = `warrant-unsent:${form.dataset.unsent}`;
  const entered = JSON.parse(sessionStorage.getItem(key)) ?? {};
  for (const [name, value] of Object.entries(entered)) form.elements[name].value = value;
  form.addEventListener("input", ({ target }) => {
    entered[target.name] = target.value;
    sessionStorage.setItem(key, JSON.stringify(entered));
  });
  form.addEventListener("submit", () => sessionStorage.removeItem(key));
}
