// Measures what the server cannot: cards seen, active reading time, scroll depth, pop-ups and areas of interest.
(() => {
  const page = document.querySelector("[data-beacon]");
  const SEEN_AFTER = 1000;
  const IDLE_AFTER = 60000;
  const HEARTBEAT = 15000;
  const MOST_AREAS = 100; // what fits one beacon
  const TICK = 100;
  const cards = [...document.querySelectorAll("[data-exposure]")];
  const idOf = (element) => element.closest("[data-exposure]").dataset.exposure;
  let seenAt = {}, popups = {}, areas = [];
  let lastInput = performance.now(), lastSent = lastInput, lastTick = lastInput;
  const isPresent = () => !document.hidden && performance.now() - lastInput < IDLE_AFTER;
  for (const type of ["pointermove", "pointerdown", "keydown", "scroll"]) {
    addEventListener(type, () => (lastInput = performance.now()), { passive: true });
  }

  // Totals outlive the page, so that opening the same story or list again adds to them.
  const total = (key, more = 0) => {
    const sum = Number(sessionStorage.getItem(page.dataset.beacon + key)) + more;
    sessionStorage.setItem(page.dataset.beacon + key, sum);
    return sum;
  };

  const onScreenSince = new Map();
  const unseen = new Set(cards);
  function watchCards(now) {
    for (const card of unseen) {
      const { top, bottom, height } = card.getBoundingClientRect();
      const visible = Math.min(bottom, innerHeight) - Math.max(top, 0);
      if (document.hidden || visible < Math.min(height, innerHeight) / 2) onScreenSince.delete(card);
      else if (!onScreenSince.has(card)) onScreenSince.set(card, now);
      else if (now - onScreenSince.get(card) >= SEEN_AFTER) {
        seenAt[idOf(card)] = now;
        unseen.delete(card);
      }
    }
  }

  const story = document.querySelector("[data-story]");
  let depth = 0;
  function watchStory(elapsed) {
    if (!isPresent()) return;
    total(`read${page.dataset.reading}`, Math.min(elapsed, 10 * TICK));
    const { top, height } = story.getBoundingClientRect();
    depth = Math.min(1, Math.max(depth, (innerHeight - top) / height));
  }

  const lastBox = new Map();
  function watchAreas(gone = false) {
    for (const element of document.querySelectorAll("[data-exposure], [data-explanation]")) {
      const { x, y, width, height, bottom } = element.getBoundingClientRect();
      const hidden = gone || element.closest("details:not([open])") || bottom < 0 || y > innerHeight;
      const box = hidden ? { x: 0, y: 0, width: 0, height: 0 } : { x, y, width, height };
      const key = Object.values(box).join();
      if (key === (lastBox.get(element) ?? "0,0,0,0")) continue;
      lastBox.set(element, key);
      const border = (outerWidth - innerWidth) / 2;
      areas.push({
        ...box, exposure: idOf(element), part: element.dataset.exposure ? "card" : "explanation", time: Date.now(),
        viewport_width: innerWidth, viewport_height: innerHeight, pixel_ratio: devicePixelRatio,
        screen_x: screenX + border, screen_y: screenY + outerHeight - innerHeight - border,
      });
    }
  }

  function send(present) {
    lastSent = performance.now();
    const seen = Object.entries(seenAt).map(([id, at]) => [id, Math.min(Math.round(lastSent - at), 864e5)]);
    const measured = { present, popups, areas: areas.slice(0, MOST_AREAS), seen: Object.fromEntries(seen) };
    if (story) {
      const active_ms = Math.round(total(`read${page.dataset.reading}`));
      measured.reading = { exposure: page.dataset.reading, active_ms, scroll_depth: depth };
    } else if (!present && !seen.length && !areas.length && !Object.keys(popups).length) return;
    const csrfmiddlewaretoken = document.querySelector("[name=csrfmiddlewaretoken]").value;
    const body = new URLSearchParams({ csrfmiddlewaretoken, measured: JSON.stringify(measured) });
    if (navigator.sendBeacon(page.dataset.beacon, body)) [seenAt, popups, areas] = [{}, {}, areas.slice(MOST_AREAS)];
  }

  for (const popup of document.querySelectorAll(".pop-up")) {
    popup.addEventListener("toggle", () => {
      if (popup.open) popups[idOf(popup)] = total(`popup${idOf(popup)}`, 1);
    });
  }

  setInterval(() => {
    const now = performance.now();
    watchCards(now);
    if (story) watchStory(now - lastTick);
    if ("areas" in page.dataset && !document.hidden) watchAreas();
    lastTick = now;
    const hasNews = Object.keys(seenAt).length && now - lastSent > HEARTBEAT / 5;
    if (areas.length > 60 || hasNews || (isPresent() && now - lastSent > HEARTBEAT)) send(isPresent());
  }, TICK);

  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) return;
    if ("areas" in page.dataset) watchAreas(true);
    send(false);
  });
})();
