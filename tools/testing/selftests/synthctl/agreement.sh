#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The module and the user engine watch one workload at once. They must give the same rows
# and counts, and totals within 3%. The guest counts instructions, so the host adds no noise.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

# Only these tasks live wholly within both runs.
tasks='^(napper|spinner|rival|seeker|waiter|victim|blocker|dd)$'

work() {
	local cpu=$(($(nproc) - 1))

	workload napper naps 40 5
	taskset -c "$cpu" workload rival spin 100 &
	taskset -c "$cpu" workload spinner spin 100
	wait $!
	taskset -c "$cpu" workload waiter held-off 30
	workload seeker distinct-seeks 500 0
	dd if=/dev/vda of=/dev/null iflag=direct bs=4k count=200 status=none
}

# agree TOTAL SUBCOMMAND ARGUMENT...: TOTAL is jq's way from a row to its total.
agree() {
	begin "${@:2}" --engine user
	synthctl "$2" --json -o module "${@:3}" --engine module -- bash -c "$(declare -f work); work" >/dev/null
	end
	# "begin" may be in a sleep when the run starts, whose end then has no start.
	jq -s --arg tasks "$tasks" '{ engines: map(.engine), rows: [],
		lost: map(.lost | (.unmatched | select(. == 1)) = 0 | .[]), sides:
		map([.rows[] | select(.key.comm | test($tasks)) | { key, count, total: ('"$1"') }] |
		sort_by(.key)) }' module result >both
	mv both result
	figure "$2 $3: $(jq -r '"\(.sides[0] | length) rows, and the totals differ by \(.sides |
		map(map(.total) | add) | (.[1] / .[0] - 1) * 10000 | round / 100)%"' result)"
	diff <(jq -c '.sides[0][] | del(.total)' result) <(jq -c '.sides[1][] | del(.total)' result)
	holds '.engines == ["module", "user"] and lost == 0 and (.sides[0] | length) > 0'
	holds '.sides | map(map(.total) | add) | .[0] as $wanted | .[1] | near($wanted; 0.03)'
}

check wakeup agree .total latency wakeup --by comm,pid
check runq agree .total latency runq --by comm,tgid
check offcpu agree .total latency offcpu --by comm,state
check syscall agree .total latency syscall --by comm,syscall
check block agree .total latency block --by comm,device,op
check pair agree .total pair sys_enter_clock_nanosleep sys_exit_clock_nanosleep --key common_pid --by comm
check count agree .values.offset count sys_enter_lseek --key comm,offset.log2 --sum offset
finish
