"""The Requester API. `endpoint` lists the operations, each a function from a `Call` to its reply."""
