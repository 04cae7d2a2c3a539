// The editors inside a task. A closed one keeps its text until the task is left.

export const openForm = () => document.querySelector("[data-form]:not([hidden])");

export function closeForm() {
  const form = openForm();
  if (form) form.hidden = true;
  document.querySelector("#task").focus({ preventScroll: true });
}

export function showForm(name, values) {
  const form = document.querySelector(`[data-form="${CSS.escape(name)}"]`);
  if (!form) return;
  closeForm();
  if (name === "case" && (values || form.elements.case.value)) fillCase(form, values);
  form.hidden = false;
  form.querySelectorAll("textarea").forEach(fit);
  const field = form.querySelector("textarea");
  field.focus({ preventScroll: true });
  field.setSelectionRange(field.value.length, field.value.length);
  form.scrollIntoView({ block: "nearest" });
}

function fillCase(form, values = { args: [], files: {} }) {
  const holder = form.querySelector("#arguments");
  // A function that takes *args has more values than names.
  while (holder.children.length < values.args.length) {
    const label = Object.assign(document.createElement("label"), { textContent: "*" });
    label.append(Object.assign(document.createElement("textarea"), { name: "args", className: "code" }));
    holder.append(label);
  }
  holder.querySelectorAll("textarea").forEach((field, position) => (field.value = values.args[position] ?? ""));
  form.elements.files.value = Object.keys(values.files).length ? JSON.stringify(values.files, null, 1) : "";
  for (const name of ["case", "stdin", "now"]) form.elements[name].value = values[name] ?? "";
  form.querySelector("details").open ||= Boolean(form.elements.files.value || values.stdin || values.now);
}

export function fieldsOf(form) {
  const data = new FormData(form);
  return { ...Object.fromEntries(data), ...(data.has("args") && { args: data.getAll("args") }) };
}

export function fit(field) {
  field.style.height = "0";
  field.style.height = `${field.scrollHeight + 2}px`;
}

// In a function, Enter keeps the indentation and Tab adds to it. Shift+Tab and Esc still leave the field.
export function indent(event) {
  const field = event.target;
  if (field.name !== "source" || event.shiftKey || !["Enter", "Tab"].includes(event.key)) return;
  event.preventDefault();
  const line = field.value.slice(0, field.selectionStart).split("\n").pop();
  const next = `\n${line.match(/^ */)[0]}${line.trimEnd().endsWith(":") ? "    " : ""}`;
  // Unlike setting the value, this keeps the browser's own undo.
  document.execCommand("insertText", false, event.key === "Tab" ? "    " : next);
}
