# SPDX-License-Identifier: GPL-2.0
# Reads the lines of "cost" and "figures -p" on our kernel, each with stock's
# value added. Prints a table, and fails if a figure misses its target or is absent.

function row(name, stock, ours, target, met) {
	printf "%-60s %9s %9s  %-12s %s\n", name, stock, ours, target, met
	if (met == "MISSED")
		missed = 1
}

function bounded(name, stock, ours, low, high,    met) {
	met = ours ~ /^-?[0-9.]+$/ && ours + 0 >= low + 0 && ours + 0 <= high + 0
	row(name, stock, ours, low " to " high, met ? "met" : "MISSED")
}

BEGIN { row("", "stock", "ours", "target") }

NF == 3 {
	ours[$1] = $2
	stock[$1] = $3
	bounded("instructions that " $1 " singles add to a switch", $3, $2, 1, int(1.05 * $3))
}

NF == 5 {
	bounded($1, $5, $2, $3, $4)
	figures++
}

NF != 3 && NF != 5 { row($0, "", "", "", "MISSED") }

END {
	if (!figures || !ours[32] || !ours[256] || !stock[32])
		row("the run is not complete", "", "", "", "MISSED")
	else
		bounded("cost of 256, over that of 32", sprintf("%.2f", stock[256] / stock[32]),
			sprintf("%.2f", ours[256] / ours[32]), 0, 1.25)
	exit missed
}
