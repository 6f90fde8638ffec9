// Measures what the server cannot: cards seen, active reading time, scroll depth, pop-ups, areas of interest and presses.
(() => {
  const page = document.querySelector("[data-beacon]");
  const SEEN_AFTER = 1000;
  const IDLE_AFTER = 60000;
  const HEARTBEAT = 15000;
  const REPORT_SEEN_AFTER = 3000;
  const DAY = 24 * 60 * 60 * 1000;
  const MOST_AREAS = 100, MOST_PRESSES = 20; // what fits one beacon
  const TICK = 100;
  const LONGEST_TICK = 1000; // a longer one means that the computer slept
  const PARTS = { card: "[data-exposure]", explanation: "[data-explanation]", headline: "h2", picture: "img, .tile", badge: "[data-badge]" };
  const recordsAreas = "areas" in page.dataset;
  const cards = [...document.querySelectorAll("[data-exposure]")];
  const idOf = (element) => element.closest("[data-exposure]").dataset.exposure;
  let seenAt = {}, popups = {}, areas = [], presses = [];
  let lastInput = performance.now(), lastSent = lastInput, lastTick = lastInput;
  const isPresent = () => !document.hidden && performance.now() - lastInput < IDLE_AFTER;
  for (const type of ["pointermove", "pointerdown", "keydown", "scroll"]) {
    addEventListener(type, () => (lastInput = performance.now()), { passive: true });
  }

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
  const pageLoad = Math.random().toString(36).slice(2, 12); // the server adds up the loads, in whichever tab
  let depth = 0, activeMs = 0;
  function watchStory(elapsed) {
    if (!isPresent()) return;
    activeMs += Math.min(elapsed, LONGEST_TICK);
    const { top, height } = story.getBoundingClientRect();
    depth = Math.min(1, Math.max(depth, (innerHeight - top) / height));
  }

  const lastPlace = new Map();
  const watched = Object.entries(PARTS).flatMap(([part, selector]) =>
    [...page.querySelectorAll(selector)].filter((element) => element.closest("[data-exposure]")).map((element) => [part, element]));
  function watchAreas(gone = false) {
    const time = Date.now();
    for (const [part, element] of watched) {
      const { x, y, width, height, bottom } = element.getBoundingClientRect();
      const hidden = gone || element.closest("details:not([open])") || bottom < 0 || y > innerHeight;
      const box = hidden ? { x: 0, y: 0, width: 0, height: 0 } : { x, y, width, height };
      // A part is recorded again whenever it moves on the screen, which it also does with its window.
      const place = hidden ? null : [x, y, width, height, screenX, screenY, innerWidth, innerHeight, devicePixelRatio].join();
      if (place === (lastPlace.get(element) ?? null)) continue;
      lastPlace.set(element, place);
      const border = (outerWidth - innerWidth) / 2;
      areas.push({
        ...box, exposure: idOf(element), part, time,
        viewport_width: innerWidth, viewport_height: innerHeight, pixel_ratio: devicePixelRatio,
        screen_x: screenX + border, screen_y: screenY + outerHeight - innerHeight - border,
      });
    }
  }

  // Returns whether the browser took a beacon.
  function send(present) {
    lastSent = performance.now();
    const seen = Object.entries(seenAt).map(([id, at]) => [id, Math.min(Math.round(lastSent - at), DAY)]);
    const measured = { present, popups, presses, areas: areas.slice(0, MOST_AREAS), seen: Object.fromEntries(seen) };
    const hasNews = seen.length || areas.length || presses.length || Object.keys(popups).length;
    if (!story && !present && !hasNews) return false;
    if (story) {
      measured.reading = { exposure: page.dataset.reading, page: pageLoad, active_ms: Math.round(activeMs), scroll_depth: depth };
    }
    const csrfmiddlewaretoken = document.querySelector("[name=csrfmiddlewaretoken]").value;
    const body = new URLSearchParams({ csrfmiddlewaretoken, measured: JSON.stringify(measured) });
    if (!navigator.sendBeacon(page.dataset.beacon, body)) return false;
    seenAt = {};
    popups = {};
    presses = [];
    areas = areas.slice(MOST_AREAS);
    return true;
  }

  addEventListener("pointerdown", (event) => {
    if (!recordsAreas || event.pointerType !== "mouse" || event.button || presses.length >= MOST_PRESSES) return;
    presses.push({
      step: page.dataset.areas || document.querySelector("main").dataset.step,
      time: Math.round(Date.now() - (performance.now() - event.timeStamp)),
      x: event.clientX, y: event.clientY, screen_x: event.screenX, screen_y: event.screenY,
      screen_width: screen.width, screen_height: screen.height, pixel_ratio: devicePixelRatio,
    });
  });

  for (const popup of document.querySelectorAll(".pop-up")) {
    popup.addEventListener("toggle", () => {
      if (popup.open) popups[idOf(popup)] = (popups[idOf(popup)] ?? 0) + 1;
    });
  }

  setInterval(() => {
    const now = performance.now();
    watchCards(now);
    if (story) watchStory(now - lastTick);
    if (recordsAreas && !document.hidden) watchAreas();
    lastTick = now;
    const isFull = areas.length >= MOST_AREAS || presses.length >= MOST_PRESSES;
    const hasSeenMore = Object.keys(seenAt).length > 0 && now - lastSent > REPORT_SEEN_AFTER;
    const isHeartbeatDue = isPresent() && now - lastSent > HEARTBEAT;
    if (isFull || hasSeenMore || isHeartbeatDue) send(isPresent());
  }, TICK);

  function leave() {
    if (recordsAreas) watchAreas(true);
    let wasSent = send(false);
    while (wasSent && areas.length) wasSent = send(false);
  }
  document.addEventListener("visibilitychange", () => document.hidden && leave());
  if (recordsAreas) watchAreas(); // the list's appearance, from which the time to a first fixation runs
})();
