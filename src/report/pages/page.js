'use strict';
/* Conveniences only: every page reads without them. */

const collator = new Intl.Collator(document.documentElement.lang, {numeric: true});

/* Numbers sort by value, and cells without one come last in either direction. */
function sortRows(table, heading) {
	const sign = heading.ariaSort === 'ascending' ? -1 : 1;
	const numeric = heading.classList.contains('number');
	const keyed = [...table.tBodies[0].rows].map(row => {
		const text = row.cells[heading.cellIndex].textContent.trim();
		const number = parseFloat(text.replaceAll(',', ''));
		return {row, text, number, blank: numeric ? isNaN(number) : !text};
	});
	keyed.sort((a, b) => a.blank - b.blank ||
		sign * (numeric ? a.number - b.number : collator.compare(a.text, b.text)));
	table.tBodies[0].append(...keyed.map(each => each.row));
	for (const other of heading.parentNode.cells)
		other.ariaSort = null;
	heading.ariaSort = sign > 0 ? 'ascending' : 'descending';
}

for (const table of document.querySelectorAll('table.sortable')) {
	for (const heading of table.tHead.rows[0].cells) {
		const button = document.createElement('button');
		button.append(...heading.childNodes);
		heading.append(button);
		heading.addEventListener('click', () => sortRows(table, heading));
	}
}

/* An <input data-filters="ID" hidden> leaves only that table's rows that have all its words. */
for (const input of document.querySelectorAll('input[data-filters]')) {
	const fold = text => text.normalize('NFKC').toLowerCase();
	input.hidden = false;
	input.addEventListener('input', () => {
		const words = fold(input.value).split(/\s+/);
		for (const row of document.getElementById(input.dataset.filters).tBodies[0].rows)
			row.hidden = !words.every(word => fold(row.textContent).includes(word));
	});
}

/* watch's status page keeps its folds across reloads, and says when nothing updates it any more. */
const live = document.getElementById('live');
if (live || document.getElementById('stopped')) {
	for (const fold of document.querySelectorAll('.step details')) {
		const key = location.pathname + '#' + fold.closest('.step').id;
		fold.open = sessionStorage[key] === 'true';
		fold.addEventListener('toggle', () => sessionStorage[key] = fold.open);
	}
	if (!live) {
		setTimeout(() => location.reload(), 5000); /* it may be started again */
	} else if (Date.now() > 1000 * live.dataset.expires) {
		live.hidden = true;
		document.getElementById('silent').hidden = false;
	}
}
