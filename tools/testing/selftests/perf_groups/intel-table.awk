# SPDX-License-Identifier: GPL-2.0
# Reads the lines of "intel_cost" on stock, each followed by the same line on our
# kernel. Prints a table, and fails if ours takes over 1.05 times stock's
# instructions in any scene, or writes to more MSRs.

BEGIN {
	format = "%-42s %8s %8s %6s %8s %8s  %s\n"
	printf "%-42s %17s %24s\n", "", "instructions", "MSR writes"
	printf format, "a switch out and in", "stock", "ours", "ratio", "stock", "ours", ""
}

NF != 6 || $1 != $4 || !($2 > 0 && $5 > 0) {
	print "the two runs do not match:", $0
	missed = 1
	next
}

{
	met = $5 <= 1.05 * $2 && $6 <= $3
	printf format, $1, $2, $5, sprintf("%.2f", $5 / $2), $3, $6, met ? "met" : "MISSED"
	if (!met)
		missed = 1
}

END { exit missed }
