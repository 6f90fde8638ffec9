// Polish for forms and waiting pages. Everything works without it.
const each = (selector, action) => document.querySelectorAll(selector).forEach(action);

document.querySelector("[data-focus]")?.focus();

each("[data-copy]", (button) => {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.textContent = button.dataset.done ?? "Copied";
  });
});

// Only for the pointer: with a keyboard, every arrow key in a select is a change.
each("[data-submit-on-change]", (form) => {
  let byKeyboard = false;
  form.addEventListener("keydown", () => (byKeyboard = true));
  form.addEventListener("pointerdown", () => (byKeyboard = false));
  form.addEventListener("change", () => byKeyboard || form.requestSubmit());
});

// Saves a rating at once, so that leaving by the Back button does not lose it. One at a time keeps them in order.
each("[data-save-on-change]", (form) => {
  const status = form.querySelector("[data-saved]");
  let saving = Promise.resolve();
  form.addEventListener("change", () => {
    const body = new URLSearchParams(new FormData(form));
    const request = { method: "POST", body, keepalive: true, headers: { "X-Requested-With": "fetch" } };
    saving = saving.then(async () => {
      const response = await fetch(form.action, request).catch(() => null);
      status.textContent = response?.status === 204 ? status.dataset.saved : status.dataset.failed;
    });
  });
});

// Only while someone is looking, or a forgotten tab could start their next phase.
each("[data-reload-in]", ({ dataset }) => {
  const due = Date.now() + dataset.reloadIn * 1000;
  if (dataset.reloadIn > 3600) return;
  const timer = setInterval(() => {
    if (Date.now() < due || document.hidden) return;
    clearInterval(timer);
    location.replace(location.pathname);
  }, 1000);
});

// A page restored by the Back button is out of date: the server holds the cursor.
addEventListener("pageshow", (event) => event.persisted && location.reload());
