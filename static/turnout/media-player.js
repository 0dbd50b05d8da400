// A player for each clip, with letters for keys, since the numbers choose answers. Without it, the browser's own shows.
(() => {
  const SKIP_SECONDS = 3, SPEEDS = [1, 1.25, 1.5, 2, 0.5, 0.75];
  const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
  const audioOf = (clip) => clip.querySelector("audio");
  // The clip that was used last, which the keys go to.
  let current;

  function draw(clip) {
    const { paused, currentTime, duration, playbackRate } = audioOf(clip);
    const [play, seek, time, , speed] = clip.querySelector(".player").children;
    const length = Number.isFinite(duration) ? duration : 0;
    clip.classList.toggle("playing", !paused);
    play.ariaLabel = paused ? play.dataset.play : play.dataset.pause;
    Object.assign(seek, { max: length || 1, value: currentTime });
    seek.style.setProperty("--played", `${100 * currentTime / (length || 1)}%`);
    // A screen reader would read each change out, over the sound.
    const position = `${clock(currentTime)} / ${clock(Math.max(length, length && 1))}`;
    if (paused) seek.ariaValueText = position;
    time.textContent = position;
    speed.textContent = `${playbackRate}×`;
    speed.ariaLabel = `${speed.title} ${playbackRate}×`;
  }

  function follow(clip) {
    draw(clip);
    if (!audioOf(clip).paused) requestAnimationFrame(() => follow(clip));
  }

  function pauseOthers(audio) {
    for (const other of document.querySelectorAll("audio")) if (other !== audio) other.pause();
  }

  function play(audio) {
    // At once: a clip's own event can come after the next key, and would stop the newer clip.
    pauseOthers(audio);
    // A file that fails says so by its own event.
    audio.play().catch(() => {});
  }

  const skip = (seconds) => (audio) => { audio.currentTime = Math.max(audio.currentTime + seconds, 0); };
  const ACTIONS = {
    play: (audio) => (audio.paused ? play(audio) : audio.pause()),
    replay: (audio) => { audio.currentTime = 0; play(audio); },
    speed: (audio) => { audio.playbackRate = SPEEDS[(SPEEDS.indexOf(audio.playbackRate) + 1) % SPEEDS.length]; },
  };
  const KEYS = { k: ACTIONS.play, r: ACTIONS.replay, n: ACTIONS.replay, s: ACTIONS.speed, j: skip(-SKIP_SECONDS), l: skip(SKIP_SECONDS) };
  const ARROWS = { ArrowLeft: skip(-1), ArrowDown: skip(-1), ArrowRight: skip(1), ArrowUp: skip(1), " ": ACTIONS.play };

  function use(clip, action) {
    current = clip;
    action(audioOf(clip));
    draw(clip);
  }

  for (const type of ["play", "pause", "timeupdate", "durationchange", "ratechange"]) {
    document.addEventListener(type, ({ target }) => {
      const clip = target.closest?.(".clip");
      if (!clip) return;
      // Its question is no longer asked, and its controls are gone.
      if (!clip.offsetParent) target.pause();
      if (type !== "play" || target.paused) return draw(clip);
      pauseOthers(target);
      follow(clip);
    }, true);
  }
  document.addEventListener("click", ({ target, detail }) => {
    const clip = target.closest(".player")?.parentNode;
    if (!clip) return;
    if (ACTIONS[target.className]) use(clip, ACTIONS[target.className]);
    // After a click, typing and Enter go on with the questions.
    const open = detail && clip.closest(".item")?.querySelector(".question:not([hidden], :has(:checked)), .question:last-of-type");
    if (open) (clip.closest(".question") || open).focus({ preventScroll: true });
  });
  // Before the page's own listeners, to which a position is no answer.
  addEventListener("input", (event) => {
    if (!event.target.matches(".seek")) return;
    event.stopPropagation();
    use(event.target.closest(".clip"), (audio) => { audio.currentTime = event.target.value; });
  }, true);

  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const own = target.closest?.(".clip"), clips = mediaInReach(".clip:not(.failed)");
    // On a slider, a number would be taken for typing.
    if (target.matches?.(".seek") && /^\d$/.test(key)) return own.querySelector(".play").dispatchEvent(new KeyboardEvent("keydown", event));
    const letter = key === "Escape" && target.matches?.("textarea") && !event.isComposing ? "k" : mediaKey(event);
    const action = KEYS[letter] || (target.matches?.(".seek") && ARROWS[key]);
    if (!action || !clips.length || (event.repeat && "krns".includes(letter || "-"))) return;
    event.preventDefault();
    const at = clips.indexOf(current);
    use(letter === "n" ? clips[(at + 1) % clips.length] : (!letter && own) || clips[Math.max(at, 0)], action);
  });
  document.addEventListener("focusin", ({ target }) => { current = target.closest(".clip") || current; });

  function begin() {
    const clips = [...document.querySelectorAll(".clip")];
    for (const clip of clips) {
      audioOf(clip).controls = clip.querySelector(".player").hidden = false;
      draw(clip);
    }
    if (!clips.length || document.querySelector(".audio-keys")) return;
    const { keys, next, typing } = clips[0].dataset, item = clips[0].closest(".item");
    const said = [item.querySelector(".question textarea") && typing, keys, item.querySelectorAll(".clip")[1] && next];
    const hint = Object.assign(document.createElement("p"), { className: "hint audio-keys", textContent: said.filter(Boolean).join(", ") });
    (clips[0].closest(".panes") || clips[0]).after(hint);
  }
  document.addEventListener("turnout:page", begin);
  begin();
})();
