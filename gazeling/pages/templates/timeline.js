"use strict";

const LEFT = 74, FIRST_WINDOW_S = 20, SHORTEST_WINDOW_S = 0.5;
const ROWS = { gaze: [0, 30], units: [36, 34], f0: [78, 110], intensity: [198, 68] }; // top, height

function pen(canvas) {
  const ratio = window.devicePixelRatio || 1;
  canvas.width = canvas.clientWidth * ratio;
  canvas.height = canvas.clientHeight * ratio;
  const context = canvas.getContext("2d");
  context.scale(ratio, ratio);
  context.font = "12px system-ui, sans-serif";
  context.textBaseline = "middle";
  return context;
}

function clock(seconds, places) {
  const rounded = Number(Math.max(seconds, 0).toFixed(places));
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(places).padStart(places ? 3 + places : 2, "0")}`;
}

// The range of a contour, less its stray ends.
function limits(values, tail) {
  const known = Int32Array.from(values.filter(Boolean)).sort();
  if (!known.length) return [0, 1];
  const [low, high] = [tail, 1 - tail].map((share) => known[Math.floor(share * (known.length - 1))]);
  return [low - 1, high + 1];
}

function timeline(box) {
  const data = JSON.parse(box.querySelector("script").textContent);
  const [whole, part] = box.querySelectorAll("canvas");
  let elapsed = 0;
  const times = data.steps_ms.map((step) => (elapsed += step) / 1000);
  const length = data.last_s - data.first_s;
  const ranges = { f0: limits(data.f0_hz, 0.01), intensity: limits(data.intensity_db, 0.005) };
  const colours = new Map(Object.entries(data.colours));
  let from = data.first_s, span = Math.min(FIRST_WINDOW_S, length);

  const width = () => part.clientWidth - LEFT;
  const x = (time) => LEFT + ((time - from) / span) * width();
  const timeAt = (event) => from + ((event.offsetX - LEFT) / width()) * span;

  function boxes(context, items, [top, height], fill, lettered) {
    for (const [start, end, text] of items) {
      if (end < from || start > from + span) continue;
      const left = Math.max(x(start), LEFT), wide = x(end) - left;
      context.fillStyle = fill(text);
      context.fillRect(left, top, Math.max(wide - (wide > 4), end > start ? 0.5 : 2), height);
      if (!lettered || (wide < 16 && (end > start || span > 60))) continue;
      context.save();
      context.beginPath();
      context.rect(left, top, end > start ? wide - 2 : 80, height);
      context.clip();
      const [red, green] = [1, 3].map((at) => parseInt(fill(text).slice(at, at + 2), 16));
      context.fillStyle = red + 2 * green < 340 ? "#fff" : "#000";
      context.fillText(text.slice(0, 200), left + 3, top + height / 2);
      context.restore();
    }
  }

  function contour(context, values, name, title, shade) {
    const [top, height] = ROWS[name], [low, high] = ranges[name];
    const y = (value) => top + height * (1 - Math.min(Math.max((value - low) / (high - low), 0), 1));
    context.fillStyle = "#5c5c66";
    context.fillText(title, 0, top + height / 2);
    context.fillText(high, LEFT - 28, top + 5);
    context.fillText(low, LEFT - 28, top + height - 5);
    context.fillStyle = context.strokeStyle = shade;
    context.beginPath();
    times.forEach((time, index) => {
      if (time < from || time > from + span || !values[index]) return;
      if (name === "f0") context.fillRect(x(time) - 1, y(values[index]) - 1, 2.5, 2.5);
      else context[values[index - 1] ? "lineTo" : "moveTo"](x(time), y(values[index]));
    });
    context.stroke();
  }

  function draw() {
    span = Math.min(Math.max(span, SHORTEST_WINDOW_S), length);
    from = Math.min(Math.max(from, data.first_s), data.last_s - span);
    let context = pen(whole);
    const scale = whole.clientWidth / length;
    for (const [start, end, label] of data.looks) {
      context.fillStyle = colours.get(label);
      context.fillRect((start - data.first_s) * scale, 4, (end - start) * scale, 26);
    }
    context.lineWidth = 2;
    context.strokeRect((from - data.first_s) * scale + 1, 1, Math.max(span * scale - 2, 2), 32);

    context = pen(part);
    context.fillStyle = "#5c5c66";
    context.fillText("Gaze", 0, 15);
    context.fillText("Units", 0, 53);
    const step = [0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800].find((s) => span / s < 12) || 3600;
    for (let tick = Math.ceil(from / step); tick * step <= from + span; tick++) {
      context.fillText(clock(tick * step, step < 1 ? 1 : 0), x(tick * step) + 3, 282);
      context.fillRect(x(tick * step), 270, 1, 18);
    }
    // The looks tint the contours too, so that the eye need not travel.
    context.globalAlpha = 0.18;
    boxes(context, data.looks, [ROWS.f0[0] - 4, 194], (label) => colours.get(label), false);
    context.globalAlpha = 1;
    boxes(context, data.looks, ROWS.gaze, (label) => colours.get(label), true);
    boxes(context, data.units, ROWS.units, () => "#d5d5de", true);
    contour(context, data.f0_hz, "f0", "F0 (Hz)", "#3b3486");
    contour(context, data.intensity_db, "intensity", "Level (dB)", "#444444");
  }

  function change({ move = 0, zoom = 1 }) {
    from += span * (Number(move) + (1 - zoom) / 2);
    span *= zoom;
    draw();
  }

  for (const button of box.querySelectorAll("button")) button.onclick = () => change(button.dataset);
  whole.onpointerdown = whole.onpointermove = (event) => {
    if (!event.buttons) return;
    from = data.first_s + (event.offsetX / whole.clientWidth) * length - span / 2;
    draw();
  };
  part.onkeydown = ({ key }) => change({ move: { ArrowLeft: -0.2, ArrowRight: 0.2 }[key] });
  part.onpointermove = (event) => {
    if (event.buttons) return change({ move: -event.movementX / width() });
    const time = timeAt(event);
    const texts = [data.looks, data.units].map((items) => items.find(([a, b]) => a <= time && time < b)?.[2]);
    box.querySelector("output").textContent = [clock(time, 2), ...texts].filter(Boolean).join(" · ").slice(0, 90);
  };
  new ResizeObserver(draw).observe(box);
}

document.querySelectorAll(".timeline").forEach(timeline);
