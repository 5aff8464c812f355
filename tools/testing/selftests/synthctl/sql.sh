#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# sql.sh [thorough]: statements that count and join, and those that are refused.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

seek_then_truncate='FROM sys_enter_lseek AS s JOIN sys_enter_ftruncate AS e ON s.common_pid = e.common_pid'
wakeups='FROM sched_waking a JOIN sched_switch b ON a.pid = b.next_pid'

one_event() {
	measure sql 'select offset, cast(fd as _COUNTER_) from sys_enter_lseek where fd == 1000' -- \
		workload seeker seeks 3 77
	holds '.rows == [{ key: { offset: 77 }, count: 3, values: { fd: 3000 } }]'
	measure sql $'SELECT CAST(offset AS log2)\r\nFROM syscalls.sys_enter_lseek
		WHERE fd = 1000 AND (offset < 102 OR NOT offset <> 200);' -- workload seeker distinct-seeks 101 100
	holds '[.rows[] | [.key.offset, .count]] == [[7, 2], [8, 1]]'
}

differences() {
	measure sql "SELECT s.fd AS fd, (e.length - s.offset) AS gap, s.offset + e.length both
		$seek_then_truncate;" -- sh -c 'workload a timed-pair 10 15; workload b timed-pair 100 300'
	holds '[.rows[] | [.key.fd, .count, .values.gap, .values.both]] == [[1000, 2, 205, 425]]'
	measure sql "SELECT s.offset - e.length AS back $seek_then_truncate" -- workload a timed-pair 50 8
	holds '.rows[0].values.back == 42'
	measure sql "SELECT e.length - s.offset AS gap $seek_then_truncate" -- workload a timed-pair 50 8
	holds '.rows[0].values | .gap == -42 and ."gap.max" == -42'
}

# With a target the columns may pass through a second event, which must have their types.
column_types() {
	measure sql 'SELECT s.option AS what, e.newcomm AS task, s.common_pid
		FROM sys_enter_prctl AS s JOIN task_rename AS e ON s.common_pid = e.common_pid' \
		-- workload a-longer-name seeks 0 0
	holds '[.rows[] | [.key.what, .key.task, .key.common_pid > 1, .count]] == [[15, "a-longer-name", true, 1]]'
}

in_a_container() {
	unshare -pf --mount-proc synthctl sql --json -o result "SELECT s.common_pid AS who $seek_then_truncate" -- \
		sh -c 'echo $$; exec workload a timed-pair 1 2' >own
	agrees '[.rows[].key.who] == [$own]'
}

# delta WORD NANOSECONDS_IN_ITS_UNIT.
delta() {
	measure sql "SELECT $1 AS time FROM sys_enter_clock_nanosleep JOIN sys_exit_clock_nanosleep
		ON sys_enter_clock_nanosleep.common_pid = sys_exit_clock_nanosleep.common_pid" -- \
		workload sleeper naps 5 100
	agrees ".rows[0] | .count == 5 and (.values.time * $2 | . >= 499e6 and . <= \$own.ns)"
}

# The columns need nothing of the start. The ends 1 and 3 have none.
an_end_needs_a_start() {
	measure sql "SELECT e.length $seek_then_truncate" -- caller starts-and-ends
	holds '[.rows[] | [.key.length, .count]] | sort == [[2, 1], [4, 1], [5, 1]]'
	holds '.lost.unmatched == 2'
}

# The start before the end "5" has the offset 9.
left_out_start() {
	measure sql "SELECT s.offset, e.length $seek_then_truncate WHERE s.offset < 9 && e.length != 4" -- \
		caller starts-and-ends
	holds '[.rows[] | [.key.offset, .key.length, .count]] == [[1, 2, 1]] and lost == 0'
}

many_threads() {
	measure sql "SELECT s.fd, e.length - s.offset AS gap $seek_then_truncate WHERE s.fd == 1000" -- \
		caller crowd "$1"
	holds ".rows | length == 1 and (.[0] | .count == $1 and .values.gap == 7 * $1 and
		.values.\"gap.min\" == 7 and .values.\"gap.max\" == 7)"
	holds 'lost == 0 and .lost_complete and (.lost | has("evicted"))'
}

# 70000 starts wait at once, which is more than there is room for.
too_many_starts() {
	measure sql 'SELECT s.fd FROM sys_enter_lseek s JOIN sys_enter_ftruncate e ON s.offset = e.length
		WHERE s.fd == 1000' -- \
		caller all-starts-first 70000
	holds '.lost.evicted > 0 and .rows[0].count + .lost.evicted == 70000'
}

# blames WORD WHY STATEMENT: the caret stands under the last WORD of STATEMENT.
blames() {
	local before=${3%"$1"*}

	refused 1 "$2*"$'\n'"  ${before//?/ }^" sql "$3"
}

refusals() {
	refused 1 'did you mean sched:sched_waking' sql 'SELECT pid FROM sched_wakin'
	refused 1 'with itself' sql 'SELECT a.pid FROM sched_waking a JOIN sched_waking b ON a.pid = b.pid'
	blames FORM "not 'FORM'" 'SELECT pid FORM sched_waking'
	blames pdi "no field 'pdi'*did you mean pid" 'SELECT pdi FROM sched_waking'
	blames c.pid "is called 'c'" "SELECT c.pid $wakeups"
	blames common_pid 'both events have' "SELECT common_pid $wakeups"
	blames count "no function 'count'" 'SELECT count(pid) FROM sched_waking'
	blames GROUP "not 'GROUP'" 'SELECT pid FROM sched_waking GROUP BY pid'
	blames TIMESTAMP_DELTA 'needs a JOIN' 'SELECT TIMESTAMP_DELTA FROM sched_waking'
	blames b.TIMESTAMP 'wrong way round' "SELECT a.TIMESTAMP - b.TIMESTAMP AS t $wakeups"
	blames a.TIMESTAMP 'microseconds' "SELECT b.TIMESTAMP_USECS - a.TIMESTAMP AS t $wakeups"
	blames TIMESTAMP_DELTA_USECS 'one unit' "SELECT TIMESTAMP_DELTA, TIMESTAMP_DELTA_USECS $wakeups"
	blames a.comm 'not both numbers' "SELECT b.next_comm - a.comm AS t $wakeups"
	blames a.prio 'two columns' "SELECT a.prio, a.prio $wakeups"
	blames a.prio 'different events' "SELECT a.pid $wakeups WHERE a.prio == 1 || b.next_prio == 1"
	blames target_cpu 'one too many' 'SELECT pid, prio, comm, target_cpu FROM sched_waking'
	blames octal "not 'octal'" 'SELECT CAST(pid AS octal) FROM sched_waking'
	blames '"' 'not closed' 'SELECT pid FROM sched_waking WHERE comm == "x'
}

check 'one event: keys, casts and WHERE' one_event
check 'sums and differences of two events' differences
check 'a string and a pid, with a target' column_types
check "a pid under another name is the container's" in_a_container
check 'TIMESTAMP_DELTA' delta TIMESTAMP_DELTA 1
check 'TIMESTAMP_DELTA_USECS' delta TIMESTAMP_DELTA_USECS 1000
check 'an end needs a start, and uses it up' an_end_needs_a_start
check 'a start that WHERE leaves out replaces the one before' left_out_start
check 'a refusal points at the word' refusals
if [[ ${1-} == thorough ]]; then
	echo 30000 >/proc/sys/kernel/threads-max
	check '10000 threads wait at once' many_threads 10000
	check 'starts that find no room are counted as lost' too_many_starts
else
	check '300 threads wait at once' many_threads 300
fi
finish
