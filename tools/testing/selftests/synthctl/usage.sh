#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What needs no kernel: wrong usage, help, the man pages, completion and installing.
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
source=$TOP/tools/tracing/synthctl
pages=$work/usr/share/man/man1
subcommands=(why latency pair count sql top serve show diff list define add remove clean)

# misused PATTERN ARGUMENT...
misused() {
	local status=0

	synthctl "${@:2}" >"$work/out" 2>"$work/err" || status=$?
	cat "$work/err"
	[[ $status == 2 && ! -s $work/out && $(<"$work/err") == *$1* ]]
}

help_has_examples() {
	local name

	same subcommands "${subcommands[*]}" "$(synthctl --list-cmds | xargs)"
	for name in "${subcommands[@]}"; do
		synthctl --help | grep -w "$name"
		synthctl "$name" --help | grep -E "^ +synthctl $name"
	done
}

installs() {
	make -s -C "$source" O="$TOP/build" DESTDIR="$work" PREFIX=/usr install
	"$work/usr/bin/synthctl" list recipes | grep '^wakeup '
	mandoc -T lint -W error "$pages"/*
}

options_of() { synthctl "$1" --help | sed '/^Example/,$d' | grep -oE -- '--[a-z][a-z-]+' | sort -u; }

man_pages_have_every_option() {
	local name option text

	text=$(mandoc -T ascii "$pages"/* | sed 's/.\x08//g')
	for name in "${subcommands[@]}"; do
		[[ -e $pages/synthctl-$name.1 ]]
		for option in $(options_of "$name"); do
			[[ $text == *"$option"* ]] || { echo "$name $option" && return 1; }
		done
	done
}

# The checks below add --list-opts, with which a command line is parsed and not carried out.

help_and_completion_agree() {
	local name offered

	for name in "${subcommands[@]}"; do
		offered=$(completions "synthctl $name --")
		[[ $offered == *--help* ]]
		same "$name" "$offered" "$(synthctl "$name" --help |
			sed -nE 's/^  (-., |    )(--[a-z-]+).*/\2/p' | sort | xargs)"
	done
}

# Each option that takes an argument is given two. It must say so, or be one that joins them.
no_repeat_is_dropped() {
	local name option kind tried=0
	local joined=' --by --cancel --key --sum --sort --filter --pid --tid --cpu '

	for name in "${subcommands[@]}"; do
		synthctl "$name" --list-opts >"$work/options"
		while read -r option kind; do
			[[ $option == --* && $kind != none && $joined != *" $option "* ]] || continue
			misused "$option* is given twice, as '200' and as '300'" \
				"$name" --list-opts "$option" 200 "$option" 300
			tried=$((tried + 1))
		done <"$work/options"
	done
	((tried > 60))
}

the_same_hint_everywhere() {
	local name

	for name in "${subcommands[@]}"; do
		misused 'there is no option --hepl; did you mean --help' "$name" --list-opts --hepl
		misused 'there is no option --jsn; did you mean --json' "$name" --list-opts --jsn
	done
}

times_of_options() {
	local option time

	for option in -d -I --threshold; do
		for time in .5s '1.5 s' 20000µs 20000μs 20000000ns 2m 1h 1d; do
			synthctl latency --list-opts "$option" "$time" | grep -x -e '--threshold text'
		done
		for time in '' . 1e3s 1,5s 5sec; do
			misused "$option: '$time' is not a time" latency --list-opts "$option" "$time"
		done
		misused 'longer than the limit' latency --list-opts "$option" 36501d
	done
}

who_takes_which() {
	misused '--threshold does not go with top' top wakeup --list-opts --threshold 1ms
	misused '--threshold does not go with count' count x --list-opts --threshold 1ms
	misused '--by does not go with sql' sql x --list-opts --by comm
	misused '--force does not go with remove' remove x --list-opts --force
	misused '--json does not go with list' list --list-opts --json
	misused '--hierarchy does not go with diff; changes have' diff --list-opts --hierarchy
}

# completions LINE
completions() {
	# shellcheck disable=SC2034
	local COMP_LINE=$1 COMP_POINT=${#1} COMP_WORDS COMP_CWORD COMPREPLY=()

	# As in an interactive shell, where commands fail all the time.
	set +e +o pipefail
	trap - ERR
	read -ra COMP_WORDS <<<"${1//:/ : }"
	[[ $1 != *' ' ]] || COMP_WORDS+=('')
	COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
	# shellcheck source=/dev/null
	. /usr/share/bash-completion/bash_completion
	# shellcheck source=tools/tracing/synthctl/completion.bash
	. "$source/completion.bash"
	_synthctl 2>/dev/null
	printf '%s\n' "${COMPREPLY[@]}" | sort | xargs
}

# Completion asks the program for names, and this one answers without a kernel.
with_events() {
	# shellcheck disable=SC2317
	synthctl() {
		case $* in
		'list events') printf '%s\n' sched:sched_switch sched:sched_waking irq:softirq_entry ;;
		'list fields sched:sched_switch') printf '%s pid_t\n' prev_pid next_pid ;;
		*) command synthctl "$@" ;;
		esac
	}
	completions "$1"
}

check 'no subcommand' misused 'usage:'
check 'a mistyped subcommand' misused 'did you mean latency' latncy
check 'a mistyped recipe' misused 'did you mean wakeup' latency wakup
check 'no recipe' misused 'wakeup, runq' latency
check 'a mistyped option' misused 'did you mean --threshold' latency wakeup --treshold 1ms
check 'an option without its argument' misused '-d needs' latency wakeup -d
check 'a COMMAND without --' misused 'after --' latency wakeup sleep 1
check 'a time without a unit' misused 'such as 500us' latency wakeup --threshold 10
check 'a negative time' misused "'-1'" latency wakeup -d -1
check 'an interval too short' misused 'at least 10' latency wakeup -I 0
check 'a table too large' misused 1048576 latency wakeup --size 99999999999999999999
check 'a CPU that is not there' misused 'CPUs from 0' latency wakeup -C 100000
check 'two kinds of target' misused 'one kind' latency wakeup -a -p 1
check 'a unit and a cgroup' misused 'one kind' why --unit nginx -G /
check 'pidof has found nothing' misused "-p needs an id, and '-d' follows" why -p -d 5
check "a filter's brackets" misused brackets count sched_switch --filter 'a == 1) || (b == 2'
check "a filter's quotes" misused 'not closed' count sched_switch --filter 'a == "x'
check 'a pair without a key' misused '--key' pair sched_waking sched_switch
check 'an option of another subcommand' misused '--sum does not go' latency wakeup --sum x
check 'an engine that there is not' misused 'builtin, module' latency wakeup --engine bpf
check 'control bytes in a mistake' misused '\\x1b' $'\e[2J'
check 'each subcommand has help with an example' help_has_examples
check 'the help and the completion have the same options' help_and_completion_agree
check 'no subcommand drops a repeated option' no_repeat_is_dropped
check 'a mistyped option gets the same hint from every subcommand' the_same_hint_everywhere
check 'every option takes the same times' times_of_options
check 'a subcommand refuses the options of others' who_takes_which
check 'make install' installs
check 'the man pages have every subcommand and option' man_pages_have_every_option
expect 'completion: subcommands' 'latency list' "$(completions 'synthctl l')"
expect 'completion: recipes' 'softirq syscall' "$(completions 'synthctl latency s')"
expect 'completion: options' '--switch-off --switch-on' "$(completions 'synthctl top count x --sw')"
expect 'completion: formats' 'folded' "$(completions 'synthctl latency wakeup --format f')"
expect 'completion: engines' 'module' "$(completions 'synthctl count x --engine m')"
expect 'completion: events' 'sched_switch sched_waking' "$(with_events 'synthctl count sched:s')"
expect 'completion: fields' 'prev_pid,next_pid' \
	"$(with_events 'synthctl count sched:sched_switch --key prev_pid,n')"
expect 'completion: an argument is not an operand' 'wakeup' \
	"$(completions 'synthctl latency -d 5 --json w')"
expect 'completion: only what the subcommand takes' '--tid' "$(completions 'synthctl top wakeup --t')"
finish
