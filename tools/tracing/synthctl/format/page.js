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
