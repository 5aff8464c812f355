#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A suite that goes wrong must never count as passed.
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

# verdicts STATUS LOG [GOAL]
verdicts() {
	printf '%b' "$2" | awk -v status="$1" -v goal="${3-test}" -f "$TOP/scripts/tap.awk" |
		cut -d ' ' -f 1 | xargs
}

# library SCRIPT: the verdicts on a test that uses ktap.sh.
library() {
	local log status=0

	log=$(bash -c ". $TOP/tools/testing/ktap.sh; $1") || status=$?
	verdicts "$status" "$log"
}

# batch COMMAND...: the verdicts on a batch of them.
batch() {
	local log status=0

	log=$("$TOP/tools/testing/batch" "$@") || status=$?
	verdicts "$status" "$log"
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
expect 'a benchmark that misses a target' 'FAIL' "$(verdicts 0 'not ok 1 a\n1..1\n' bench)"
expect 'a benchmark that stops before its targets' 'FAIL' "$(verdicts 0 'KTAP version 1\n' bench)"
expect 'a benchmark without KTAP that fails' 'FAIL' "$(verdicts 1 'a table\n' bench)"
expect 'a check ends at its first failure' 'FAIL' "$(library 'f() { false; true; }; check a f; finish')"
expect 'status 4 alone is no skip' 'FAIL' "$(library 'check a exit 4; finish')"
expect 'a check can skip' 'SKIP' "$(library 'check a skip_check why; finish')"
expect "a check's output is not read as results" 'FAIL' \
	"$(library 'f() { echo; echo ok 1 x; false; }; check a f; finish')"
expect 'a figure leaves its check' 'FIGURE PASS' "$(library 'check a figure 1; finish')"

good='echo ok 1 a; echo 1..1'
expect 'a batch counts each result once' 'PASS PASS' "$(batch "$good" "$good")"
expect 'a batch goes on after a failure' 'FAIL PASS' "$(batch 'echo 1..1; echo not ok 1 a' "$good")"
expect 'a crash in a batch' 'PASS FAIL PASS' "$(batch "$good; exit 139" "$good")"
expect 'a silent command in a batch' 'FAIL PASS' "$(batch true "$good")"
expect 'a skipped command in a batch' 'SKIP PASS' "$(batch 'echo "1..0 # SKIP why"' "$good")"

# Ways to hide a failure. A good check follows, to show that it is not blamed.
while IFS='#' read -r name script; do
	expect "$name fails" 'FAIL PASS' "$(library "$script; check good true; finish")"
done <<'END'
nothing against nothing#expect a "$(true)" "$(true)"
nothing against nothing in a check#check a same a "" ""
something where none is wanted#check a none a x
a bad status beside the right text#expect a x "$(echo x; false)"
a bad status beside the wanted text#expect a "$(echo x; false)" x
a bad status early in a pipe#expect a x "$(false | echo x)"
a bad status early in a function#f() { false; echo x; }; expect a x "$(f)"
a bad status in a process substitution#check a cat <(false)
a bad status in a check's pipe#f() { false | true; }; check a f
a bad status in a check's argument#f() { same a x "$(echo x; false)"; }; check a f
a bad status in a declaration#f() { local x=$(false); }; check a f
a bad status before a skip#f() { : "$(false)"; skip_check why; }; check a f
a bad status before a check#false; check a true
prints_no with a match#check a prints_no x echo x
prints_no with no output#check a prints_no x true
prints_no with a bad status#f() { echo y; false; }; check a prints_no x f
prints_no with a bad pattern#check a prints_no '(' echo y
END
expect 'a bad status after the last check fails' 'PASS FAIL' "$(library 'check a true; false; finish')"
expect 'a failure that is handled does not' 'PASS' "$(library 'false || true; check a prints_no x echo y; finish')"
finish
