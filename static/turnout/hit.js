// Does for a self-contained HIT what the server does for other pages.
(() => {
  const form = document.getElementById("hit");
  const given = new URLSearchParams(location.search);
  const assignment = given.get("assignmentId") || "";
  const submitTo = given.get("turkSubmitTo") || "";

  if (form.hasAttribute("data-shuffle")) {
    // Seeded by the assignment, so that each worker has their own order and a reload keeps it.
    const drawn = (...parts) => [...parts.join()].reduce((state, letter) => {
      const mixed = Math.imul(state ^ letter.charCodeAt(0), 0x85ebca6b);
      return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) ^ (mixed >>> 13);
    }, 2166136261);
    const orders = [];
    for (const group of form.querySelectorAll(".item [data-group]")) {
      const slots = [...group.querySelectorAll("[data-slot]")];
      const key = (slot) => drawn(slot.dataset.slot, group.dataset.group, group.closest(".item").dataset.name, assignment);
      const order = [...slots].sort((a, b) => key(a) - key(b));
      // "Text 1" stays the name of whichever stands first.
      const names = slots.map((slot) => slot.querySelector(".place")?.textContent);
      order.forEach((slot, at) => slot.querySelectorAll(".place").forEach((name) => { name.textContent = names[at]; }));
      slots[0].parentNode.prepend(...order);
      if (group.matches(".question")) orders.push(order.map(({ dataset }) => dataset.slot).join(order[9] ? "-" : ""));
    }
    form.elements.shown.value = orders.join(",");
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
