# SPDX-License-Identifier: GPL-2.0
# Reads the results, where the last line about a figure counts, then the targets.
# Prints the figures of the jobs named in "jobs", and the targets that use them.

function chosen(figure) {
	sub(/.*:/, "", figure)
	sub(/\..*/, "", figure)
	return index(" " jobs " ", " " figure " ")
}

function print_figures(    i, j, cell) {
	printf "\n%-20s", "Figure"
	for (j = 1; j <= columns; j++)
		printf "%10s", column[j]
	print ""
	for (i = 1; i <= rows; i++) {
		printf "%-20s", row[i]
		for (j = 1; j <= columns; j++) {
			cell = column[j] ":" row[i]
			printf "%10s", cell in value ? value[cell] : "-"
		}
		print ""
	}
	printf "\n%-52s %7s  %s\n", "Ratio", "", "Target"
}

BEGIN { columns = split("default stock debian bpftrace libbpf", column) }

NR == FNR {
	value[$1 ":" $2] = $3
	if (chosen($2) && !listed[$2]++)
		row[++rows] = $2
	next
}

FNR == 1 { print_figures() }

!/^#/ && NF && (chosen($1) || chosen($3)) && $1 in value && $3 in value {
	ratio = value[$1] / value[$3]
	good = $4 == ">=" ? ratio >= $5 : ratio <= $5
	printf "%-52s %7.2f  %s %-5s %s\n", $1 " / " $3, ratio, $4, $5, good ? "met" : "MISSED"
	met += good
	targets++
}

END { printf "# figure: %d of %d cost targets met\n", met, targets }
