#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The recipes function, fault, lock, file, reclaim and connect, each while its peer from
# libbpf-tools watches the same load.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

cp "$O/everyday" /tmp/bin
modprobe ext4
mkfs.ext4 -q /dev/vda
mkdir disk
mount /dev/vda disk

# Each of these tools sleeps or polls once it is attached.
is_attached() { [[ $(</proc/"$1"/wchan) == *@(nanosleep|poll*) ]]; }

# peer TOOL ARGUMENT...: runs it until "stop_peer", with its output in the file "printed".
peer() {
	background env --default-signal=INT "$@" >printed
	tool=$!
	PATIENCE=300 await is_attached "$tool"
}

# The nap lets it read what is still in its buffer.
stop_peer() {
	sleep 1
	kill -INT "$tool"
	wait "$tool"
}

bars() { awk '/\|$/ { sub(/\|.*/, ""); sum += $NF } END { print sum + 0 }' printed; }

# The least and the most nanoseconds that the samples in bars of microseconds can add up to.
bounds() {
	awk '/\|$/ { low += $1 * $5; high += ($3 + 1) * $5 }
		END { printf "[%.0f, %.0f]", low * 1000, high * 1000 }' printed
}

# In nanoseconds the peer's last bar ends at 34 ms, and holds every longer call too.
function_calls() {
	peer funclatency -u /tmp/bin/everyday:work_slow
	measure latency function everyday:work_slow -- everyday calls 1
	stop_peer
	holds ".pairs == $(bars) and .pairs == 3 and (.rows[0].total as \$t | $(bounds) | .[0] <= \$t and \$t <= .[1])"
}

# The peer counts each try, so the file is in the cache, where one try is enough.
faults() {
	local pid

	head -c 1M /dev/zero >cached
	background everyday faults 200 cached
	pid=$!
	await is_stopped "$pid"
	peer funclatency -p "$pid" handle_mm_fault
	begin latency fault -p "$pid"
	kill -CONT "$pid"
	await is_stopped "$pid"
	end
	stop_peer
	kill -KILL "$pid"
	holds ".pairs == $(bars) and .pairs >= 200"
}

# The peer also counts a mutex that is free, so it is the time that must agree. It skips a
# fixed number of frames, and so names the caller's caller.
locks() {
	local ms

	peer klockstat -c vfs_write -S acq_total -n 1
	measure latency lock -- everyday mutexes 10
	stop_peer
	ms=$(awk '/vfs_write/ && $NF == "ms" { print $(NF - 1); exit }' printed)
	holds "[rows(\"caller\"; \"pipe_write\").total] | add | near(${ms:?$(<printed)}e6; 0.05)"
}

files() {
	local op

	peer ext4slower -m 0 -c
	measure latency file -- everyday files 20 disk/data
	stop_peer
	for op in R:read W:write O:open F:fsync; do
		holds "[rows(\"file\"; \"data\") | select(.key.op == \"${op#*:}\").count] ==
			[$(grep -c ",everyday,[0-9]*,${op%:*},.*,data$" printed)]"
	done
}

# The file is larger than the memory, and kswapd cannot run, as the only CPU is taken.
reclaim() {
	local calls

	truncate -s 700M disk/sparse
	peer drsnoop
	measure latency reclaim -- chrt -f 1 dd if=disk/sparse of=/dev/null bs=1M status=none
	stop_peer
	calls=$(grep -c ' dd ' printed)
	holds "[rows(\"comm\"; \"dd\") | select(.key.kind == \"direct\").count] == [$calls]"
}

connects() {
	peer tcpconnlat
	measure latency connect -- everyday connects 30 127.0.0.5
	stop_peer
	holds ".pairs == $(grep -c 'everyday .* 127.0.0.5 ' printed) and .pairs == 31"
}

check 'function and funclatency' function_calls
check 'fault and funclatency' faults
check 'lock and klockstat' locks
check 'file and ext4slower' files
check 'reclaim and drsnoop' reclaim
check 'connect and tcpconnlat' connects
finish
