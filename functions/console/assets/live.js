// Keeps a page current by reading it again and swapping the [data-live] parts that changed. Every page works without it.

// How long an answer may take before the page says that it is waiting.
export const patience = 2000;

const banner = document.getElementById("connection");
const served = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));
const shown = document.body.dataset;
let { poll, pause } = shown;
let timer;
let turn = 0;

const focusable = "a[href], button, input:not([type=hidden]), select, summary, [tabindex]";
const atEnd = (box) => box.scrollHeight - box.scrollTop - box.clientHeight < 24;

// keyOf finds an element again in the next version of its part.
function keyOf(element) {
  if (element.matches("summary")) return `summary ${keyOf(element.parentElement)}`;
  const label = element.matches("details") ? element.querySelector("summary") : element;
  return element.dataset.key || element.id || element.name || element.getAttribute("href") || label.textContent;
}

function followLogs(root) {
  for (const log of root.querySelectorAll(".log pre")) log.scrollTop = log.scrollHeight;
}

// swap keeps what the person has opened, scrolled, typed and focused. What was ticked is not kept, since the text
// beside it may have changed.
function swap(part, fresh) {
  const all = (selector) => [...part.querySelectorAll(selector)];
  const focused = part.contains(document.activeElement) && keyOf(document.activeElement);
  const opened = new Map(all("details").map((details) => [keyOf(details), details.open]));
  const typed = new Map(all("[type=search]").map((input) => [keyOf(input), input.value]));
  const scrolled = all("[id][tabindex]")
    .filter((box) => !box.matches(".log pre") || !atEnd(box))
    .map((box) => [box.id, box.scrollLeft, box.scrollTop]);
  part.replaceChildren(...fresh.childNodes);
  for (const details of all("details")) details.open = opened.get(keyOf(details)) ?? details.open;
  for (const input of all("[type=search]")) input.value = typed.get(keyOf(input)) ?? input.value;
  followLogs(part);
  for (const [id, left, top] of scrolled) document.getElementById(id)?.scrollTo(left, top);
  if (focused === false) return;
  part.tabIndex = -1;
  (all(focusable).find((element) => keyOf(element) === focused) ?? part).focus({ preventScroll: true });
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
  document.dispatchEvent(new Event("updated"));
}

export function announce(...content) {
  banner.replaceChildren(...content);
  banner.hidden = content.length === 0;
}

// read fails only when no answer comes. Status is missing from a page that is not the console's, such as a proxy's.
export async function read(address, options) {
  const response = await fetch(address, { signal: AbortSignal.timeout(60_000), ...options });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const problem = page.getElementById("problem")?.textContent ?? `The answer was HTTP ${response.status}.`;
  return { response, page, problem, ...page.body.dataset };
}

function stopFor(user) {
  poll = undefined;
  document.getElementById("main").inert = true;
  document.querySelector(".user").textContent = user;
  const reload = Object.assign(document.createElement("a"), { href: "", textContent: "Reload it" });
  announce(`This page was opened as ${shown.user}, and you are now signed in as ${user}. `, reload);
}

// refresh drops an answer that a later request has overtaken.
export async function refresh() {
  if (!poll) return;
  const mine = ++turn;
  const interrupted = (cause) => {
    if (mine === turn && shown.status < 500) announce(`This page is not updating, and may be out of date. ${cause}`);
  };
  clearTimeout(timer);
  const slow = setTimeout(() => banner.hidden && interrupted("It is waiting for an answer."), patience);
  const { page, problem, status, user } = await read(poll).catch(() => ({ problem: "The console cannot be reached." }));
  clearTimeout(slow);
  if (mine !== turn) return;
  if (!(status < 500)) {
    interrupted(`${problem} It keeps trying.`);
  } else if (status !== shown.status) {
    if (status === "401") document.dispatchEvent(new Event("signed-out"));
    return location.reload(); // The object has gone or is back, an outage is over, or the session has ended.
  } else if (user !== shown.user) {
    return stopFor(user);
  } else {
    adopt(page);
    announce();
  }
  schedule();
}

// A hidden tab asks for nothing, so the console can scale to zero.
function schedule() {
  if (poll) timer = setTimeout(() => document.hidden || refresh(), pause);
}

document.addEventListener("visibilitychange", () => document.hidden || refresh());
followLogs(document);
schedule();
