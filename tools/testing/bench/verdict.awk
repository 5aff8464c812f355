# SPDX-License-Identifier: GPL-2.0
# verdict.awk RESULTS TARGETS: prints a KTAP result for each target, and fails if
# one is missed. The last line of the results about a figure counts.
#
# After a full run every target is judged, and a missing figure is a failure. A
# partial run names its jobs in "jobs". Only their targets are judged, and one
# is skipped if no run has measured its other figure yet.

function is_chosen(figure) {
	sub(/.*:/, "", figure)
	sub(/\..*/, "", figure)
	return jobs == "" || index(" " jobs " ", " " figure " ")
}

function is_measured(figure) { return figure in value && value[figure] ~ /^[1-9][0-9]*$/ }

function result(good, text) {
	print (good ? "ok" : "not ok"), ++targets, text
	failed += !good
}

FILENAME == ARGV[1] { value[$1 ":" $2] = $3; next }

/^#/ || !NF { next }

NF != 5 || $2 != "/" || $4 !~ /^[<>]=$/ || $5 !~ /^[0-9]+(\.[0-9]+)?$/ {
	result(0, "this is no target: " $0)
	next
}

!is_chosen($1) && !is_chosen($3) { next }

{
	name = $1 " / " $3 " " $4 " " $5
	lacking = !is_measured($1) ? $1 : !is_measured($3) ? $3 : ""
	if (lacking == "") {
		ratio = value[$1] / value[$3]
		good = $4 == ">=" ? ratio >= $5 : ratio <= $5
		result(good, sprintf("%s: it is %.3f", name, ratio))
		met += good
	} else if (jobs != "" && !(lacking in value)) {
		result(1, name " # SKIP no run has measured " lacking)
	} else {
		result(0, name ": there is no figure for " lacking)
	}
}

END {
	printf "# figure: %d of %d cost targets met\n", met, targets
	print "1.." targets + 0 (targets || jobs == "" ? "" : " # SKIP these jobs have no target")
	exit failed || !targets && jobs == ""
}
