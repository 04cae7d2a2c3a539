// Binds keys and clicks to commands.

import { get, takeToken } from "./api.js";
import { closeForm, fieldsOf, fit, indent, openForm, showForm } from "./forms.js";
import { chosenFilters } from "./queue.js";
import { back, current, decide, filter, rerun, say, show, skip, trySolution, undo } from "./review.js";

const $ = (selector) => document.querySelector(selector);
const body = document.body;

async function view(name) {
  if (name === body.dataset.view) name = "task";
  if (name !== "task") $("#other").innerHTML = (await get(name)).html;
  body.dataset.view = name;
  body.classList.remove("drawer");
  $("#other").scrollTop = 0;
  $(name === "task" ? "#task" : "#other").focus({ preventScroll: true });
}

function askReason() {
  if (!current) return;
  $("#note").value = "";
  $("#reasons").showModal();
}

function search() {
  body.classList.add("drawer");
  $("#filters").elements.search.focus();
}

// Moving on would throw away what is typed, and a ruling would not be of it.
const unlessEditing = (command) => () =>
  openForm() && openForm().dataset.form !== "try" ? say("Save your text, or close it with Esc.", "failed") : command();

const ON_TASK = {
  accept: unlessEditing(() => decide({ action: "accept" })),
  reject: unlessEditing(askReason),
  skip: unlessEditing(skip),
  back: unlessEditing(back),
  undo: unlessEditing(undo),
  edit: () => showForm("edit"),
  case: () => showForm("case"),
  try: () => showForm("try"),
  rerun: () => void rerun(),
  search,
};
const COMMANDS = {
  ...ON_TASK,
  review: () => view("task"),
  overview: () => view("overview"),
  guidelines: () => view("guidelines"),
  help: () => $("#help").showModal(),
  queue: async () => {
    const wasOpen = body.classList.contains("drawer");
    await view("task");
    body.classList.toggle("drawer", !wasOpen);
  },
  close: () => (body.dataset.view === "task" && !body.classList.contains("drawer") ? closeForm() : view("task")),
};
const KEYS = {
  a: "accept", r: "reject", s: "skip", arrowright: "skip", b: "back", arrowleft: "back", u: "undo", e: "edit",
  c: "case", t: "try", x: "rerun", "/": "search", o: "overview", g: "guidelines", "?": "help",
};

// One at a time: a second press must not rule on a task that has not been seen.
async function run(command, form) {
  if (body.ariaBusy) return;
  body.ariaBusy = "true";
  try {
    await command();
  } catch (error) {
    if (form?.isConnected) form.querySelector(".error").textContent = error.message;
    else if ($("#task").children.length || $("#reviewer").textContent) say(error.message, "failed");
    else $("#task").append(Object.assign(document.createElement("p"), { textContent: error.message, className: "ending" }));
  } finally {
    body.ariaBusy = null;
  }
}

// On a Russian layout, the key in A's place still accepts.
function keyOf(event) {
  const place = /^(?:Key|Digit)(.)$/.exec(event.code);
  return (/^[ -~]+$/.test(event.key) || !place ? event.key : place[1]).toLowerCase();
}

function inDialog(event, dialog) {
  if (event.target.id === "note") return event.key === "Enter" && dialog.querySelector(".choices").lastElementChild.focus();
  if (dialog.id === "help") return event.key === "?" && dialog.close();
  if (keyOf(event) === "n") return $("#note").focus();
  const reason = dialog.querySelectorAll("[data-reason]")[Number(event.code.slice(-1)) - 1];
  return reason && /^(Digit|Numpad)/.test(event.code) ? reason.click() : false;
}

document.addEventListener("keydown", (event) => {
  // While an input method composes, Enter and Esc are its own. Safari ends that first, and leaves only 229.
  if (event.isComposing || event.keyCode === 229) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    return openForm()?.requestSubmit();
  }
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if ($("dialog[open]")) return void (inDialog(event, $("dialog[open]")) === false || event.preventDefault());
  if (event.key === "Escape") return void COMMANDS.close();
  if (event.target.closest("input, textarea, select")) return indent(event);
  const name = KEYS[keyOf(event)];
  if (!name || (name in ON_TASK && body.dataset.view !== "task")) return;
  event.preventDefault();
  if (!event.repeat || ["skip", "back"].includes(name)) run(COMMANDS[name]);
});

document.addEventListener("click", (event) => {
  if (event.target.matches("dialog") && !isInside(event)) return event.target.close();
  const button = event.target.closest("button");
  const data = button?.dataset ?? {};
  // A focused button would be pressed again by Space or Enter.
  if (event.detail) button?.blur();
  if (data.command) run(COMMANDS[data.command]);
  else if (data.open) showForm(data.open, data.fill && JSON.parse(data.fill));
  else if (data.decide) run(unlessEditing(() => decide(JSON.parse(data.decide))));
  else if (data.task) run(unlessEditing(() => show(data.task).then(() => view("task"))));
  else if (data.filter) run(() => filter(JSON.parse(data.filter)).then(() => view("task")));
  else if (data.reason) {
    $("#reasons").close();
    run(() => decide({ action: "reject", reason: data.reason, note: $("#note").value.trim() }));
  }
});

function isInside({ target, clientX, clientY }) {
  const box = target.getBoundingClientRect();
  return box.left <= clientX && clientX <= box.right && box.top <= clientY && clientY <= box.bottom;
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.id === "filters") return void view("task");
  form.querySelector(".error").textContent = "";
  if (form.dataset.form === "try") trySolution(form);
  else run(() => decide(fieldsOf(form)), form);
});

let typing;

function onInput(event) {
  if (event.target.matches("textarea")) fit(event.target);
  if (event.target.form?.id !== "filters" || event.isComposing) return;
  const isChoice = event.target.matches("select");
  if (isChoice) $("#task").focus();
  clearTimeout(typing);
  typing = setTimeout(() => filter(chosenFilters()).catch((error) => say(error.message, "failed")), isChoice ? 0 : 150);
}

document.addEventListener("input", onInput);
document.addEventListener("compositionend", onInput);

function start() {
  const { task, ...filters } = Object.fromEntries(new URLSearchParams(location.search));
  run(() => filter({ status: "open", ...filters }, task).then(() => view("task")));
}

window.addEventListener("hashchange", () => takeToken() && start());
takeToken();
start();
