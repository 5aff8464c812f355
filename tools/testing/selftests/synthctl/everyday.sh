#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# everyday.sh [slice]: the recipes function, lock, file, fault, reclaim and connect, and the
# static probes, several starts, --cancel and --first of pair. The truths are the loads' own
# counts and clocks, and the kernel's statistics. A slice runs each recipe once.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

cp "$O/everyday" /tmp/bin
[[ -e /etc/ld.so.cache ]] || ldconfig -X -C /run/ld.so.cache
remember_tracefs
mount -t cgroup2 none /sys/fs/cgroup
modprobe ext4
mkfs.ext4 -q /dev/vda
mkdir disk
mount /dev/vda disk
head -c 12M /dev/zero >disk/big
sync

counts() { holds '[.rows[] | [(.key | '"$1"'), .count]] | sort == ('"$2"' | sort)'; }

kernel_function() {
	measure latency function '__*_sys_getpg?d,hrtimer_nanosleep' -- everyday calls 50
	agrees 'lost == 0 and (rows("function"; "hrtimer_nanosleep") |
		.count == 3 and .min >= 20e6 and .total <= $own.ns)'
	holds '[.rows[] | select(.key.function | endswith("_sys_getpgid")).count] == [50]'
}

user_functions() {
	measure latency function 'everyday:work_*' -- everyday calls 50
	counts .function '[["work_quick", 54], ["work_slow", 3], ["work_deep", 5]]'
	agrees 'lost == 0 and (rows("function"; "work_slow") | .min >= 20e6 and .total <= $own.ns)'
	holds 'rows("function"; "work_deep").min >= 20e6'
}

library_function() {
	measure latency function libc:getpgid,usleep -- everyday calls 50
	counts .function '[["getpgid", 50], ["usleep", 3]]'
	measure latency function c:getpgid,usleep --filter 'function == usleep' -- everyday calls 5
	counts .function '[["usleep", 3]]'
}

needs_cxx() { cp "$O/shapes" /tmp/bin || skip_check 'the C++ program is built only for x86-64'; }

cxx_names() {
	needs_cxx
	measure latency function 'shapes:shape::*' -- shapes
	counts .function '[["shape::Circle::area(int)", 3], ["shape::Circle::area(int, char)", 2],
		["shape::name()", 1], ["shape::nothing()", 2], ["shape::rest(int)", 1]]'
	holds 'lost == 0 and rows("function"; "shape::rest(int)").min >= 20e6'
	measure latency function 'shapes:shape::Circle::area(int,char),shape::name' -- shapes
	counts .function '[["shape::Circle::area(int, char)", 2], ["shape::name()", 1]]'
}

# The program fails unless it has caught each exception.
cxx_exceptions() {
	needs_cxx
	measure latency function shapes:input::parse --by ret -- shapes
	counts .ret '[(-1, -2, -4, -5, -7, -8) | [., 1]]'
	holds '.lost.missed == 3 and (.open // []) == [] and .total.max < 300e6'
}

# The process has a library that the loader does not know, and that has since been removed.
removed_library() {
	local pid

	cp "$(ldd /tmp/bin/everyday | grep -o '/[^ ]*/libc.so.6')" libc.so.6
	background env LD_LIBRARY_PATH=. everyday faults 1 disk/big
	pid=$!
	await is_stopped "$pid"
	rm libc.so.6
	begin latency function libc:raise -p "$pid"
	kill -CONT "$pid"
	await is_stopped "$pid"
	kill -CONT "$pid"
	wait "$pid"
	end
	holds '[.rows[].count] == [1]'
}

function_refusals() {
	local trap=exc_int3

	! is_arm64 || trap=el1h_64_sync_handler
	refused 2 'needs a NAME' latency function
	refused 1 "'*' matches too many functions: the limit is 256" latency function '*' -d 1
	refused 1 "'*' matches too many" latency function 'libc:*' -d 1
	refused 1 "no function 'vfs_reed'" latency function vfs_reed -d 1
	refused 1 "matches 'no_such_*'" latency function 'no_such_*' -d 1
	refused 1 "no file, program or library 'libnothing'" latency function libnothing:main -d 1
	refused 1 "cannot probe $trap" latency function "vfs_read,$trap" -d 1
	refused 1 "no USDT probe 'order'" count usdt:everyday:order -d 1
}

locks() {
	local mutex=mutex

	! is_realtime || mutex=rtmutex
	measure latency lock -- sh -c 'everyday futexes 3; everyday mutexes 4'
	agrees '[rows("kind"; "futex") | select(.key.lock == $own.lock and .key.caller == "wait_for_mutex")] |
		length == 1 and (.[0] | .count == 3 and .min >= 20e6 and .total <= $own.ns)'
	# In Linux 7 a write locks the pipe in two functions.
	agrees '[rows("kind"; "'"$mutex"'") | select(.key.caller | test("pipe_(write|prefill)"))] |
		(map(.count) | add == 4) and all(.min >= 20e6) and (map(.total) | add <= $all[1].ns)'
	holds 'lost == 0'
}

frozen_disk() {
	local writer

	begin latency lock --filter 'kind == "rwsem-read"' --by comm,kind,caller --threshold 100ms
	fsfreeze -f disk
	touch disk/late &
	writer=$!
	await grep -q ') D ' /proc/"$writer"/stat
	sleep 0.3
	fsfreeze -u disk
	wait "$writer"
	end >own
	holds '[rows("comm"; "touch") | select(.max >= 0.3e9).key.caller] == ["mnt_want_write"]'
	holds 'all(.rows[]; .key.kind == "rwsem-read")'
}

files() {
	measure latency file -- everyday files 5 'disk/a "b".log'
	agrees '[rows("file"; "a \"b\".log")] | (map(.total) | add <= $own.ns) and
		(map([.key.op, .count]) | sort == [["fsync", 10], ["open", 5], ["read", 10], ["write", 15]])'
	holds 'lost == 0 and counted("file"; "") == 0'
}

filtered_files() {
	measure latency file --filter 'op == fsync && file ~ "*.log"' --by op -- everyday files 2 /tmp/x.log
	counts .op '[["fsync", 4]]'
}

files_by_inode() {
	measure latency file --filter 'file == "y.log"' --by inode -- everyday files 2 disk/y.log
	counts .inode "[[$(stat -c %i disk/y.log), 16]]"
}

# The tenth and the twelfth field of a task's stat are its minor and its major faults.
fault_counts() { cut -d ' ' -f 10,12 /proc/"$1"/stat; }

faults() {
	local pid before after

	dd if=disk/big iflag=nocache count=0 status=none
	background everyday faults 40 disk/big
	pid=$!
	await is_stopped "$pid"
	read -ra before < <(fault_counts "$pid")
	begin latency fault -p "$pid"
	kill -CONT "$pid"
	await is_stopped "$pid"
	end
	read -ra after < <(fault_counts "$pid")
	kill -KILL "$pid"
	((after[0] - before[0] >= 40 && after[1] - before[1] >= 39))
	counts .kind "[[\"minor\", $((after[0] - before[0]))], [\"major\", $((after[1] - before[1]))]]"
	holds 'lost == 0 and (.open // []) == [] and rows("kind"; "major").p50 > 2 * rows("kind"; "minor").p50'
}

# The kernel counts the event "max" just before each reclaim for a cgroup, and also for the rare
# allocation that may not wait for one. peers.sh has an exact count.
reclaim() {
	local group=/sys/fs/cgroup/short limits

	echo +memory >/sys/fs/cgroup/cgroup.subtree_control
	mkdir "$group"
	echo 4M >"$group"/memory.max
	dd if=disk/big iflag=nocache count=0 status=none
	measure latency reclaim --by kind -- sh -c "echo 0 >$group/cgroup.procs; cat disk/big >/dev/null"
	limits=$(sed -n 's/^max //p' "$group"/memory.events)
	holds "[.rows[].key.kind] == [\"cgroup\"] and .pairs <= $limits and .pairs >= (0.98 * $limits | floor)"
	holds 'lost == 0 and .rows[0].count > 10'
	rmdir "$group"
}

compaction() {
	local zones

	[[ -e /proc/sys/vm/compact_memory ]] || skip_check 'this kernel does not compact memory'
	zones=$(grep -c '^ *present *[1-9]' /proc/zoneinfo)
	measure latency reclaim --threshold 1ns -- sh -c 'echo 1 >/proc/sys/vm/compact_memory'
	counts '.comm, .kind' "[[\"sh\", \"compaction\", $zones]]"
}

connects() {
	[[ $1 != *:* || -e /proc/net/if_inet6 ]] || skip_check 'this kernel has no IPv6'
	measure latency connect --filter "peer == \"${2:-$1}\"" -- everyday connects 20 "$1"
	counts '.peer, .outcome' "[[\"${2:-$1}\", \"connected\", 20], [\"${2:-$1}\", \"failed\", 1]]"
	agrees 'lost == 0 and all(.rows[]; .key.port == $own.port) and ([.rows[].total] | add <= $own.ns)'
}

order=usdt:everyday:order
item='item=+0($arg2):string'

static_probes() {
	measure pair "${order}__begin $item" usdt:everyday:shop:order-end --key arg1 \
		--by item,arg3,arg4 -- everyday orders 2
	counts '.item, .arg3, .arg4' '[["tea", -7, 42, 2], ["second", -7, 42, 2], ["dropped", -7, 42, 2]]'
	holds '.lost.overwritten == 2 and rows("item"; "second").min < 200e6'
}

first_and_cancel() {
	measure pair "${order}__begin $item" "${order}"__end --key arg1 --by item --first \
		--cancel "${order}"__drop -- everyday orders 2
	counts .item '[["tea", 2], ["first", 2]]'
	holds 'lost == 0 and (.open // []) == [] and rows("item"; "first").min >= 200e6'
}

several_starts() {
	measure pair "${order}"__begin "${order}"__resume "${order}"__end --key arg1=arg2=arg1 -- everyday orders 1
	counts .arg1 '[[1, 1], [2, 1], [3, 1], [4, 1]]'
}

check "function: the kernel's, by a list with a pattern" kernel_function
check 'function: a row for each in a program, with recursion' user_functions
check "lock: a futex by its address, and a kernel's mutex by its caller" locks
check 'file: each operation by name, and no pipe' files
check "fault: as many minor and major ones as the task's statistics have" faults
check "reclaim: as often as the cgroup's statistics say" reclaim
check 'connect: by peer, port and outcome' connects 127.0.0.2
check 'pair: --first and --cancel, on static probes' first_and_cancel
if [[ ${1-} != slice ]]; then
	check 'function: of a library by its short name' library_function
	check 'function: C++ names, and tail calls' cxx_names
	check 'function: an exception passes through, and its call counts as missed' cxx_exceptions
	check 'function: of the very library that the target has loaded' removed_library
	check 'function: refusals name their cause' function_refusals
	check 'lock: a rwsem, with a filter and a threshold' frozen_disk
	check 'file: a filter by names' filtered_files
	check 'file: by inode' files_by_inode
	check 'reclaim: compaction' compaction
	check 'connect: IPv6' connects ::1
	check 'connect: an IPv4 peer of an IPv6 socket' connects ::ffff:127.0.0.3 127.0.0.3
	check 'pair: the arguments of a static probe' static_probes
	check 'pair: several starts, each with its own key' several_starts
fi
umount disk
check 'nothing is left behind' tracefs_is_as_before
finish
