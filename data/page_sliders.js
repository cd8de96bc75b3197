// Draws the page's "What if?" section again whenever a slider moves. All text is set as text, and never as markup.
/* global Evaluator */
"use strict";

/**
 * @typedef {object} Slider
 * @property {string} path As --set takes it.
 * @property {number} value As it is written.
 * @property {number} step
 * @property {number} factor A value is shown times this, and before the suffix.
 * @property {boolean} is_money
 * @property {string} suffix
 * @property {boolean} is_of_plan Whether a recommended plan has this input too.
 */

/**
 * An option, or the recommended plan, whose name is empty. Its numbers are places in the list of steps.
 * @typedef {object} Choice
 * @property {string} name
 * @property {string} title
 * @property {string} called Its title within a sentence.
 * @property {number} npv
 * @property {number} total
 * @property {number} faults Not 0 where it cannot do the work.
 * @property {number} waiting The share of its work that waits.
 * @property {number} spent
 * @property {{title: string, total: number}[]} lines
 */

/**
 * @typedef {object} Model
 * @property {number} months
 * @property {number} levels
 * @property {Step[]} steps
 * @property {Slider[]} sliders
 * @property {Choice[]} choices The recommended one first.
 * @property {string[]} holds What holds the fleets at their sizes, as PATH=VALUE.
 * @property {string} currency_sign
 * @property {{month: number, label: string}[]} ticks
 */

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Model} */
const model = JSON.parse(String(byId("model").textContent));
const evaluator = new Evaluator(model.steps, model.months, model.levels);
const controls = model.sliders.map((_, place) => /** @type {HTMLInputElement} */ (byId(`slider-${place}`)));
const [recommended] = model.choices;
const mostCurves = 5;
const halfACent = 0.005;

/**
 * @param {string} tag With "svg:" before it for an element of a drawing.
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {Element}
 */
function make(tag, attributes, ...children) {
  const element = tag.startsWith("svg:") ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4)) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

const wholeNumbers = new Intl.NumberFormat("en-US", {maximumFractionDigits: 0});
const cents = new Intl.NumberFormat("en-US", {minimumFractionDigits: 2, maximumFractionDigits: 2});
const fewDigits = new Intl.NumberFormat("en-US", {maximumSignificantDigits: 4});
const shortNumbers = new Intl.NumberFormat("en-US", {notation: "compact", maximumSignificantDigits: 3});

/**
 * @param {number} value
 * @returns {string}
 */
function showShort(value) {
  return shortNumbers.format(value).replace("K", "k");
}

/**
 * @param {number} amount
 * @param {(size: number) => string} [show]
 * @returns {string}
 */
function showMoney(amount, show = size => (size < 100 ? cents : wholeNumbers).format(size)) {
  return (amount <= -halfACent ? "-" : "") + model.currency_sign + show(Math.abs(amount));
}

/**
 * @param {number} amount
 * @returns {string}
 */
function showRounded(amount) {
  return Math.abs(amount) < 1e5 ? showMoney(amount) : showMoney(amount, showShort);
}

/**
 * @param {Slider} slider
 * @param {number} value
 * @returns {string}
 */
function showInput(slider, value) {
  const shown = value * slider.factor;
  if (!slider.is_money) return (Math.abs(shown) < 1e6 ? fewDigits.format(shown) : showShort(shown)) + slider.suffix;
  return (shown > 0 && shown < 1 ? showMoney(shown, fewDigits.format) : showMoney(shown)) + slider.suffix;
}

/**
 * Twelve digits drop what floating point adds to a sum of steps, so that the flag reads as the slider does.
 * @param {number} value
 * @returns {number}
 */
function withoutNoise(value) {
  return Number(value.toPrecision(12));
}

/**
 * @param {number} place
 * @returns {number}
 */
function sliderValue(place) {
  const {value, step} = model.sliders[place];
  const steps = controls[place].valueAsNumber;
  if (steps === 0) return value;
  return Math.abs(value + steps * step) < step * 1e-9 ? 0 : withoutNoise(value + steps * step);
}

/**
 * @param {Choice} choice
 * @returns {boolean}
 */
function canDoTheWork(choice) {
  return evaluator.value(choice.faults) === 0 && Number.isFinite(evaluator.value(choice.npv));
}

/**
 * @param {Choice} choice
 * @returns {string}
 */
function describeWaiting(choice) {
  const share = evaluator.value(choice.waiting);
  return share > 0 ? `${showShort(100 * share)}% of the work waits for a free GPU` : "";
}

/**
 * @param {Choice[]} ranked Those that can do the work, cheapest first.
 * @param {boolean} isMoved
 * @returns {string}
 */
function verdictOf(ranked, isMoved) {
  const opening = isMoved ? "At these values" : "At the written inputs";
  if (ranked.length === 0) return `${opening}, no option can do the work at its size.`;
  const [first, second] = ranked;
  const npv = evaluator.value(first.npv);
  const waiting = describeWaiting(first) ? ` But ${describeWaiting(first)}.` : "";
  /** @type {(other: Choice) => string} */
  const lead = other => `${showRounded(evaluator.value(other.npv) - npv)} less than ${other.called}`;
  if (first === recommended) {
    const rival = second ? `: its NPV of ${showRounded(npv)} is ${lead(second)}` : `, at an NPV of ${showRounded(npv)}`;
    return `${opening}, ${first.called} is ${isMoved ? "still " : ""}the ${second ? "cheapest" : "only choice"}${rival}.${waiting}`;
  }
  const loss = canDoTheWork(recommended) ? `its NPV of ${showRounded(npv)} is ${lead(recommended)}` : `${recommended.called} cannot do the work`;
  return `${opening}, ${first.called} is the cheapest: ${loss}.${waiting}`;
}

/**
 * @param {number} share Of the longest bar.
 * @param {string} style
 * @returns {Element}
 */
function bar(share, style) {
  const width = `${(100 * Math.max(share, 0) || 0).toFixed(2)}%`;
  return make("svg:svg", {width: "100%", height: 10, "aria-hidden": "true"}, make("svg:rect", {class: style, width, y: 1, height: 8}));
}

/**
 * @param {Choice[]} ranked
 * @returns {Element}
 */
function rankingTable(ranked) {
  const npvs = ranked.map(choice => evaluator.value(choice.npv));
  /** @type {(text: string) => Element} */
  const figure = text => make("td", {class: "number"}, text);
  const rows = ranked.map((choice, place) => {
    const [npv, total] = [npvs[place], evaluator.value(choice.total)];
    return make("tr", {"data-name": choice.name, "data-npv": npv, "data-total": total},
      make("td", {}, choice.title, make("div", {class: "note"}, describeWaiting(choice)), bar(npv / npvs[npvs.length - 1], "bar")),
      figure(showMoney(npv)), figure(place > 0 ? showRounded(npv - npvs[0]) : "-"), figure(showRounded(total)));
  });
  const unable = model.choices.filter(choice => !ranked.includes(choice)).map(choice =>
    make("tr", {"data-name": choice.name}, make("td", {}, choice.title), make("td", {class: "number", colspan: 3}, "cannot do the work")));
  const titles = ["NPV", "Dearer by", "Total"].map(title => make("th", {class: "number"}, title));
  return make("table", {}, make("thead", {}, make("tr", {}, make("th", {}, "Choice"), ...titles)), make("tbody", {}, ...rows, ...unable));
}

/**
 * Round values that span these amounts, and zero.
 * @param {number[]} amounts
 * @returns {number[]}
 */
function ticksAround(amounts) {
  const [least, most] = [Math.min(0, ...amounts), Math.max(1, ...amounts)];
  const power = Math.pow(10, Math.floor(Math.log10((most - least) / 5)));
  const step = power * ([1, 2, 5].find(factor => factor * power >= (most - least) / 5) || 10);
  const first = Math.floor(least / step);
  return Array.from({length: Math.ceil(most / step) - first + 1}, (_, place) => (first + place) * step);
}

/**
 * Across, the drawing is measured in percent, so that its text keeps its size on any screen.
 * @param {Choice[]} ranked
 * @returns {Element}
 */
function cashChart(ranked) {
  const [top, bottom] = [8, 168];
  const drawn = model.choices.filter(choice => ranked.slice(0, mostCurves).includes(choice) || (choice === recommended && ranked.includes(choice)))
    .slice(0, mostCurves);
  const curves = drawn.map(choice => Array.from({length: model.months}, (_, month) => evaluator.value(choice.spent, month)));
  const ticks = ticksAround(curves.flat());
  /** @type {(amount: number) => number} */
  const y = amount => bottom - (bottom - top) * (amount - ticks[0]) / (ticks[ticks.length - 1] - ticks[0]);
  /** @type {(month: number) => number} */
  const x = month => 100 * month / (model.months - 1);
  const axes = ticks.flatMap(tick => [
    make("svg:line", {class: tick === 0 ? "axis" : "grid", x2: "100%", y1: y(tick), y2: y(tick)}),
    make("svg:text", {class: "before", y: y(tick) + 4}, showShort(tick))]);
  const months = model.ticks.map(({month, label}) => make("svg:text", {class: "middle", x: `${x(month)}%`, y: bottom + 17}, label));
  const lines = curves.map((amounts, place) => make("svg:polyline", {
    class: `curve s${place}`, points: amounts.map((amount, month) => `${x(month).toFixed(2)},${y(amount).toFixed(1)}`).join(" ")}));
  const key = drawn.map((choice, place) => make("span", {},
    make("svg:svg", {width: 30, height: 12, "aria-hidden": "true"}, make("svg:line", {class: `curve s${place}`, x2: 30, y1: 6, y2: 6})), choice.title));
  return make("div", {}, make("div", {class: "key"}, ...key), make("div", {class: "plot"},
    make("svg:svg", {width: "100%", height: bottom + 24, role: "img", "aria-label": "Cumulative cash by month"}, ...axes, ...months,
      make("svg:svg", {width: "100%", height: 100, viewBox: "0 0 100 100", preserveAspectRatio: "none"}, ...lines))));
}

/**
 * The cost lines of each choice, on one scale.
 * @param {Choice[]} choices
 * @returns {Element[]}
 */
function linePanels(choices) {
  const panels = choices.map(choice => choice.lines.map(line => ({title: line.title, amount: evaluator.value(line.total)}))
    .filter(line => Math.abs(line.amount) >= halfACent).sort((a, b) => b.amount - a.amount));
  const most = Math.max(...panels.flat().map(line => Math.abs(line.amount)));
  return panels.map((lines, place) => make("div", {class: "panel"},
    make("h3", {}, make("span", {}, choices[place].title), make("span", {}, showRounded(evaluator.value(choices[place].total)))),
    ...lines.flatMap(({title, amount}) => [
      make("span", {}, title), bar(Math.abs(amount) / most, amount < 0 ? "hollow" : "bar"), make("span", {class: "number"}, showRounded(amount))])));
}

/**
 * @param {string} assignment
 * @returns {string} As a POSIX shell reads it.
 */
function setFlag(assignment) {
  return "--set " + (/^[\w.=%-]+$/.test(assignment) ? assignment : `'${assignment.replace(/'/g, "'\\''")}'`);
}

/**
 * @param {number[]} values
 * @returns {Element[]}
 */
function flagBlocks(values) {
  /** @type {(sliders: Slider[]) => string[]} */
  const assignments = sliders => sliders.filter(slider => values[model.sliders.indexOf(slider)] !== slider.value).map(slider => {
    const value = values[model.sliders.indexOf(slider)];
    return `${slider.path}=${slider.suffix === "%" ? `${withoutNoise(100 * value)}%` : value}`;
  });
  /** @type {(text: string, id: string, flags: string[]) => Element[]} */
  const block = (text, id, flags) => [make("p", {class: "note"}, text), make("pre", {id, tabindex: 0}, flags.map(setFlag).join(" ") || "(none)")];
  const ofOptions = block("Give gputco compare the scenario and the flags of this report, and these:", "flags", [...assignments(model.sliders), ...model.holds]);
  if (recommended.name !== "") return ofOptions;
  return [...ofOptions, ...block("For the recommended plan, save it with gputco plan --write plan.yaml, and give gputco compare that file and these:",
    "plan-flags", assignments(model.sliders.filter(slider => slider.is_of_plan)))];
}

/** @returns {void} */
function redraw() {
  const values = model.sliders.map((_, place) => sliderValue(place));
  evaluator.set(values);
  const isMoved = controls.some(control => control.valueAsNumber !== 0);
  model.sliders.forEach((slider, place) => {
    const text = showInput(slider, values[place]);
    byId(`value-${place}`).textContent = values[place] === slider.value ? text : `${text} (written: ${showInput({...slider, suffix: slider.suffix === "%" ? "%" : ""}, slider.value)})`;
    controls[place].setAttribute("aria-valuetext", text);
  });
  const ranked = model.choices.filter(canDoTheWork).sort((a, b) => evaluator.value(a.npv) - evaluator.value(b.npv));
  byId("live-verdict").textContent = verdictOf(ranked, isMoved);
  byId("live-verdict").classList.toggle("changed", ranked[0] !== recommended);
  byId("what-if").classList.toggle("moved", isMoved);
  byId("live-ranking").replaceChildren(rankingTable(ranked));
  byId("live-chart").replaceChildren(cashChart(ranked));
  byId("live-lines").replaceChildren(...linePanels(ranked.slice(0, 2)));
  byId("live-flags").replaceChildren(...flagBlocks(values));
}

for (const control of controls) control.addEventListener("input", redraw);
byId("reset").addEventListener("click", () => {
  for (const control of controls) control.valueAsNumber = 0;
  redraw();
});
redraw();
byId("live").hidden = false;
byId("needs-script").hidden = true;
