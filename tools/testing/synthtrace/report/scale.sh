#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# How synthctl's CPU time and peak memory grow from 100,000 rows to 1,000,000.
# The sizes take turns, ten small runs to one large, so that both meet the same noise.
# shellcheck source=tools/testing/synthtrace/report/lib.sh
. ./lib.sh

rounds=2 max_time=13 max_memory=11

rows() {
	awk -v rows="$1" 'BEGIN {
		srand(1)
		for (i = 0; i < rows; i++)
			printf "{ sector: %10d, comm: %-50s } hitcount: %10d  bytes: %10d\n",
				i * 7919 % rows, "task-" int(rand() * 500), 1 / (rand() + 0.001), rand() * 1e9
	}' | hist_file sector,comm hitcount,bytes
}

# cost SIZE ARGUMENT...: prints SIZE, seconds, KiB and the bytes of output. @ in an
# ARGUMENT stands for SIZE.
cost() {
	local TIMEFORMAT='%3U %3S' arguments=("${@:2}")

	{ time command time -f %M -o peak synthctl "${arguments[@]//@/$1}" | wc -c >bytes; } 2>cpu
	echo "$1 $(awk '{ print $1 + $2 }' cpu) $(<peak) $(<bytes)"
}

grows() {
	local run

	for ((run = 0; run < 10 * rounds; run++)); do
		cost small "$@"
		((run % 10 != 4)) || cost large "$@"
	done >costs
	awk -v job="${*//@/FILE}" -v max_time="$max_time" -v max_memory="$max_memory" '
		{ runs[$1]++; s[$1] += $2; kib[$1] += $3; bytes[$1] = $4 }
		END {
			if (!bytes["small"] || bytes["large"] < 9 * bytes["small"]) {
				print "the output does not grow with the rows:", bytes["small"], bytes["large"]
				exit 1
			}
			for (size in runs) { s[size] /= runs[size]; kib[size] /= runs[size] }
			time = s["large"] / s["small"]; memory = kib["large"] / kib["small"]
			printf "# figure: %s: %.1f times the time (%.2f s), %.1f times the memory (%d MiB)\n",
				job, time, s["large"], memory, kib["large"] / 1024
			exit time > max_time || memory > max_memory
		}' costs
}

rows 100000 >small.hist
rows 1000000 >large.hist
for size in small large; do
	synthctl show --json -o $size.json $size.hist || exit
done
while read -r -a job; do
	check "${job[*]//@/FILE}" grows "${job[@]}"
done <<'END'
show @.hist
show --json @.hist
show --format csv --sort bytes @.json
show --hierarchy --by comm,sector @.hist
diff @.hist @.json
END
finish
