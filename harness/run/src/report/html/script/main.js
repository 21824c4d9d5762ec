// Shows the overview, or the case that the address names.

import { acceptBar, copy } from "framecheck/accept.js";
import { caseShortcuts, caseView, hideCase, showCase } from "framecheck/case.js";
import { focusCase, narrow, overview, overviewShortcuts } from "framecheck/overview.js";
import { caseById } from "framecheck/run.js";
import { shell } from "framecheck/shell.js";

/** @type {Case | undefined} */
let open;

function route() {
  const address = new URLSearchParams(location.hash.slice(1));
  const id = address.get("case");
  const last = open;
  open = caseById.get(id ?? "");
  caseView.hidden = !open;
  // It keeps its layout behind the case, and so its scroll position.
  overview.inert = Boolean(open);
  if (open) return void showCase(open, address);
  hideCase();
  if (id !== null) narrow({ text: id });
  else if (last) focusCase(last.id);
}

/** @type {Shortcut} */
const copyShortcut = { keys: ["c"], help: ["c", "Copy the accept command"], run: copy };
const shortcuts = () => [...(open ? caseShortcuts : overviewShortcuts), copyShortcut];

narrow({});
document.body.append(shell(shortcuts), overview, caseView, acceptBar);
addEventListener("hashchange", route);
route();
