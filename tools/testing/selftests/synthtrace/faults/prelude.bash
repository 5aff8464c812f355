# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Enters tracefs. "add FILE LINE" writes a line that is taken back at the exit.
grep -qw tracing_sandbox /proc/cmdline || exit 2
cd /sys/kernel/tracing || exit 2
undo=()
add() { echo "$2" >>"$1" && undo=("$1" "$2" "${undo[@]}"); }

take_back() {
	set -- "${undo[@]}"
	while (($#)); do
		echo "!$2" >>"$1"
		shift 2
	done
}

trap take_back EXIT
