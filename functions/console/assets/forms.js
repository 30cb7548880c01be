// Sends each form once, and says what came of it beside the form.
import * as draft from "./drafts.js";
import { announce, patience, read, refresh } from "./live.js";

const notice = document.getElementById("notice");
// The form whose answer was lost. Once the page has replaced it, the page itself says what happened.
let unanswered;
let loading;

function tell(form, tone, message) {
  if (form.isConnected) (form.closest("[data-live]") ?? form).before(notice);
  notice.className = `callout ${tone}`;
  notice.textContent = message;
  notice.hidden = false;
  notice.scrollIntoView({ block: "nearest" });
}

async function send(form, button) {
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const slow = setTimeout(() => tell(form, "running", "Waiting for the answer…"), patience);
  const body = new URLSearchParams(new FormData(form));
  const { response, problem, status } = await read(address, { method: "POST", body }).catch(() => ({}));
  clearTimeout(slow);
  if (status === "401") return location.reload();
  draft.forget();
  notice.hidden = true;
  unanswered = undefined;
  if (status && response.redirected) {
    if (form.dataset.inPlace === "then-go") return location.assign(response.url);
    form.reset();
  } else if (status < 500) {
    tell(form, "failed", `Not done: ${problem}`);
  } else {
    unanswered = form;
    const lost = "No answer came, so it is not known whether that was done. Look before you try again.";
    tell(form, "approval", status === "504" ? `Not known yet: ${problem}` : lost);
  }
  await refresh();
  form.ariaBusy = null;
}

function awaitPage() {
  clearTimeout(loading);
  loading = setTimeout(() => announce("Loading…"), patience);
}

const resumed = draft.resume();
if (resumed) Object.assign(notice, { textContent: resumed, hidden: false });

document.addEventListener("signed-out", () => draft.wasSent() || draft.keep(false));

document.addEventListener("updated", () => {
  if (unanswered?.isConnected === false) notice.hidden = true;
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.ariaBusy) return event.preventDefault();
  if (form.method === "post") {
    form.ariaBusy = "true";
    if (form.getAttribute("action") === "/logout") draft.forget();
    else draft.keep(true);
  }
  if (form.dataset.inPlace === undefined) return awaitPage();
  event.preventDefault();
  send(form, event.submitter);
});

document.addEventListener("click", (event) => {
  // By the second click, another button may have taken the place of the first.
  if (event.detail > 1 && event.target.closest("button")) return event.preventDefault();
  const staysHere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!staysHere && event.target.closest("a[href^='/']:not([data-export])")) awaitPage();
});

// Back restores a page as it was left, with what had been typed for the next one.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  clearTimeout(loading);
  announce();
  for (const form of document.forms) {
    form.ariaBusy = null;
    if (form.method === "get") form.reset();
  }
  refresh();
});

document.addEventListener("keydown", (event) => {
  if (event.repeat && event.target.matches("button") && ["Enter", " "].includes(event.key)) event.preventDefault();
  const search = document.getElementById("search");
  if (event.key !== "/" || !search || event.target.matches("input, select")) return;
  event.preventDefault();
  search.focus();
});
