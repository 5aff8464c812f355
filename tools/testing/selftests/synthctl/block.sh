#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# block.sh [thorough]: "latency block" on each kind of disk, against /proc/diskstats.
# With "thorough" it also runs fio for longer, and under more kinds of load.
# shellcheck disable=SC2016,SC2154
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh
# shellcheck source=tools/testing/selftests/synthtrace/disks.sh
. "$TOP/tools/testing/selftests/synthtrace/disks.sh"

cp "$O/scene" /tmp/bin

# watch ARGUMENT...: measures in the background until "end".
watch() {
	begin latency block "$@"
	remember_diskstats
}

# as_in_diskstats DISK...
as_in_diskstats() {
	local disk

	for disk; do
		diskstats "$disk"
		((sectors > 0)) || fail "$disk was not used"
		holds "counted(\"device\"; \"$disk\") == $((reads + writes + discards))"
	done
	holds 'lost == 0'
}

flushes() {
	remember_diskstats
	measure latency block --by op,comm -- dd if=/dev/zero of=/dev/vda bs=4k count=20 \
		oflag=direct,dsync status=none
	diskstats vda
	((flushes >= 20))
	holds "counted(\"op\"; \"FF\") == $flushes and .pairs == 20 + $flushes and lost == 0"
	holds '.rows[].key.comm == "dd"'
}

each_kind_of_volume() {
	null_disk left memory_backed=1 discard=1
	null_disk right memory_backed=1 discard=1
	striped md3 left right
	mapped upper '0 65536 linear /dev/md3 0'
	echo 8M >/sys/block/zram0/disksize
	watch
	read_disk "$volume" 256k 10
	blkdiscard -f -l 4M -p 1M /dev/left 2>/dev/null
	write_disk zram0 4k 10
	read_disk nvme0n1 4k 10
	end
	as_in_diskstats "$volume" left right zram0 nvme0c0n1
	# The module counts the reads that md is given, and not the pieces into which md cuts them.
	if [[ $ENGINE == module ]]; then
		holds 'counted("device"; "md3") == 10'
	else
		as_in_diskstats md3
	fi
	# Linux 6.1 keeps no statistics for the namespace itself.
	holds 'counted("device"; "nvme0n1") == counted("device"; "nvme0c0n1")'
	holds '[rows("op"; "DS") | [.key.device, .count]] == [["left", 4]]'
}

passthrough() {
	measure latency block --by device,comm -- scene nvme-read /dev/nvme0n1
	holds '[.rows[] | [.key.device, .key.comm, .count]] == [["nvme0c0n1", "scene", 5]]'
}

# The disk takes 200 ms for each, so they are all in flight at once.
one_sector() {
	null_disk slow irqmode=2 completion_nsec=200000000
	measure latency block --by sector -- sh -c 'for i in 1 2 3 4; do
		dd if=/dev/slow of=/dev/null bs=4k count=3 iflag=direct status=none & done; wait'
	holds '[.rows[] | .count] == [4, 4, 4] and lost == 0'
	holds '.rows[] | .min > 195e6'
}

# At 10 reads a second, dd spends its time in the queue and not on the device.
throttled_cgroup() {
	local began took

	throttled limited vda riops=10
	watch -G limited --by cgroup,comm
	began=${EPOCHREALTIME/./}
	in_cgroup limited dd if=/dev/vda of=/dev/null bs=4k count=21 iflag=direct status=none
	took=$((${EPOCHREALTIME/./} - began))
	read_disk vda 4k 5
	end
	holds '[.rows[] | [.key.cgroup, .key.comm, .count]] == [["/limited", "dd", 21]]'
	holds ".rows[0] | .queue > 1e9 and .queue + .total < $took * 1000"
}

# The disk stays open, so dd leaves its pages for another task to submit.
writeback() {
	null_disk cached
	mkdir "$cgroups/writer"
	exec 3</dev/cached
	watch -G writer --by cgroup,comm
	in_cgroup writer dd if=/dev/zero of=/dev/cached bs=64k count=16 status=none
	sync
	end
	diskstats cached
	holds ".pairs == $writes and lost == 0"
	holds '.rows[].key | .cgroup == "/writer" and .comm != "dd"'
}

suspended_volume() {
	mapped held '0 8192 linear /dev/vda 0'
	dmsetup suspend --noudevsync held
	watch
	dd if="/dev/$volume" of=/dev/null bs=4k count=1 iflag=direct status=none &
	await grep -qs blkdev_direct_IO "/proc/$!/stack"
	sleep 0.5
	end
	dmsetup resume --noudevsync held
	holds "[.open[] | .key.device] == [\"$volume\"] and .open[0].age > 500e6"
}

# A disk that takes 4 ms for each request, and 4 requests at a time. The scheduler has room
# for all others, because /proc/diskstats leaves out the wait for a free request, and for
# the throttling of writeback.
mount_stack() {
	local knob

	null_disk base size=256 memory_backed=1 cache_size=16 irqmode=2 hw_queue_depth=4 \
		completion_nsec=$((4000000 * LONGER))
	echo mq-deadline >/sys/block/base/queue/scheduler
	echo 1024 >/sys/block/base/queue/nr_requests
	for knob in /sys/block/base/queue/{,iosched/}async_depth; do
		[[ ! -e $knob ]] || echo 1024 >"$knob"
	done
	[[ ! -e /sys/block/base/queue/wbt_lat_usec ]] || echo 0 >/sys/block/base/queue/wbt_lat_usec
	mapped stack '0 524288 linear /dev/base 0'
	stack=$volume
	mkfs.ext4 -q -E lazy_itable_init=0,lazy_journal_init=0 "/dev/$stack"
	mkdir /tmp/stack
	mount "/dev/$stack" /tmp/stack
}

# within DISK FILTER COUNT MILLISECONDS: of the rows whose op matches FILTER
within() {
	local rows="[.rows[] | select(.key | .device == \"$1\" and (.op | test(\"$2\")))]"
	local count="$rows | map(.count) | add" ms="$rows | map(.total + .queue) | add / 1e6"

	figure "$1 $2: $(jq "$count" result) of $3 requests, $(jq "$ms | round" result) of $4 ms"
	holds "$count | near($3; 0.01)"
	holds "$ms | near($4; 0.03)"
}

# fio_on_ext4 OPTION...
#
# Each flush of the volume becomes an empty write on the disk. /proc/diskstats counts that as
# a write, with the time of the cache flush for which it waits, though only the flush is issued.
# Linux 7 passes on a flush with its data, which is then one write there and two requests here.
# An older kernel splits such a write, which the volume then counts twice, and the module once.
fio_on_ext4() {
	local with_data split=0

	sync
	watch
	fio --name=job --directory=/tmp/stack --size=8M --thread --minimal "$@" >own
	sync
	end
	holds 'lost == 0'
	with_data=$(jq '[.rows[] | select(.key | .device == "base" and (.op | test("^F?WF"))).count] |
		add // 0' result)
	[[ $(uname -r) != 6.* ]] || split=$with_data
	diskstats "$stack"
	((reads == 0)) || within "$stack" R "$reads" "$read_ms"
	[[ $ENGINE != module ]] || writes=$((writes - split))
	within "$stack" W "$writes" "$write_ms"
	diskstats base
	((reads == 0)) || within base R "$reads" "$read_ms"
	holds "counted(\"op\"; \"FF\") == $flushes"
	within base 'W|FF' $((writes + with_data - split)) "$write_ms"
}

check 'flushes, and the task that caused them' flushes
check 'device-mapper over md, zram, NVMe multipath and discards' each_kind_of_volume
check 'passthrough commands' passthrough
check 'several requests for one sector' one_sector
check '-G: a throttled cgroup, and its time in the queue' throttled_cgroup
check '-G: writeback' writeback
check 'a read of a suspended volume is an open wait' suspended_volume
mount_stack
check 'fio on ext4 over device-mapper with mq-deadline' fio_on_ext4 \
	--direct=1 --ioengine=libaio --iodepth=16 --rw=randrw --fsync=64
if [[ ${1-} == thorough ]]; then
	check 'fio: four jobs' fio_on_ext4 --direct=1 --ioengine=libaio --iodepth=8 --rw=randrw \
		--numjobs=4 --runtime=20 --time_based
	check 'fio: io_uring, with merges' fio_on_ext4 --direct=1 --ioengine=io_uring --iodepth=32 \
		--rw=rw --runtime=20 --time_based
	check 'fio: through the page cache, with fsync' fio_on_ext4 --rw=randwrite --fsync=4 \
		--runtime=20 --time_based
fi
finish
