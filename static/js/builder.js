// Polish for the builder's forms. Everything works without it.
{
  const all = (selector) => document.querySelectorAll(selector);

  // A setting is shown only while it applies.
  for (const row of all("[data-when]")) {
    const form = row.closest("form");
    const update = () => (row.hidden = !row.dataset.is.split(" ").includes(form.elements[row.dataset.when].value));
    form.addEventListener("change", update);
    update();
  }

  for (const field of all("[data-browser-zone]")) field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;

  // The sample card shows the sentence that is being edited.
  for (const field of all("[data-sample]")) {
    field.addEventListener("focus", () => {
      field.form.elements.sample.value = field.dataset.sample;
      field.form.dispatchEvent(new Event("sample"));
    });
  }

  // Leaving a form with unsaved typing asks first.
  for (const form of all("[data-guard]")) {
    let unsaved = false;
    form.addEventListener("input", () => (unsaved = true));
    form.addEventListener("submit", () => (unsaved = false));
    form.querySelector("[data-discard]").addEventListener("click", () => (unsaved = false));
    addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
  }
}
