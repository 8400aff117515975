"use strict";
// The user's labels reach the page only as `textContent`, so that none can become markup.
const { classes, columns, features, model, rule } = JSON.parse(document.getElementById("data").textContent);
const DAY = 864e5;
const BLANK = -1;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const dateOf = (days) => new Date(Math.floor(days) * DAY);

// Formulas. True is 1, false is 0, and unknown is NaN.

const isClose = (left, right) => Math.abs(left - right) <= 1e-14 * Math.abs(right);

function joined(parts, decisive) {
  if (parts.some((part) => !Number.isNaN(part) && (part !== 0) === decisive)) return decisive;
  return parts.some(Number.isNaN) ? NaN : !decisive;
}

const CALCULATIONS = {
  Add: (a, b) => a + b,
  Sub: (a, b) => a - b,
  Mult: (a, b) => a * b,
  Div: (a, b) => a / b,
  Pow: (a, b) => a ** b,
  USub: (a) => -a,
  UAdd: (a) => a,
  Not: (a) => a === 0,
  Lt: (a, b) => a < b,
  LtE: (a, b) => a <= b,
  Gt: (a, b) => a > b,
  GtE: (a, b) => a >= b,
  abs: Math.abs,
  log: Math.log,
  log10: Math.log10,
  log2: Math.log2,
  exp: Math.exp,
  sqrt: Math.sqrt,
  min: Math.min,
  max: Math.max,
  round: (a, digits = 0) => (Math.sign(a) * Math.floor(+(Math.abs(a) * 10 ** digits).toFixed(9) + 0.5)) / 10 ** digits,
  days: (start, end) => end - start,
  year: (days) => dateOf(days).getUTCFullYear(),
};
const WITH_UNKNOWNS = {
  And: (...parts) => joined(parts, false),
  Or: (...parts) => joined(parts, true),
  close: isClose,
  missing: Number.isNaN,
  unless: (isUnknown, value) => (isUnknown ? NaN : value),
};
const OF_A_COLUMN = {
  number: (cell) => cell.number,
  blank: (cell) => cell.isBlank,
  levelNumber: (cell, numbers) => numbers[cell.level] ?? NaN,
  levelIn: (cell, levels) => levels.includes(cell.level),
  ticked: (cell, option) => cell.ticks[option],
  sameLevel: (cell, other, cells) => !!cell.label && cell.label.toLowerCase() === cells.get(other).label?.toLowerCase(),
};

function workedOut([operation, ...operands], cells) {
  if (operation === "constant") return operands[0];
  if (operation in OF_A_COLUMN) return Number(OF_A_COLUMN[operation](cells.get(operands[0]), operands[1], cells));
  const values = operands.map((operand) => workedOut(operand, cells));
  if (operation in WITH_UNKNOWNS) return Number(WITH_UNKNOWNS[operation](...values));
  const result = values.some(Number.isNaN) ? NaN : Number(CALCULATIONS[operation](...values));
  return Number.isFinite(result) ? result : NaN;
}

// Cells. A level counts among the column's named ones; one past those is any other value.

const levelCell = (column, level) => ({ level, label: column.levels[level], isBlank: level === BLANK });

function numberCell(column, typed) {
  const number = column.gaps?.includes(typed) ? NaN : typed;
  if (!column.cuts) return { number, isBlank: Number.isNaN(number) };
  const range = column.cuts.filter((cut) => cut <= number).length;
  return { number, ...levelCell(column, Number.isNaN(number) ? BLANK : column.levelOfRange[range]) };
}

function computedCell(column, cells) {
  const exact = workedOut(column.formula, cells);
  const result = Math.abs(exact) < 1e11 ? Number(exact.toPrecision(12)) : exact;
  if (!column.levelOfValue) return numberCell(column, result);
  const known = column.levelOfValue.find(([value]) => isClose(result, value));
  return levelCell(column, Number.isNaN(result) ? BLANK : (known?.[1] ?? column.levels.length));
}

// The model. A feature with levels has an entry for each named one, then for any other, and last for a blank.

function featureValue(index, cells) {
  const { column, part, option } = features[index];
  const cell = cells.get(column);
  if (part === "number") return cell.number;
  if (part === "level") return cell.level;
  if (part === "option") return Number(cell.ticks[option] ?? false);
  if (cell.isBlank) return BLANK;
  return part === "month" ? dateOf(cell.number).getUTCMonth() : (dateOf(cell.number).getUTCDay() + 6) % 7;
}

// Of a number, only whether it is blank may count.
const entryFor = (entries, index, value) =>
  entries.at(features[index].part === "number" ? (Number.isNaN(value) ? BLANK : 0) : value);

function softmax(scores) {
  const highest = Math.max(...scores);
  const powers = scores.map((score) => Math.exp(score - highest));
  return powers.map((power) => power / sum(powers));
}

function treeChances(cells) {
  let node = model.nodes[0];
  while (!node.chances) {
    const value = featureValue(node.feature, cells);
    const byNumber = Number.isNaN(value) ? node.blank : value <= node.upTo;
    const goesLeft = node.by ? entryFor(node.by, node.feature, value) : byNumber;
    node = model.nodes[goesLeft ? node.left : node.right];
  }
  return node.chances;
}

function partScores(part, cells) {
  const value = featureValue(part.feature, cells);
  if (part.scores) return entryFor(part.scores, part.feature, value);
  return Number.isNaN(value) ? part.blank : part.slopes.map((slope) => slope * value);
}

function linearChances(cells) {
  const parts = model.parts.map((part) => partScores(part, cells));
  const learned = softmax(model.intercepts.map((intercept, at) => intercept + sum(parts.map((part) => part[at]))));
  const all = classes.map((_, index) => learned[model.learned.indexOf(index)] ?? model.floor);
  const chances = all.map((chance) => chance / sum(all));
  return model.calibration ? calibrated(chances, model.calibration) : chances;
}

function calibrated(chances, { ofLog, ofPlain, floor, offsets, unlearned }) {
  const scores = chances.map((chance, at) =>
    unlearned.includes(at) ? -Infinity : ofLog * Math.log(chance + floor) + ofPlain * chance + offsets[at],
  );
  const left = 1 - sum(unlearned.map((at) => chances[at]));
  return softmax(scores).map((chance, at) => (unlearned.includes(at) ? chances[at] : chance * left));
}

function decided(chances) {
  if (rule.threshold !== null && rule.positive !== null) {
    return chances[rule.positive] >= rule.threshold ? rule.positive : 1 - rule.positive;
  }
  const merits = chances.map((chance, at) => (rule.shares ? chance / (rule.shares[at] || Infinity) : chance));
  return merits.indexOf(Math.max(...merits));
}

// The form. Each control gives its element, and reads its cell: `null` if what was typed cannot be read.

function made(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function numberControl(column, id) {
  const input = made("input", { id, type: "text" });
  function read() {
    const text = input.value.trim().replace("−", "-");
    if (!text) return numberCell(column, NaN);
    // 1,234 has two readings.
    if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text) || !/^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(text)) return null;
    const number = Number(text.replace(",", "."));
    return Math.abs(number) < 1e30 ? numberCell(column, number) : null;
  }
  const element = made("div", { className: "entry" }, input, ...(column.unit ? [made("span", {}, column.unit)] : []));
  return { element, read, advice: "Type a number, without marks between thousands." };
}

function dateControl(column, id) {
  const input = made("input", { id, type: column.hasTime ? "datetime-local" : "date", step: 1 });
  const read = () => (input.validity.badInput ? null : numberCell(column, input.valueAsNumber / DAY));
  return { element: made("div", { className: "entry" }, input), read, advice: "Complete the date, or clear it." };
}

function choiceControl(column, id) {
  const texts = ["", ...column.levels, column.isText ? "(any other text)" : "(another value)"];
  const element = made("select", { id }, ...texts.map((text) => made("option", {}, text)));
  return { element, read: () => levelCell(column, element.selectedIndex - 1) };
}

function ticksControl(column, id) {
  const boxes = column.levels.map(() => made("input", { type: "checkbox" }));
  const labels = boxes.map((box, at) => made("label", {}, box, " ", column.levels[at]));
  function read() {
    const ticks = boxes.map((box) => box.checked);
    return { ticks, isBlank: !ticks.includes(true) };
  }
  return { element: made("div", { id, className: "ticks", role: "group", ariaLabel: column.name }, ...labels), read };
}

const CONTROLS = { number: numberControl, date: dateControl, choice: choiceControl, ticks: ticksControl };

const fields = columns.map((column, at) => {
  const id = `field-${at}`;
  const control = column.formula ? { element: made("output", { id }) } : CONTROLS[column.kind](column, id);
  const note = made("small", {});
  const label = made("label", { htmlFor: id }, column.formula ? `${column.name} (computed)` : column.title);
  const line = made("div", { className: "field" }, label, control.element, note);
  line.dataset.column = column.name;
  document.getElementById("fields").append(line);
  return { column, note, ...control };
});

function rangeText({ kind, range }) {
  const shown = (value) => (kind === "date" ? dateOf(value).toISOString().slice(0, 10) : value);
  return `${shown(range[0])} to ${shown(range[1])}`;
}

function caution(column, cell) {
  const value = column.kind === "date" ? Math.floor(cell.number) : cell.number;
  if (column.range && (value < column.range[0] || value > column.range[1])) {
    return `outside the known range, ${rangeText(column)}`;
  }
  return column.levels && !column.isText && cell.level === column.levels.length ? "rare or was never seen" : "";
}

function computedText(cell) {
  if (cell.isBlank) return "–";
  return "level" in cell ? (cell.label ?? "(another value)") : Number(cell.number.toPrecision(4));
}

function percent(chance) {
  if (chance < 0.0005) return "under 0.1%";
  return chance >= 0.9995 ? "over 99.9%" : `${(100 * chance).toFixed(1)}%`;
}

function chanceLine(chance, at) {
  const fill = made("div", { className: "fill", style: `width: ${100 * chance}%` });
  const bar = made("div", { className: "bar" }, fill);
  if (at === rule.positive) {
    bar.append(made("div", { className: "mark", title: "Threshold", style: `left: ${100 * rule.tippingPoint}%` }));
  }
  const figure = made("data", { value: chance }, percent(chance));
  return made("div", { className: "chance" }, made("span", {}, classes[at]), figure, bar);
}

function update() {
  const cells = new Map();
  const cautions = [];
  let unreadable = null;
  for (const { column, element, note, read, advice } of fields) {
    const typed = column.formula ? computedCell(column, cells) : read();
    const cell = typed ?? numberCell(column, NaN);
    cells.set(column.name, cell);
    if (!typed) unreadable ??= column.name;
    if (column.formula) element.textContent = computedText(cell);
    const doubt = caution(column, cell);
    if (doubt) cautions.push(`${column.name} is ${doubt}. Treat this answer with care.`);
    const usual = column.range ? `Known range: ${rangeText(column)}` : "";
    note.textContent = typed ? (doubt ? `This is ${doubt}.` : usual) : advice;
    note.className = doubt || !typed ? "care" : "";
  }
  // To tick nothing is an answer too.
  const asked = columns.filter((column) => !column.formula && column.kind !== "ticks");
  const blanks = asked.filter((column) => cells.get(column.name).isBlank).length;
  if (2 * blanks > asked.length) cautions.push("Most values are missing, so the answer says little about this case.");
  const isUntouched = asked.length > 0 && [...cells.values()].every((cell, at) => cell.isBlank || columns[at].formula);
  if (unreadable !== null) show(`Correct the value of ${unreadable}.`, [], []);
  else if (isUntouched) show("Type a case to see its answer.", [], []);
  else {
    const chances = model.nodes ? treeChances(cells) : linearChances(cells);
    show(classes[decided(chances)], chances, cautions);
  }
}

function show(answer, chances, cautions) {
  Object.assign(document.getElementById("answer"), { textContent: answer, className: chances.length ? "" : "quiet" });
  document.getElementById("chances").replaceChildren(...chances.map(chanceLine));
  document.getElementById("cautions").replaceChildren(...cautions.map((text) => made("li", {}, text)));
}

const form = document.getElementById("case");
form.addEventListener("input", update);
// A date that is half typed sends no input event.
form.addEventListener("focusout", update);
form.addEventListener("submit", (event) => event.preventDefault());
// The fields are emptied only after this event.
form.addEventListener("reset", () => setTimeout(update));
update();
