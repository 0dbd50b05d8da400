// HTML has no attribute for how many choices to tick.
for (const group of document.querySelectorAll("fieldset[data-least]")) {
  const { least, most } = group.dataset;
  const check = () => {
    const other = group.querySelector("[type=text]")?.value.trim();
    const chosen = group.querySelectorAll(":checked").length + (other ? 1 : 0);
    const fine = chosen ? chosen >= least && chosen <= most : !("required" in group.dataset);
    const advice = least === most ? `Choose ${least}.` : `Choose ${least} to ${most}.`;
    group.querySelector("input").setCustomValidity(fine ? "" : advice);
  };
  group.addEventListener("input", check);
  check();
}
