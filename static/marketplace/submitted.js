// Tells the page around the frame that it can move on. A sandboxed frame cannot navigate it.
parent.postMessage("turnout:submitted", "*");
