// The page around a task: counts the time down, and moves on once the frame has submitted.
addEventListener("message", ({ source, data }) => {
  const goOn = document.getElementById("go-on");
  if (!goOn || data !== "turnout:submitted" || source !== document.getElementById("task")?.contentWindow) return;
  // A task could send this itself, but would only get the same assignment back.
  if (goOn.checked) document.getElementById("accept").submit();
  else location.reload();
});

addEventListener("DOMContentLoaded", () => {
  const timer = document.getElementById("time-left");
  if (!timer) return;
  // So that a task done by keyboard needs no click first. Focus that is given while the frame loads can be lost.
  addEventListener("load", () => {
    if (document.activeElement === document.body) document.getElementById("task").focus({ preventScroll: true });
  });
  const deadline = Date.now() + timer.dataset.seconds * 1000;
  const tick = () => {
    const left = Math.round((deadline - Date.now()) / 1000);
    if (left <= 0) timer.textContent = "The time has run out";
    else if (left < 7200) timer.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")} left`;
  };
  tick();
  setInterval(tick, 1000);

  const goOn = document.getElementById("go-on");
  goOn.checked = !localStorage.getItem("turnout:pause");
  goOn.addEventListener("change", () => localStorage.setItem("turnout:pause", goOn.checked ? "" : "yes"));
});
