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

{ is_ratio = NF == 5 && $2 == "/" }

NF != 3 && !is_ratio || $(NF - 1) !~ /^([<>]=|<)$/ || $NF !~ /^[0-9]+(\.[0-9]+)?$/ {
	result(0, "this is no target: " $0)
	next
}

!is_chosen($1) && !(is_ratio && is_chosen($3)) { next }

{
	$1 = $1
	lacking = !is_measured($1) ? $1 : is_ratio && !is_measured($3) ? $3 : ""
	if (lacking == "") {
		figure = value[$1] / (is_ratio ? value[$3] : 1)
		good = $(NF - 1) == ">=" ? figure >= $NF : $(NF - 1) == "<" ? figure < $NF : figure <= $NF
		result(good, sprintf(is_ratio ? "%s: it is %.3f" : "%s: it is %d", $0, figure))
		met += good
	} else if (jobs != "" && !(lacking in value)) {
		result(1, $0 " # SKIP no run has measured " lacking)
	} else {
		result(0, $0 ": there is no figure for " lacking)
	}
}

END {
	printf "# figure: %d of %d cost targets met\n", met, targets
	print "1.." targets + 0 (targets || jobs == "" ? "" : " # SKIP these jobs have no target")
	exit failed || !targets && jobs == ""
}
