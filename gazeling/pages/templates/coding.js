"use strict";

const $ = (id) => document.getElementById(id);
const sample = JSON.parse($("sample").textContent);
const pictures = document.querySelectorAll("script.pictures");
const buttons = [...document.querySelectorAll("button[data-codes]")];
const store = `gazeling-${sample.id}`;
let state = { coder: "", labels: [], saved: false };

function guarded(action) {
  try {
    action();
  } catch {
    $("trouble").hidden = false;
  }
}

const recall = () => guarded(() => (state = JSON.parse(localStorage.getItem(store)) || state));
const keep = () => guarded(() => localStorage.setItem(store, JSON.stringify(state)));

function show() {
  const at = state.labels.length, total = sample.rows.length, done = at >= total;
  Object.assign(document.querySelector("progress"), { max: total, value: at });
  $("count").textContent = done ? `All ${total} coded` : `Frame ${at + 1} of ${total}`;
  $("last").textContent = at ? `Last answer: ${state.labels[at - 1]}` : "";
  $("coder").value = state.coder;
  $("frame").hidden = $("face").hidden = done;
  $("done").hidden = !done;
  $("again").disabled = !state.saved; // answers are never cleared before they are in a file
  if (done) return;
  const [frame, face] = pictures[at].textContent.split(" ");
  $("frame").src = frame;
  const enlarged = new Image();
  enlarged.onload = () => at === state.labels.length && $("face").getContext("2d").drawImage(enlarged, 0, 0);
  enlarged.src = face;
}

function answer(label) {
  if (!label) state.labels.pop();
  else if (state.labels.length < sample.rows.length) state.labels.push(label);
  state.saved = false;
  keep();
  show();
}

// A spreadsheet would run a cell that starts like a formula.
const cell = (text) => `"${text.replace(/^(?='*[=+\-@])/, "'").replaceAll('"', '""')}"`;

$("save").onclick = () => {
  const rows = state.labels.map((label, at) => [sample.rows[at], cell(label), sample.viewpoint, cell(state.coder), "still"]);
  const text = [`\ufeff${sample.header}`, ...rows, ""].join("\n");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = `${[sample.name, state.coder].filter(Boolean).join("-")}.csv`;
  link.click();
  state.saved = true;
  keep();
  show();
};

$("again").onclick = () => {
  state = { coder: "", labels: [], saved: false };
  keep();
  show();
};

$("coder").oninput = () => {
  state.coder = $("coder").value.trim();
  keep();
};

$("frame").onclick = ({ target, offsetX, offsetY }) => {
  const scale = target.naturalWidth / target.clientWidth, side = target.naturalHeight / 3;
  const context = $("face").getContext("2d"), size = $("face").width;
  context.fillRect(0, 0, size, size);
  context.drawImage(target, offsetX * scale - side / 2, offsetY * scale - side / 2, side, side, 0, 0, size, size);
};

for (const button of buttons) {
  button.onclick = () => {
    button.blur();
    answer(button.dataset.label);
  };
}

document.onkeydown = (event) => {
  if (event.target === $("coder")) return void (event.key === "Enter" && $("coder").blur());
  // By the key's place, so that the grid is a grid on any keyboard.
  const button = buttons.find(({ dataset }) => dataset.codes.split(" ").includes(event.code));
  if (!button || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat) answer(button.dataset.label);
};

navigator.keyboard?.getLayoutMap().then((layout) => {
  for (const letter of document.querySelectorAll("kbd span")) {
    letter.textContent = (layout.get(`Key${letter.textContent}`) || letter.textContent).toUpperCase();
  }
}, () => {});

// The page may be open in another tab too.
window.onstorage = () => {
  recall();
  show();
};
recall();
keep();
show();
