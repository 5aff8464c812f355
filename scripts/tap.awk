# SPDX-License-Identifier: GPL-2.0
# Reads a suite's log and prints one line per result: PASS, FAIL, SKIP or FIGURE,
# then its text. "status" is the suite's exit status and "goal" its goal. A
# suite that ends badly or breaks its plan fails even if every test was ok. A
# benchmark that prints no KTAP at all is judged by its exit status alone.

function title(line) {
	sub(/^(not )?ok *[0-9]* *(- )?/, "", line)
	return line
}

{ sub(/\r$/, "") }
/^KTAP version/ { ktap = 1 }
/^# figure: / { print "FIGURE", substr($0, 11) }
/^Bail out!/ { print "FAIL", $0; failed++ }
/^not ok( |$)/ { print "FAIL", title($0); failed++; seen++ }
/^ok( |$)/ { print (toupper($0) ~ /# *SKIP/ ? "SKIP" : "PASS"), title($0); seen++ }
/^1\.\.[0-9]+/ { plans++; planned = substr($1, 4) + 0; plan = $0 }

END {
	skipped_all = plans == 1 && !planned && !seen && toupper(plan) ~ /# *SKIP/
	if (skipped_all && (status == 0 || status == 4))
		print "SKIP", plan
	else if (status == 124)
		print "FAIL ran out of time"
	else if (status == 125)
		print "FAIL the guest hung, crashed or logged a warning"
	else if (status != 0 && !failed)
		print "FAIL exit status", status
	else if (goal == "bench" && !ktap && !plans && !seen)
		print "PASS ran"
	else if (plans != 1)
		print "FAIL printed", plans + 0, "plans"
	else if (planned != seen || !seen)
		print "FAIL planned", planned, "tests and ran", seen + 0
}
