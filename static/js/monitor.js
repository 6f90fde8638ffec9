// htmx refreshes the monitor. This holds it still while someone is using it, and says when it is out of date.
const control = document.querySelector("[data-live-control]");
const connection = document.querySelector("[data-connection]");
const announcer = document.querySelector("[data-announcer]");
const problems = () => [...document.querySelectorAll("[data-problem]")].map((problem) => problem.textContent);
// Without its figures, so that a count going up is not read out as a new warning.
const gist = (problem) => problem.replace(/[\d,.]+/g, "");
let known = problems().map(gist);

if (control) control.hidden = false;

document.addEventListener("htmx:beforeRequest", (event) => {
  const inUse = event.target.querySelector(":focus-visible");
  if (document.hidden || inUse || !control.querySelector("input").checked) event.preventDefault();
});

// When the session has ended, the answer is the sign-in page.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (!new URL(event.detail.xhr.responseURL).searchParams.has("next")) return;
  event.preventDefault();
  location.reload();
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const text = detail.successful ? "" : "The server is not answering, so these figures are out of date. Trying again…";
  if (connection.textContent !== text) connection.textContent = text;
});

document.addEventListener("htmx:afterSwap", () => {
  const added = problems().filter((problem) => !known.includes(gist(problem)));
  if (added.length) announcer.textContent = added.join(" ");
  known = problems().map(gist);
});
