// Says at once that a file is too large, and keeps the form from sending it. The server checks again.
document.addEventListener("change", ({ target }) => {
  if (!target.dataset?.mostBytes) return;
  const fits = (target.files[0]?.size ?? 0) <= Number(target.dataset.mostBytes);
  document.getElementById(`${target.id}_too_large`)?.remove();
  target.classList.toggle("is-invalid", !fits);
  target.setAttribute("aria-invalid", !fits);
  if (fits) return;
  const note = Object.assign(document.createElement("p"), {
    id: `${target.id}_too_large`,
    className: "invalid-feedback d-block",
    role: "alert",
    textContent: `${target.files[0].name}: ${target.dataset.tooLarge}`,
  });
  target.after(note);
  target.value = "";
});
