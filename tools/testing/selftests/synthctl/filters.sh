#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A filter takes what the table prints, and selects just those events.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

mount -t cgroup2 none /sys/fs/cgroup
mkdir -p /sys/fs/cgroup/{chosen,other}

# has KEY ROWS: the result's rows, as a sorted list of [NAME OF KEY, COUNT].
has() { holds "[.rows[] | [(.key | .\"$1.label\" // .\"$1.sym\" // .$1), .count]] | sort == $2"; }

seeks_and_naps=(sh -c 'workload a seeks 7 0; workload b naps 3 1; workload c timed-pair 0 0')

system_calls() {
	measure latency syscall --filter 'syscall == "lseek" || syscall ~ "clock_n*"' -- "${seeks_and_naps[@]}"
	has syscall '[["clock_nanosleep", 3], ["lseek", 8]]'
	measure latency syscall --filter 'comm == c && syscall != lseek && ret < 0' -- "${seeks_and_naps[@]}"
	has syscall '[["ftruncate", 1]]'
	measure latency syscall --filter 'syscall ~ "*se*" && comm == a' -- "${seeks_and_naps[@]}"
	has syscall '[["lseek", 7]]'
	measure count raw_syscalls:sys_enter --key id --filter 'id == ftruncate' -- "${seeks_and_naps[@]}"
	has id '[["ftruncate", 1]]'
	measure pair 'sys_enter if id == lseek' 'sys_enter if id == "ftruncate"' --key common_pid --by none -- \
		caller starts-and-ends
	holds '.pairs == 3'
}

# For 64 bits, 20 is writev and 3 is close. The program calls them as getpid and read.
thirty_two_bit_calls() {
	"$O"/i386 || skip_check 'this kernel runs no 32-bit x86 program'
	measure count raw_syscalls:sys_enter --key id --filter 'id == getpid || id == close' -- "$O"/i386
	has id '[["getpid", 5]]'
	measure latency syscall --filter 'id == read || id == writev' -- "$O"/i386
	has syscall '[["read", 5]]'
	measure count 'raw_syscalls:sys_enter if id == getpid' --key id -- "$O"/i386
	has id '[["getpid", 5]]'
	measure count 'raw_syscalls:sys_enter if id != writev && id != read' --key id -- "$O"/i386
	has id '[["cachestat", 5], ["exit", 1], ["getpid", 5], ["umask", 5]]'
	measure pair 'sys_enter if id == read' sys_exit --key common_pid --by start.id -- "$O"/i386
	has start_id '[["read", 5]]'
	measure pair 'sys_enter if id == close' sys_exit --key common_pid -- "$O"/i386
	holds '.pairs == 0'
}

units() {
	local pairs=(sh -c 'for end in 900 1000 1001 2500000 3000000000; do workload p timed-pair 0 $end; done')

	measure pair sys_enter_lseek sys_enter_ftruncate --key common_pid --time offset=length --by none \
		--filter 'latency > 1us && latency <= 2.5ms || latency == "3 s"' -- "${pairs[@]}"
	holds '.rows[0] | .count == 3 and .total == 3002501001'
}

read_disk=(dd if=/dev/vda of=/dev/null iflag=direct bs=4k count=20 status=none)

devices() {
	local major minor

	measure latency block --filter 'device == vda && op ~ R* && queue < 100s' -- "${read_disk[@]}"
	has device '[["vda", 20]]'
	measure latency block --filter 'device != "vda"' -- "${read_disk[@]}"
	holds '.pairs == 0 and lost == 0'
	IFS=: read -r major minor </sys/block/vda/dev
	measure latency block --filter "device == $major:$minor && device == $((major << 20 | minor))" -- \
		"${read_disk[@]}"
	has device '[["vda", 20]]'
	measure count block_rq_complete --key dev --filter 'dev ~ "vd*"' -a -- "${read_disk[@]}"
	has dev '[["vda", 20]]'
	measure pair 'block_rq_issue if dev == vda' block_rq_complete --key dev,sector --by dev -a -- "${read_disk[@]}"
	has dev '[["vda", 20]]'
}

softirqs() {
	measure latency softirq --filter 'softirq == NET_RX' -- workload sender datagrams 50
	has softirq '[["NET_RX", 50]]'
	measure count 'softirq_entry if vec != "TIMER"' --key vec -a -- workload sender datagrams 50
	holds '[.rows[].key."vec.label"] | index("NET_RX") and (index("TIMER") | not)'
}

symbols() {
	measure latency timer --filter 'function == hrtimer_wakeup && comm == sleeper' -- workload sleeper naps 6 5
	has function '[["hrtimer_wakeup", 6]]'
	measure count hrtimer_start --key function.sym --filter 'function == "timerfd_tmrproc"' -a -- \
		caller past-deadlines 4
	has function '[["timerfd_tmrproc", 4]]'
	measure count kmalloc --key call_site.sym --filter 'call_site == alloc_pipe_info' -- sh -c ': | :'
	holds '[.rows[].key."call_site.sym"] | unique == ["alloc_pipe_info"]'
}

in_cgroups=(sh -c 'echo $$ >/sys/fs/cgroup/chosen/cgroup.procs; workload a seeks 3 0
	echo $$ >/sys/fs/cgroup/other/cgroup.procs; workload b seeks 5 0')

cgroups() {
	measure latency syscall --by cgroup --filter 'cgroup == /chosen && syscall == lseek' -- "${in_cgroups[@]}"
	has cgroup '[["/chosen", 3]]'
	measure count sys_enter_lseek --key cgroup --filter 'cgroup != "/chosen"' -- "${in_cgroups[@]}"
	has cgroup '[["/other", 5]]'
	measure count 'sys_enter_lseek if cgroup == /chosen' --key comm -- "${in_cgroups[@]}"
	has comm '[["a", 3]]'
	measure pair 'sys_enter_lseek if cgroup != "/chosen" && fd == 1000' sys_exit_lseek --key common_pid \
		--by comm -- "${in_cgroups[@]}"
	has comm '[["b", 5]]'
}

flags() {
	measure count sched_switch --key prev_state --filter 'prev_state == "S" && prev_comm == sleeper' -a -- \
		workload sleeper naps 6 20
	has prev_state '[["S", 6]]'
	measure pair 'sched_switch if prev_state == S' sched_switch --key prev_pid=next_pid --by prev_comm \
		--filter 'prev_comm == sleeper' -a -- workload sleeper naps 6 20
	has prev_comm '[["sleeper", 6]]'
	measure latency offcpu --by comm --filter 'state == S' -- workload sleeper naps 6 20
	has comm '[["sleeper", 6]]'
	measure count kmalloc --key gfp_flags --filter 'gfp_flags == GFP_KERNEL_ACCOUNT|__GFP_ZERO' -- sh -c ': | :'
	holds '[.rows[].key."gfp_flags.label"] == ["GFP_KERNEL_ACCOUNT|__GFP_ZERO"]'
}

processes() {
	background workload first threads
	measure latency wakeup --by comm --filter "tgid == $!" -d 0.5
	holds '[.rows[].key.comm] - ["workload"] | sort == ["first", "sibling"]'
	measure count sys_enter_clock_nanosleep --key comm --filter "tgid == $! && pid != $!" -d 0.3
	holds '[.rows[].key.comm] == ["sibling"]'
	measure count "sys_enter_clock_nanosleep if tgid == $! && pid != $!" --key comm -d 0.3
	holds '[.rows[].key.comm] == ["sibling"]'
}

mistakes() {
	refused 1 'did you mean openat' latency syscall --filter 'syscall == opnat'
	refused 1 "no value of dev is called 'sdz'" count block_rq_issue --filter 'dev == sdz'
	refused 1 "no disk 'sdz'" latency block --filter 'device == sdz'
	refused 1 "no value of prev_state is called 'Q'" count 'sched_switch if prev_state == Q'
	refused 2 "takes a number" latency softirq --filter 'softirq > TIMER'
	refused 1 '--filter can' count 'sched_switch if tgid > 5'
	refused 2 parsecs latency wakeup --filter 'latency > 3parsecs'
}

check 'system calls' system_calls
check 'the calls of a 32-bit program' thirty_two_bit_calls
check 'times with units' units
check 'devices' devices
check 'softirqs' softirqs
check 'symbols' symbols
check 'cgroups' cgroups
check 'flags' flags
check 'processes' processes
check 'a name that does not exist' mistakes
finish
