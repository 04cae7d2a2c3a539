// Showing tasks and deciding on them.

import { get, post } from "./api.js";
import { closeForm, fieldsOf, openForm } from "./forms.js";
import { drawQueue, loadQueue, positionOf, queue, updateRow } from "./queue.js";

const $ = (selector) => document.querySelector(selector);
const DONE = {
  accept: "Accepted", reject: "Rejected", edit: "Edit saved", add_case: "Case saved", strike_case: "Case struck",
  restore_case: "Case saved", translate: "Translation saved", accept_translation: "Translation accepted",
  reject_translation: "Translation rejected", undo: "Undone",
};
// Of this tab alone, so that undo never takes back what another one did.
const steps = JSON.parse(sessionStorage.getItem("steps") ?? "[]");
const running = new Set();
const FRESH_MS = 60_000;
let views = 0;
let ahead = null;

export let current = null;

export function say(text, kind = "") {
  $("#message").replaceChildren(Object.assign(document.createElement("span"), { textContent: text, className: kind }));
}

function remember(step) {
  if (step) steps.push(step);
  sessionStorage.setItem("steps", JSON.stringify(steps.slice(-500)));
}

function forget() {
  steps.pop();
  remember();
}

function drawProgress({ settled, total }) {
  $("#settled").textContent = `${settled.toLocaleString("en")} of ${total.toLocaleString("en")} settled`;
  Object.assign($("#progress"), { max: total || 1, value: settled });
}

function draw(page) {
  const isOther = page?.row.id !== current?.row.id;
  current = page;
  // The server's templates escape all text, and sanitise posts.
  if (page) $("#task").innerHTML = page.html;
  else $("#task").replaceChildren(ending());
  if (isOther) $("#task").scrollTop = 0;
  if (page?.progress) drawProgress(page.progress);
  drawQueue(page?.row);
  const position = positionOf(page?.row.id);
  $("#position").textContent = position < 0 ? "" : `${position + 1} / ${queue.rows.length.toLocaleString("en")}`;
  document.body.classList.toggle("running", running.has(page?.row.id));
  history.replaceState(null, "", `?${new URLSearchParams({ ...queue.filters, ...(page && { task: page.row.id }) })}`);
}

function ending() {
  const open = queue.rows.filter((row) => row.status === "open").length;
  const box = Object.assign(document.createElement("div"), { className: "ending" });
  const [title, text] = queue.rows.length
    ? ["That was the last one", open ? `${open} still to review here. S starts again with those.` : "Run snipbench build to apply your decisions."]
    : ["Nothing in this queue", "Try another status, or fewer filters."];
  box.append(Object.assign(document.createElement("h1"), { textContent: title }), text);
  return box;
}

// The next task is fetched while you read. If it changes meanwhile, the server refuses a ruling on it.
function fetchAhead(id) {
  ahead = id && { id, time: Date.now(), page: get("task", { id }).then((page) => ({ ...page, progress: null }), () => null) };
}

export async function show(id) {
  const mine = ++views;
  const early = ahead && ahead.id === id && Date.now() - ahead.time < FRESH_MS && (await ahead.page);
  const page = id ? early || (await get("task", { id })) : null;
  if (mine !== views) return;
  draw(page);
  fetchAhead(id && queue.rows[positionOf(id) + 1]?.id);
  if (page?.stale) rerun();
}

export async function filter(filters, id) {
  fetchAhead(id);
  const answer = await loadQueue(filters);
  if (!answer) return;
  $("#reviewer").textContent = answer.reviewer;
  drawProgress(answer.progress);
  await show(id ?? queue.rows[0]?.id);
}

export const forward = () => show(queue.rows[positionOf(current.row.id) + 1]?.id);

export function back() {
  const row = queue.rows[(current ? positionOf(current.row.id) : queue.rows.length) - 1];
  return row && show(row.id);
}

export function skip() {
  if (!current) return filter(queue.filters);
  remember({ task: current.row.id });
  say("");
  return forward();
}

export async function decide(fields) {
  if (!current) return;
  const task = current.row.id;
  try {
    const page = await post("decide", { task, content: current.content, ...fields });
    if (fields.action !== "undo") remember({ task, time: page.time });
    const isRuling = ["accept", "reject"].includes(fields.action);
    say(isRuling ? `${DONE[fields.action]} ${task}` : DONE[fields.action], fields.action);
    updateRow(page.row);
    drawProgress(page.progress);
    if (current?.row.id !== task) return;
    closeForm();
    if (isRuling) return await forward();
    draw(page);
    if (page.stale) rerun();
  } catch (error) {
    if (error.status === 409) await redraw(task);
    throw error;
  }
}

// Shows the task as it now stands, and keeps what was being typed.
async function redraw(task, page) {
  page ??= await get("task", { id: task });
  if (current?.row.id !== task) return;
  const [form, focused] = [openForm(), document.activeElement];
  draw(page);
  if (form) {
    $(`[data-form="${CSS.escape(form.dataset.form)}"]`)?.replaceWith(form);
    focused.focus({ preventScroll: true });
  }
  if (page.stale) rerun();
}

export async function undo() {
  const step = steps.at(-1);
  if (!step) return say("Nothing to undo in this tab. A task's history can undo older decisions.");
  ahead = null;
  try {
    if (step.time) await post("decide", { task: step.task, action: "undo", undoes: step.time });
  } catch (error) {
    // Only a refusal is final. If the server is away, the step is kept for another try.
    if (error.status === 422) forget();
    throw error;
  }
  forget();
  say(step.time ? "Undone" : "");
  await show(step.task);
}

// It runs in the background, so that you can go on reading, typing or deciding.
export async function rerun() {
  const task = current?.row.id;
  if (!task || running.has(task)) return;
  running.add(task);
  document.body.classList.add("running");
  try {
    const page = await post("rerun", { task });
    running.delete(task);
    await redraw(task, page);
  } catch (error) {
    running.delete(task);
    document.body.classList.toggle("running", running.has(current?.row.id));
    say(error.message, "failed");
  }
}

export async function trySolution(form) {
  const outcome = form.querySelector("#outcome");
  outcome.replaceChildren(Object.assign(document.createElement("p"), { textContent: "Running…", className: "hint" }));
  try {
    outcome.innerHTML = (await post("try", { task: current.row.id, ...fieldsOf(form) })).html;
  } catch (error) {
    outcome.replaceChildren();
    form.querySelector(".error").textContent = error.message;
  }
}
