// Pages come whole from the server. This script adds the keys, sends the verdicts, and brings
// parts of a page up to date without moving what is being read.
const token = location.pathname.split("/")[1];
const page = document.body.dataset;
const find = (selector) => document.querySelector(selector);
const findAll = (selector) => [...document.querySelectorAll(selector)];
const note = find("#note");
const advance = find("#advance input");
localStorage.setItem("token", token); // for locked.js

// What this tab remembers: its view of the queue, the case that the queue gave it last, the cases
// that it has passed, what it can undo, unsent notes, and a message for the next page.
const remembered = () => ({
  query: "", current: null, passed: [], done: [], drafts: {}, message: null,
  ...JSON.parse(sessionStorage.getItem(token)),
});
const remember = (changes) =>
  sessionStorage.setItem(token, JSON.stringify({ ...remembered(), ...changes }));

async function ask(action, body) {
  const request = fetch(`./${action}`, { method: "POST", body: JSON.stringify(body) });
  const response = await request.catch(() => null);
  const isCutOff = !response || response.status === 403;
  find("#offline").hidden = !isCutOff;
  if (isCutOff) throw new Error("The app cannot be reached.");
  const answer = await response.json().catch(() => ({ problem: "See the terminal for why." }));
  if (!response.ok) throw new Error(answer.problem);
  return answer;
}

let fading;
function say(message, { canUndo = false, stays = false } = {}) {
  find("#toast span").textContent = find("#spoken").textContent = message;
  find("#toast button").hidden = !canUndo;
  find("#toast").hidden = false;
  clearTimeout(fading);
  if (!stays) fading = setTimeout(() => (find("#toast").hidden = true), 6000);
}

// Steps run in turn, and none runs once the page is being left. So a key that is pressed twice
// cannot decide a case that has not been seen.
let lastStep = Promise.resolve();
let isLeaving = false;
function inTurn(step) {
  lastStep = lastStep
    .then(() => isLeaving || step())
    .catch((error) => say(`That was not done. ${error.message}`, { stays: true }));
}

function leave(address, message) {
  isLeaving = true;
  remember({ message });
  location.assign(address);
}

// Replaces the elements that match `selector` with those of the page at `address`.
const latest = {};
async function swap(address, selector) {
  const request = (latest[selector] = fetch(address).then((response) => response.text()));
  const fresh = new DOMParser().parseFromString(await request, "text/html");
  if (request !== latest[selector]) return;
  const focused = document.activeElement.closest(selector) && document.activeElement;
  const part = focused?.closest(selector);
  for (const old of findAll(selector)) {
    const own = fresh.getElementById(old.id);
    if (own && !own.isEqualNode(old)) old.replaceWith(own);
  }
  if (focused && !focused.isConnected) {
    const heir = document.getElementById(focused.id) ?? document.getElementById(part.id);
    heir.focus({ preventScroll: true });
  }
  return fresh;
}

async function showView(address, target) {
  const scrolled = find(".picture")?.scrollLeft;
  const fresh = await swap(address, "[data-part]");
  if (!fresh) return;
  history.replaceState(null, "", address);
  if ("queue" in page) {
    remember({ query: location.search, passed: [] });
    page.round = fresh.body.dataset.round;
    find("#reorder").href = address;
    find("#reorder").hidden = true;
    find("#spoken").textContent = find("#count").textContent;
  }
  find(".picture")?.scrollTo(scrolled, 0);
  document.activeElement.closest(".picture") && reveal(document.activeElement);
  if (target) goTo(document.getElementById(target));
}

const reveal = (element) => element.scrollIntoView({ block: "nearest", inline: "center" });

function goTo(element) {
  element.focus({ preventScroll: true });
  const { top } = element.getBoundingClientRect();
  if (top < 60 || top > innerHeight - 200) element.scrollIntoView();
}

let nextLook;
async function lookForNews() {
  clearTimeout(nextLook);
  let pause = 2000;
  try {
    if (document.hidden) return;
    const badges = findAll("[data-status-of]");
    const news = await ask("news", { nodes: badges.map((badge) => +badge.dataset.statusOf) });
    for (const badge of badges) {
      const [mark, word] = news.statuses[badge.dataset.statusOf];
      Object.assign(badge, { className: `status ${mark}`, textContent: word });
    }
    find("#learning").hidden = !news.learning;
    if (find("#reorder")) find("#reorder").hidden = news.round === +page.round;
    if (news.learning) pause = 300;
    if (`${news.version} ${news.round}` !== (page.seen ?? `${page.version} ${page.round}`)) {
      page.seen = `${news.version} ${news.round}`;
      await swap(location.href, "[data-live]");
    }
  } catch {
    // `ask` has put up a notice, and the next look takes it down.
  } finally {
    clearTimeout(nextLook);
    nextLook = setTimeout(lookForNews, pause);
  }
}

async function decide(holder, decision, isWhole) {
  const isOwn = holder === document.body;
  const subject = (isWhole && holder.dataset.ring) || holder.dataset.subject;
  const text = isOwn ? note.value : "";
  const { action, message } = await ask("decide", { subject, decision, note: text });
  const goesOn = isOwn && isFromQueue && advance.checked && ["anomalous", "normal"].includes(decision);
  const back = goesOn && { address: location.href, current: remembered().current };
  remember({ done: [...remembered().done, { action, back }] });
  if (isOwn) setNote("");
  say(message, { canUndo: true });
  if (!(goesOn && (await goOn({ message, canUndo: true })))) lookForNews();
}

async function undo(action) {
  const { done, passed } = remembered();
  const last = action ? null : done.at(-1);
  if (!(action || last)) return say("There is nothing to undo in this tab. See Verdicts.");
  action = action || last.action;
  await ask("undo", { action });
  remember({ done: done.filter((step) => step.action !== action) });
  if (last?.back) {
    const { address, current } = last.back;
    remember({ current, passed: passed.filter((node) => node !== current) });
    return leave(address, { message: "Undone." });
  }
  say("Undone.");
  lookForNews();
}

async function goOn(message) {
  if (note?.value.trim()) await decide(document.body, null, false);
  const { query, current, passed } = remembered();
  // Going on from a page that was reached from the queue's case passes that case too.
  const nodes = note && current !== null ? [...passed, current] : passed;
  const next = await ask("next", { query, nodes, subject: page.subject });
  if (next.node === null) return say(`${message?.message ?? "Done"}. That was the last one.`, message ?? {});
  remember({ current: next.node, passed: next.passed });
  leave(next.address, message);
  return true;
}

function setNote(text) {
  note.value = text;
  remember({ drafts: { ...remembered().drafts, [page.subject]: text || undefined } });
}

function moveInList(step) {
  const links = findAll(".nodes a.open");
  const at = links.findIndex((link) => link.closest("tr").contains(document.activeElement));
  const link = links[at < 0 ? 0 : at + step];
  link?.focus({ preventScroll: true });
  link?.closest("tr").scrollIntoView({ block: "nearest" });
}

function printCase(address) {
  const copy = open(address);
  copy?.addEventListener("load", () => copy.print());
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("a, button");
  if (!target) return;
  const data = target.dataset;
  const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey);
  if (data.decision) {
    inTurn(() => decide(target.closest("[data-subject]"), data.decision, "whole" in data));
  } else if ("undo" in data) {
    inTurn(() => undo(+data.undo));
  } else if ("next" in data) {
    inTurn(() => goOn(null));
  } else if ("print" in data && isPlain) {
    event.preventDefault();
    printCase(target.href);
  } else if ("swap" in data && isPlain) {
    event.preventDefault();
    inTurn(() => showView(target.getAttribute("href").split("#")[0], data.swap));
  } else if ("queue" in page && target.matches(".open, .ring")) {
    remember({ current: +target.closest("tr").dataset.node });
  }
});

document.addEventListener("keydown", (event) => {
  const { target, shiftKey } = event;
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target.matches("select, input:not([type=checkbox])")) {
    if (key === "escape") target.blur();
    if (key === "enter" && target === note && note.value.trim()) {
      inTurn(() => decide(document.body, null, false));
      note.blur();
    }
    return;
  }
  const isList = !note;
  if (isList && (key === "j" || key === "k")) return moveInList(key === "j" ? 1 : -1);
  if (event.repeat) return;
  const decision = { a: "anomalous", n: "normal" }[key];
  const holder = isList ? target.closest("[data-subject]") : document.body;
  const control = findAll("[data-key]").find((one) => one.dataset.key === key && !one.hidden);
  if (decision && holder) {
    inTurn(() => decide(holder, decision, shiftKey));
    if (isList) moveInList(1);
  } else if (key === "u") {
    inTurn(() => undo(0));
  } else if (key === "k") {
    history.back();
  } else if (control) {
    event.preventDefault();
    if (control.matches("a, button")) control.click();
    else if (control.matches("input")) control.focus();
    else goTo(control);
  }
});

const filters = find("#filters");
let typing;
function applyFilters(pause) {
  const chosen = [...new FormData(filters)].filter(([, value]) => value);
  clearTimeout(typing);
  typing = setTimeout(() => showView(`./?${new URLSearchParams(chosen)}`), pause);
}
let isStatusChosen = false;
function filterChanged({ target }) {
  const { q, status } = filters.elements;
  isStatusChosen ||= target === status || ![status[0].value, "all"].includes(status.value);
  // A search is for something in particular, so it finds reviewed nodes too.
  if (target === q && !isStatusChosen) status.value = q.value ? "all" : status[0].value;
  applyFilters(target === q ? 200 : 0);
}
find("#q")?.addEventListener("input", filterChanged);
for (const choice of findAll("#filters select")) choice.addEventListener("change", filterChanged);
filters?.addEventListener("submit", (event) => {
  event.preventDefault();
  moveInList(0);
});

// A verdict leads on only from the queue's own case, and not from one that was reached from it.
const isFromQueue = +page.node === remembered().current;
if (note) {
  note.value = remembered().drafts[page.subject] ?? "";
  note.addEventListener("input", () => setNote(note.value));
  find("#advance").hidden = !isFromQueue;
  advance.checked = localStorage.getItem("stay") !== "true";
  advance.addEventListener("change", () => localStorage.setItem("stay", !advance.checked));
  // A picture that is wider than its card starts with the case in sight.
  const picture = find(".picture");
  picture.scrollLeft = -find(".picture svg").viewBox.baseVal.x - picture.clientWidth / 2;
}
if ("queue" in page) {
  remember({ query: location.search, passed: [] });
  find(`tr[data-node="${remembered().current}"] a.open`)?.focus({ preventScroll: true });
}
const { message } = remembered();
if (message) say(message.message, message);
remember({ message: null });

addEventListener("pageshow", (event) => event.persisted && location.reload());
document.addEventListener("visibilitychange", lookForNews);
nextLook = setTimeout(lookForNews, find("#learning").hidden ? 2000 : 300);
