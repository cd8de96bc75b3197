// Works out gputco's cost formulas in the page. It knows arithmetic and nothing of costs: the formulas come as data.
"use strict";

/**
 * An operation, whether it has a value for each month and for each level of demand, and then its operands' places in the
 * list. A constant or a table has its numbers there, and an input its slider's place.
 * @typedef {[string, number, number, (number | string)[]]} Step
 */

/**
 * Values lie level by level, with the months of a level together.
 * @typedef {object} Cell
 * @property {string} operation
 * @property {number} rows
 * @property {number} width
 * @property {number} levelStride How far apart two levels lie in its values, or 0 if it is the same at every level.
 * @property {number} monthStride The same for two months.
 * @property {Cell[]} operands
 * @property {Float64Array} values
 * @property {number} sliders One bit for each slider that moves it.
 */

/** Keeps 2.0000000001 nodes, left by floating point, from becoming three. */
const roundingSlack = 1e-9;

/** The operations that join the values of all levels or of all months, and the arithmetic with which each does so. */
const reductions = new Map([
  ["sum_over_levels", "add"], ["max_over_levels", "maximum"],
  ["sum_over_months", "add"], ["max_over_months", "maximum"], ["running_total", "add"]]);

/**
 * On a long log, Chromium runs this switch much faster than a table of functions.
 * @param {string} operation
 * @param {number} a
 * @param {number} b
 * @param {number} c
 * @returns {number}
 */
function arithmetic(operation, a, b, c) {
  switch (operation) {
    case "add": return a + b;
    case "subtract": return a - b;
    case "multiply": return a * b;
    case "divide": return a / b;
    case "minimum": return b < a ? b : a;
    case "maximum": return a < b ? b : a;
    case "choice": return a !== 0 ? b : c;
    case "less": return a < b ? 1 : 0;
    case "at_most": return a <= b ? 1 : 0;
    case "equal": return a === b ? 1 : 0;
    case "floor": return Math.floor(a + roundingSlack);
    case "ceil": return Math.ceil(a - roundingSlack);
    case "power": return Math.pow(a, b);
    case "exp": return Math.exp(a);
    default: throw new Error(`The page does not know the operation ${operation}.`);
  }
}

/**
 * A cell that does not vary along an axis ignores that index.
 * @param {Cell} cell
 * @param {number} level
 * @param {number} month
 * @returns {number}
 */
function valueAt(cell, level, month) {
  return cell.values[level * cell.levelStride + month * cell.monthStride];
}

/**
 * @param {Cell} cell
 * @returns {void}
 */
function combine(cell) {
  const {operation, rows, width, values} = cell;
  const [a, b = a, c = a] = cell.operands;
  for (let level = 0, at = 0; level < rows; level++) {
    for (let month = 0; month < width; month++) {
      values[at++] = arithmetic(operation, valueAt(a, level, month), valueAt(b, level, month), valueAt(c, level, month));
    }
  }
}

/* exported Evaluator */
class Evaluator {
  /**
   * @param {Step[]} steps
   * @param {number} months
   * @param {number} levels
   */
  constructor(steps, months, levels) {
    this.months = months;
    this.levels = levels;
    /** @type {Cell[]} */
    this.cells = [];
    /** @type {number[]} */
    this.inputs = [];
    for (const [operation, monthly, perLevel, data] of steps) {
      const [rows, width] = [perLevel ? levels : 1, monthly ? months : 1];
      const holdsNumbers = operation === "constant" || operation === "table";
      const operands = holdsNumbers || operation === "input" ? [] : data.map(place => this.cells[Number(place)]);
      const values = new Float64Array(rows * width);
      if (holdsNumbers) values.set(data.slice(0, values.length).map(Number));
      if (operation === "month") values.set(values.map((_, month) => month));
      const sliders = operation === "input" ? 1 << Number(data[0]) : operands.reduce((bits, one) => bits | one.sliders, 0);
      const [levelStride, monthStride] = [perLevel ? width : 0, monthly ? 1 : 0];
      this.cells.push({operation, rows, width, levelStride, monthStride, operands, values, sliders});
    }
  }

  /**
   * Gives the sliders these values, and works out again whatever they move.
   * @param {number[]} inputs
   * @returns {void}
   */
  set(inputs) {
    const isFirst = this.inputs.length === 0;
    const moved = inputs.reduce((bits, value, slider) => (value === this.inputs[slider] ? bits : bits | (1 << slider)), 0);
    this.inputs = inputs;
    for (const cell of this.cells) {
      if (isFirst || (cell.sliders & moved) !== 0) this.compute(cell);
    }
  }

  /**
   * @param {number} place
   * @param {number} [month]
   * @returns {number}
   */
  value(place, month = 0) {
    return valueAt(this.cells[place], 0, month);
  }

  /**
   * @param {Cell} cell
   * @returns {void}
   */
  compute(cell) {
    const {operation, operands, values, width} = cell;
    const join = reductions.get(operation);
    if (operation === "input") {
      values[0] = this.inputs[Math.log2(cell.sliders)];
    } else if (operation === "by_level") {
      values.set(values.map((_, at) => valueAt(operands[Math.floor(at / width)], 0, at % width)));
    } else if (join) {
      this.reduce(cell, join);
    } else if (operands.length > 0) {
      combine(cell);
    }
  }

  /**
   * A sum, a maximum or a running total, over the levels or over the months.
   * @param {Cell} cell
   * @param {string} join
   * @returns {void}
   */
  reduce(cell, join) {
    const [operand] = cell.operands;
    if (cell.operation.endsWith("_over_levels")) {
      for (let month = 0; month < cell.width; month++) {
        let result = valueAt(operand, 0, month);
        for (let level = 1; level < this.levels; level++) result = arithmetic(join, result, valueAt(operand, level, month), 0);
        cell.values[month] = result;
      }
      return;
    }
    for (let level = 0; level < cell.rows; level++) {
      let result = 0;
      for (let month = 0; month < this.months; month++) {
        result = month === 0 ? valueAt(operand, level, 0) : arithmetic(join, result, valueAt(operand, level, month), 0);
        cell.values[level * cell.levelStride + month * cell.monthStride] = result;
      }
    }
  }
}
