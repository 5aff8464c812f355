#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Runs each script that tests synthctl on the host against two stubs, which print
# nothing and exit with 0 and with 1. A check that passes with either tests nothing.
set -u
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

stubs=$(mktemp -d)
trap 'rm -r "$stubs"' EXIT

# This check is of the completion script, and brings its own stand-in for synthctl.
unrelated='completion: events'

# scripts FOLDER: the commands of its suites that are scripts, and run on the host in CI.
scripts() { sed -nE 's/^test\s+\S+\s+host\s.*-- (\.\/.*)/\1/p' "$1/suites"; }

# nothing_passes STATUS FOLDER COMMAND
nothing_passes() {
	local program

	for program in synthctl rig fuzz make; do
		printf '#!/bin/sh\nexit %d\n' "$1" >"$stubs/$program"
		chmod +x "$stubs/$program"
	done
	cd "$2"
	O=$stubs PATH=$stubs:$PATH PATIENCE=0 bash -c "$3" >"$stubs/log" 2>&1 || true
	grep -a '^1\.\.[1-9]' "$stubs/log" || fail 'it did not run to its end:' "$(tail "$stubs/log")"
	prints_no "^ok \\d+ (?!($unrelated)\$)" cat "$stubs/log"
}

for folder in "$TOP"/tools/testing/{synthtrace/report,synthtrace/record,selftests/synthctl,selftests/show}; do
	mapfile -t commands < <(scripts "$folder")
	for command in "${commands[@]}"; do
		for status in 0 1; do
			check "${folder##*/}/${command#./}: no check passes with a stub that exits $status" \
				nothing_passes $status "$folder" "$command"
		done
	done
done
finish
