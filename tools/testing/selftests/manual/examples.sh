#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# examples.sh PAGE...: runs the "console" blocks of pages of the manual, and
# compares what each command prints with what the page shows.
#
# The blocks of one section share a shell, which starts in a clean tracefs.
# Spacing does not count, "..." stands for any text, and in a block of the class
# "varies" a number stands for any number.
# shellcheck source=../../ktap.sh
. "$TOP/tools/testing/ktap.sh"
# shellcheck source=../synthtrace/module/engine.sh
. "$TOP/tools/testing/selftests/synthtrace/module/engine.sh"
need_guest
shopt -s nullglob
here=$(realpath "$(dirname "$0")")
tracefs=/sys/kernel/tracing

# plain VARIES [SED_OPTION...]: the input on one line, as it is compared.
plain() {
	sed -zE -e 's/[^ \n]*: line [0-9]+: /bash: /g' -e "${1:+s/[0-9]+/0/g}" \
		-e 's/[ \t\n]+/ /g' -e 's/^ | $//g' "${@:2}"
}

# example VARIES COMMAND SHOWN: called by the scripts that sections.awk writes.
example() {
	local pattern

	eval "$2" >/tmp/printed 2>&1 </dev/null || true
	[[ $3 || -s /tmp/printed ]] || return 0
	pattern=$(plain "$1" -e 's/[][\\*?(){}|^$+]/\\&/g' -e 's/ ?\.\.\. ?/\x01/g' \
		-e 's/\./\\./g' -e 's/\x01+/.*/g' <<<"$3")
	[[ ! $(plain "$1" </tmp/printed) =~ ^$pattern$ ]] || return 0
	printf '$ %s\nthe page shows:\n%sbut it printed:\n' "$2" "$3"
	head -n 60 /tmp/printed
	return 1
}

# Only the events that the pages name are looked at, as there are thousands.
# The ends come before their starts, whose variables they hold.
wipe() {
	local i lines file files=(instances/*/events/ftrace/print/trigger events/synthetic/*/trigger)

	files+=(events/{sched/sched_{switch,waking},timer/hrtimer_start,synthtrace/task_time}/trigger)
	files+=(events/syscalls/sys_{exit,enter}_{read,write,clock_nanosleep}/trigger)
	for file in "${files[@]}"; do
		mapfile -t lines <"$file"
		for ((i = ${#lines[@]} - 1; i >= 0; i--)); do
			[[ ${lines[i]} != hist:* ]] || echo "!${lines[i]% \[*\]}" >>"$file"
		done
		: >"$file"
	done
	: >hist_calls
	wipe_module
	for file in instances/*; do
		rmdir "$file"
	done
	: >set_event
	: >dynamic_events
	: >error_log
	: >trace
}

for page; do
	scripts=$(mktemp -d)
	awk -v folder="$scripts" -f "$here/sections.awk" "$TOP/Documentation/$page"
	sections=("$scripts"/*)
	check "$page has examples" test ${#sections[@]} -gt 0
	cd $tracefs || exit
	for script in "${sections[@]}"; do
		check_engine "$page: ${script##*/[0-9][0-9] }" . "$script"
		wipe
	done
done
finish
