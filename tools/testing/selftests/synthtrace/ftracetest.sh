#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# ftracetest.sh RUNS PATH...: the kernel's own selftests below test.d, unedited.
# They must make RUNS runs and give stock's result: each passes, but for the
# one that is written to fail.
set -u
# shellcheck source=tools/testing/selftests/synthtrace/lib.sh
. "$(dirname "$0")/lib.sh"

runs=$1 seen=0
shift
# The cases start thousands of processes: from memory that is much quicker.
cp -r "$KSRC/tools/testing/selftests/ftrace" "$scratch"
cd "$scratch/ftrace" || exit

while IFS= read -r line; do
	if [[ $line =~ ^\[[0-9]+\]\ (.*[^[:space:]])[[:space:]]+\[([A-Z]+)\]$ ]]; then
		name=${BASH_REMATCH[1]} verdict=${BASH_REMATCH[2]} wanted=PASS
		[[ $name != *'expected fail actions'* ]] || wanted=XFAIL
		expect "$name" $wanted "$verdict"
		((++seen))
	fi
done < <(./ftracetest --logdir logs "${@/#/test.d/}" 2>&1 || note "ftracetest exited with $?")
# Only the logs of cases that did not pass are kept.
while IFS= read -r line; do note "$line"; done < <(
	find logs -name '*.tc-log.*' ! -name '*xfail*' -exec tail -v -n 25 {} +)
expect "ftracetest made $runs runs" "$runs" "$seen"
finish
