// Polish for forms and waiting pages. Everything works without it.
const each = (selector, action) => document.querySelectorAll(selector).forEach(action);
const LONGEST_WATCH = 3600; // seconds; nobody waits longer on one page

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
  if (dataset.reloadIn > LONGEST_WATCH) return;
  const timer = setInterval(() => {
    if (Date.now() < due || document.hidden) return;
    clearInterval(timer);
    location.replace(location.pathname);
  }, 1000);
});

// A wait asks the server without reloading, which would drop the keyboard's focus and a screen reader's place.
each("[data-check-in]", (status) => {
  const stepOf = (page) => page.querySelector("main").dataset.step;
  const seconds = Number(status.dataset.checkIn);
  let due = Date.now() + seconds * 1000;
  if (seconds > LONGEST_WATCH) return;
  setInterval(async () => {
    if (Date.now() < due || document.hidden) return;
    due = Date.now() + Math.min(seconds, 10) * 1000;
    const response = await fetch(location.pathname).catch(() => null);
    if (!response?.ok) return;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const latest = page.querySelector("[data-check-in]");
    if (!latest || stepOf(page) !== stepOf(document)) location.replace(location.pathname);
    else if (latest.textContent !== status.textContent) status.textContent = latest.textContent;
  }, 1000);
});

// The box holds the answer, and stays empty until the slider is touched, so that its middle is nobody's default.
each("[data-slider]", (slider) => {
  const range = slider.querySelector("[type=range]");
  const box = slider.querySelector("[type=text]");
  const inPageLanguage = new Intl.NumberFormat(document.documentElement.lang, {
    useGrouping: false,
    maximumFractionDigits: 10,
    numberingSystem: "latn",
  });
  const follow = () => {
    const typed = parseFloat(box.value.replace(",", ".").replace("−", "-"));
    slider.classList.toggle("unanswered", Number.isNaN(typed));
    if (!Number.isNaN(typed)) range.value = typed;
  };
  const lead = () => {
    box.value = inPageLanguage.format(range.value);
    slider.classList.remove("unanswered");
  };
  range.hidden = false;
  range.addEventListener("input", lead);
  range.addEventListener("click", lead); // a tap on the middle moves nothing
  box.addEventListener("input", follow);
  follow();
});

// Taking a place that another option holds swaps the two.
each("[data-ranking]", (ranking) => {
  const selects = [...ranking.querySelectorAll("select")];
  let before = selects.map((select) => select.value);
  ranking.addEventListener("change", ({ target }) => {
    const holder = target.value && selects.find((select) => select !== target && select.value === target.value);
    if (holder) holder.value = before[selects.indexOf(target)];
    before = selects.map((select) => select.value);
  });
});

// The server holds the cursor, so Back fetches the page that they had reached, which must not pass for the last one.
const CAME_BACK = "came back";
if (performance.getEntriesByType("navigation")[0]?.type === "back_forward" || history.state === CAME_BACK) {
  each("[data-after-back]", (notice) => (notice.hidden = false));
  if (history.state === CAME_BACK) history.replaceState(null, "");
}
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  history.replaceState(CAME_BACK, "");
  location.reload();
});
