// Keeps a page current by reading it again and swapping the [data-live] parts that changed. Every page works without it.
"use strict";

const notice = document.getElementById("notice");
const served = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));
let { poll, pause } = document.body.dataset;
let timer;
let turn = 0;
let interrupted = false;

const atEnd = (box) => box.scrollHeight - box.scrollTop - box.clientHeight < 24;
const keyOf = (details) => details.dataset.key ?? details.querySelector("summary").textContent;

function followLogs(root) {
  for (const log of root.querySelectorAll(".log pre")) log.scrollTop = log.scrollHeight;
}

// swap keeps what the person has opened, scrolled and focused.
function swap(part, fresh) {
  const focused = part.contains(document.activeElement) ? document.activeElement.id : "";
  const opened = new Map([...part.querySelectorAll("details")].map((details) => [keyOf(details), details.open]));
  const scrolled = [...part.querySelectorAll("[id][tabindex]")]
    .filter((box) => !box.matches(".log pre") || !atEnd(box))
    .map((box) => [box.id, box.scrollLeft, box.scrollTop]);
  part.replaceChildren(...fresh.childNodes);
  for (const details of part.querySelectorAll("details")) details.open = opened.get(keyOf(details)) ?? details.open;
  followLogs(part);
  for (const [id, left, top] of scrolled) document.getElementById(id)?.scrollTo(left, top);
  document.getElementById(focused)?.focus({ preventScroll: true });
}

function adopt(page) {
  for (const fresh of page.querySelectorAll("[data-live]")) {
    const part = document.getElementById(fresh.id);
    if (part && served.get(fresh.id) !== fresh.innerHTML) {
      served.set(fresh.id, fresh.innerHTML);
      swap(part, fresh);
    }
  }
  ({ poll, pause } = page.body.dataset);
}

function say(message) {
  notice.textContent = message;
  notice.hidden = !message;
}

async function read(address, options) {
  const response = await fetch(address, options);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) throw new Error(page.getElementById("problem")?.textContent ?? `the console answered ${response.status}.`);
  return page;
}

// exchange drops an answer that a later request has overtaken.
async function exchange(address, options, failure) {
  const mine = ++turn;
  clearTimeout(timer);
  try {
    const page = await read(address, options);
    if (mine !== turn) return;
    adopt(page);
    if (options || interrupted) say("");
    interrupted = false;
  } catch (error) {
    say(`${failure}: ${error.message}`);
    interrupted = !options;
  }
  if (mine === turn) schedule();
}

// A hidden tab asks for nothing, so the console can scale to zero.
function schedule() {
  if (poll) timer = setTimeout(() => (document.hidden ? schedule() : exchange(poll, undefined, "This page is not updating")), pause);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.hasAttribute("data-in-place")) return;
  event.preventDefault();
  const address = event.submitter?.getAttribute("formaction") ?? form.action;
  exchange(address, { method: "POST", body: new URLSearchParams(new FormData(form)) }, "Not done");
});

document.addEventListener("keydown", (event) => {
  const search = document.getElementById("search");
  if (event.key !== "/" || !search || event.target.matches("input, select")) return;
  event.preventDefault();
  search.focus();
});

followLogs(document);
schedule();
