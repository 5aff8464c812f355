#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A suite that goes wrong must never count as passed.
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

# verdicts STATUS LOG
verdicts() {
	printf '%b' "$2" | awk -v status="$1" -v goal=test -f "$TOP/scripts/tap.awk" | cut -d ' ' -f 1 | xargs
}

# library SCRIPT: the verdicts on a test that uses ktap.sh.
library() {
	local log

	log=$(bash -c ". $TOP/tools/testing/ktap.sh; $1")
	verdicts $? "$log"
}

expect 'a plan first' 'PASS PASS' "$(verdicts 0 '1..2\nok 1 a\nok 2 b\n')"
expect 'a plan last' 'PASS SKIP' "$(verdicts 0 'ok 1 a\nok 2 b # SKIP why\n1..2\n')"
expect 'a failure with status 0' 'FAIL' "$(verdicts 0 '1..1\nnot ok 1 a\n')"
expect 'a failure counts once' 'FAIL' "$(verdicts 1 '1..1\nnot ok 1 a\n')"
expect 'a crash after the last test' 'PASS FAIL' "$(verdicts 139 '1..1\nok 1 a\n')"
expect 'a kernel warning' 'PASS FAIL' "$(verdicts 125 '1..1\nok 1 a\n')"
expect 'no plan' 'PASS FAIL' "$(verdicts 0 'ok 1 a\n')"
expect 'no output' 'FAIL' "$(verdicts 0 '')"
expect 'an empty plan' 'FAIL' "$(verdicts 0 '1..0\n')"
expect 'fewer tests than planned' 'PASS FAIL' "$(verdicts 0 '1..2\nok 1 a\n')"
expect 'a skipped suite' 'SKIP' "$(verdicts 4 '1..0 # SKIP why\n')"
expect 'subtests are not counted' 'PASS' "$(verdicts 0 '1..1\n  1..1\n  ok 1 x\nok 1 a\n')"
expect 'a check ends at its first failure' 'FAIL' "$(library 'f() { false; true; }; check a f; finish')"
expect 'status 4 alone is no skip' 'FAIL' "$(library 'check a exit 4; finish')"
expect 'a check can skip' 'SKIP' "$(library 'check a skip_check why; finish')"
expect "a check's output is not read as results" 'FAIL' \
	"$(library 'f() { echo; echo ok 1 x; false; }; check a f; finish')"
expect 'a figure leaves its check' 'FIGURE PASS' "$(library 'check a figure 1; finish')"
finish
