// Stands in for Amazon's externalHIT_v1.js, whose functions classic templates call by these names.
function turkGetParam(name, fallback = "") {
  return new URLSearchParams(location.search).get(name) ?? fallback;
}

function turkGetSubmitToHost() {
  return turkGetParam("turkSubmitTo", `${location.protocol}//${location.host}`);
}

function turkSetAssignmentID(formName = "mturk_form") {
  const assignmentId = turkGetParam("assignmentId");
  const field = document.getElementById("assignmentId") ?? document.querySelector("[name=assignmentId]");
  if (field) field.value = assignmentId;
  const form = document.getElementById(formName) ?? document.forms[formName] ?? field?.form;
  form?.setAttribute("action", `${turkGetSubmitToHost()}/mturk/externalSubmit`);
  const button = document.getElementById("submitButton");
  if (button && assignmentId === "ASSIGNMENT_ID_NOT_AVAILABLE") {
    button.disabled = true;
    button.value = "Accept the HIT before you submit it";
  }
}
