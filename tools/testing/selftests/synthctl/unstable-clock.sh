#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# On a machine whose TSC the kernel does not trust, its usual trace clock stands still at times.
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

no_call_takes_no_time() {
	[[ $(uname -m) == x86_64 ]] || skip_check 'only x86 has a TSC'
	[[ $(</sys/devices/system/clocksource/clocksource0/current_clocksource) != tsc* ]]
	measure latency syscall -- workload seeker seeks 100000 0
	holds 'rows("syscall"; "lseek") | .count == 100000 and .min > 0'
}

check 'with an unstable TSC, no system call takes 0 ns' no_call_takes_no_time
finish
