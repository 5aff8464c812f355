# SPDX-License-Identifier: GPL-2.0
# Reads the lines of "cost" and "figures -p" on our kernel, each with stock's
# value added. Prints a table, and fails if a figure misses its target.

function row(name, stock, ours, target, met) {
	printf "%-60s %9s %9s  %-12s %s\n", name, stock, ours, target, met
	if (met == "MISSED")
		missed = 1
}

function bounded(name, stock, ours, low, high) {
	row(name, stock, ours, low " to " high, ours >= low && ours <= high ? "met" : "MISSED")
}

BEGIN { row("", "stock", "ours", "target") }

NF == 3 {
	ours[$1] = $2
	stock[$1] = $3
	row("instructions that " $1 " singles add to a switch", $3, $2)
}

NF == 5 { bounded($1, $5, $2, $3, $4) }

END {
	bounded("cost of 4, over stock's", "1.00", sprintf("%.2f", ours[4] / stock[4]) + 0, 0, 1.1)
	bounded("cost of 256, over that of 32", sprintf("%.2f", stock[256] / stock[32]),
		sprintf("%.2f", ours[256] / ours[32]) + 0, 0, 1.25)
	exit missed
}
