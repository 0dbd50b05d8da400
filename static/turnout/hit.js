// Does for a self-contained HIT what the server does for other pages.
(() => {
  const form = document.getElementById("hit");
  const given = new URLSearchParams(location.search);
  const assignment = given.get("assignmentId") || "";
  const submitTo = given.get("turkSubmitTo") || "";

  if (form.hasAttribute("data-shuffle")) {
    // Seeded by the assignment, so that each worker has their own order and a reload keeps it.
    let state = 2166136261;
    const mix = (number) => {
      state = Math.imul(state ^ number, 0x85ebca6b);
      return state ^= state >>> 15;
    };
    for (const letter of assignment) mix(letter.charCodeAt(0));
    form.elements.shown.value = [...form.querySelectorAll(".choices")].map((choices, place) => {
      const [first, second] = choices.children;
      if (mix(place + 1) < 0) first.before(second);
      return [...choices.querySelectorAll("input")].slice(0, 2).map((input) => input.value).join("");
    }).join(",");
  }

  if (assignment && assignment !== "ASSIGNMENT_ID_NOT_AVAILABLE" && /^https?:\/\//.test(submitTo)) {
    form.action = `${submitTo.replace(/\/$/, "")}/mturk/externalSubmit`;
    form.elements.assignmentId.value = assignment;
    form.elements.opened_by.value = given.get("workerId") || "";
    form.querySelector(".primary").disabled = false;
    document.getElementById("preview").remove();
    document.querySelector(".instructions")?.removeAttribute("open");
  }
})();
