// SPDX-License-Identifier: GPL-2.0
// A click on a heading sorts the table. In a hierarchy, rows stay under their group.
"use strict";

// A BigInt, since a sum may not fit a double; or text; or null if it is not known.
function sortKey(cell) {
	if (cell.dataset.n !== undefined)
		return BigInt(cell.dataset.n);
	return cell.classList.contains("text") ? cell.textContent : null;
}

function compare(a, b, sign) {
	if (a === null || b === null)
		return (a === null) - (b === null);
	if (typeof a !== typeof b)
		return typeof a === "bigint" ? -sign : sign;
	return sign * ((a > b) - (a < b));
}

function tree(body, column) {
	const path = [{ children: [] }];

	for (const row of body.rows) {
		const depth = Number(row.dataset.depth);
		const node = { row, key: sortKey(row.cells[column]), children: [] };

		path[depth].children.push(node);
		path[depth + 1] = node;
	}
	return path[0];
}

function append(body, parent, sign) {
	for (const node of parent.children.sort((a, b) => compare(a.key, b.key, sign))) {
		body.append(node.row);
		append(body, node, sign);
	}
}

function sortBy(heading) {
	const body = heading.closest("table").tBodies[0];
	const root = tree(body, heading.cellIndex);
	const before = heading.getAttribute("aria-sort");
	const rising = before ? before === "descending" : heading.classList.contains("text");

	for (const other of heading.parentElement.cells)
		other.removeAttribute("aria-sort");
	heading.setAttribute("aria-sort", rising ? "ascending" : "descending");
	body.replaceChildren();
	append(body, root, rising ? 1 : -1);
}

for (const heading of document.querySelectorAll("th"))
	heading.addEventListener("click", () => sortBy(heading));

// In a picture that zooms, each box has a span and a row. The first box spans all the others.
const ROW_PIXELS = 20;
const THINNEST = 1 / 4000;

function readBox(element) {
	const [start, size, row] = element.dataset.span.split(" ").map(Number);

	element.style.top = `${row * ROW_PIXELS}px`;
	return { element, start, size, end: start + size, row };
}

function spellTime(ns, digits) {
	const unit = Math.min(3, Math.floor(Math.log10(Math.max(ns, 1)) / 3));

	return `${Number((ns / 1000 ** unit).toPrecision(digits))} ${["ns", "us", "ms", "s"][unit]}`;
}

function labelAxis(axis, chosen) {
	const digits = Math.min(15, 3 + Math.ceil(Math.log10(chosen.end / chosen.size)));

	axis.replaceChildren(...[0, 1, 2, 3, 4].map(i => Object.assign(document.createElement("span"),
		{ textContent: spellTime(chosen.start + chosen.size * i / 4, digits) })));
}

function zoom(figure, boxes, chosen) {
	const axis = figure.querySelector(".axis");
	let rows = axis ? figure.querySelectorAll(".names b").length + 1 : 0;

	for (const { element, start, end, row } of boxes) {
		const left = Math.max(start, chosen.start) - chosen.start;
		const width = (Math.min(end, chosen.end) - chosen.start - left) / chosen.size;

		// A timeline keeps its thin boxes, since a gap would look like unknown time.
		element.hidden = !(width > (axis ? 0 : THINNEST));
		if (element.hidden)
			continue;
		element.style.left = `${100 * left / chosen.size}%`;
		element.style.width = `${100 * width}%`;
		rows = Math.max(rows, row + 1);
	}
	figure.querySelector(".plot").style.height = `${rows * ROW_PIXELS}px`;
	if (axis)
		labelAxis(axis, chosen);
}

const percent = (size, boxes) => `${(100 * size / boxes[0].size).toFixed(1)}%`;

// The boxes are depth first, so one that begins before `end` is counted already.
function find(figure, boxes, text) {
	let size = 0, end = 0;

	for (const box of boxes.slice(1)) {
		const found = text !== "" && box.element.textContent.includes(text);

		box.element.classList.toggle("found", found);
		if (found && box.start >= end) {
			size += box.size;
			end = box.end;
		}
	}
	figure.querySelector("output").value = text && percent(size, boxes);
}

function prepare(figure) {
	const boxes = [...figure.querySelectorAll(".plot button")].map(readBox);
	const detail = figure.querySelector(".detail");

	for (const box of boxes) {
		const { element } = box;

		element.onclick = () => zoom(figure, boxes, box.size ? box : boxes[0]);
		element.onfocus = element.onmouseenter = () => detail.replaceChildren(
			`${element.textContent}, ${percent(box.size, boxes)}, ${element.title}`);
	}
	figure.querySelector("input")?.addEventListener("input",
		event => find(figure, boxes, event.target.value));
	zoom(figure, boxes, boxes[0]);
}

document.querySelectorAll(".zoom").forEach(prepare);
