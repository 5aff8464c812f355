#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A return probe kills a Go program when its stack moves.
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"
need_guest

program=$O/stack-mover

# is_refused FILE PLACE
is_refused() {
	local status=0

	synthctl count "uretprobe:$1:$2" -- "$1" >/tmp/output 2>&1 || status=$?
	same status 1 "$status"
	grep 'is a Go program' /tmp/output
}

two_uprobes() {
	synthctl pair "uprobe:$program:main.handle" "uprobe:$program:main.finish" --key common_tgid --json \
		-o /tmp/result -- "$program" >/tmp/output
	same 'what it prints' 20100 "$(</tmp/output)"
	jq -e '.pairs == 1' /tmp/result
}

check 'a return probe is refused' is_refused "$program" main.handle
check 'the same for a stripped program' is_refused "$program-stripped" 0x1000
check 'two uprobes time a function, and the program lives' two_uprobes
finish
