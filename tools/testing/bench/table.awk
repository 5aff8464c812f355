# SPDX-License-Identifier: GPL-2.0
# Reads the results, where the last line about a figure counts, and prints the
# figures of the jobs named in "jobs" as KTAP diagnostics.

BEGIN { columns = split("default module user stock debian bpftrace libbpf", column) }

{
	value[$1, $2] = $3
	job = $2
	sub(/\..*/, "", job)
	if (index(" " jobs " ", " " job " ") && !listed[$2]++)
		row[++rows] = $2
}

END {
	printf "#\n# %-24s", "Figure"
	for (j = 1; j <= columns; j++)
		printf "%10s", column[j]
	print ""
	for (i = 1; i <= rows; i++) {
		printf "# %-24s", row[i]
		for (j = 1; j <= columns; j++)
			printf "%10s", (column[j], row[i]) in value ? value[column[j], row[i]] : "-"
		print ""
	}
	print "#"
}
