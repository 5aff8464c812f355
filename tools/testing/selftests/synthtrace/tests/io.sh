# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# The events io_issue and io_done, against /proc/diskstats and what dd was told to do.

# shellcheck source=tools/testing/selftests/synthtrace/disks.sh
. "$here/disks.sh"

io_issue=synthtrace/io_issue
io_done=synthtrace/io_done

# watch KEYS [CLAUSE]: counts the issues by KEYS, and pairs each with its io_done.
watch() {
	trigger $io_issue 'keys=id:issued=common_timestamp:size=8192'
	trigger $io_done 'keys=id:took=common_timestamp-$issued:size=8192'
	trigger $io_issue "keys=$1:vals=nr_sector:sort=$1${2-}"
	trigger $io_done 'keys=error'
	remember_diskstats
}

# expect_issues ROW...: also, each issue has had one io_done, and nothing was lost.
expect_issues() {
	local starts ends

	rows $io_issue
	select_lines nr_sector "$REPLY"
	expect_lines 'the issues' "$@"
	starts=$(tail -n 1 "events/$io_issue/hist_json") ends=$(tail -n 1 "events/$io_done/hist_json")
	[[ $starts$ends != *\"lost\":*([^\}])[1-9]* ]] || fail 'lost:' "$starts" "$ends"
	member hits "$starts"
	starts=$REPLY
	member hits "$ends"
	same 'the pairs' "$starts" "$REPLY"
	expect_counters $io_done "hits=$starts"
}

# expect_diskstats DISK...: in the order of their names, for a watch by disk. The module counts
# the bios of a volume whole, so the number that it must have follows the volume's name and "=".
expect_diskstats() {
	local disk count lines=()

	for disk; do
		diskstats "${disk%=*}"
		holds "$disk was used" "$sectors > 0"
		count=$((reads + writes + discards))
		! on_module || [[ $disk != *=* ]] || count=${disk#*=}
		lines+=("{ disk: ${disk%=*} } hitcount: $count nr_sector: $sectors")
	done
	expect_issues "${lines[@]}"
}

# Each write is followed by an empty one, which only asks for the flush.
flushes() {
	echo "$1" >/sys/block/vda/queue/scheduler
	watch rwbs,comm
	write_disk vda 4k 20 oflag=dsync
	diskstats vda
	holds 'the disk has a cache' "$flushes >= 20"
	expect_issues "{ rwbs: FF , comm: dd } hitcount: $flushes nr_sector: 0" \
		'{ rwbs: WS , comm: dd } hitcount: 20 nr_sector: 160'
}

test_flushes_without_a_scheduler() { flushes none; }
test_flushes_with_a_scheduler() { flushes mq-deadline; }

test_merges_splits_and_discards() {
	null_disk small max_sectors=64 memory_backed=1 discard=1
	echo mq-deadline >/sys/block/small/queue/scheduler
	watch disk
	read_disk small 1M 2
	dd if=/dev/zero of=/dev/small bs=4k count=500 conv=fsync status=none
	blkdiscard -f -l 4M -p 1M /dev/small 2>/dev/null
	expect_diskstats small
}

test_several_requests_for_one_sector() {
	null_disk slow irqmode=2 completion_nsec=300000000
	watch sector
	for _ in 1 2 3 4; do
		read_disk slow 4k 2 &
	done
	wait
	expect_issues '{ sector: 0 } hitcount: 4 nr_sector: 32' '{ sector: 8 } hitcount: 4 nr_sector: 32'
}

# disks.cfg gives the disk a ring that holds fewer requests than its queue does.
test_requeues() {
	echo 8 >/sys/block/vda/queue/max_sectors_kb
	watch disk
	trigger block/block_rq_requeue keys=dev
	read_disk vda 1M 2
	counter block/block_rq_requeue hits
	# The ring fills only if the guest is quicker than the emulated disk.
	((REPLY > 0)) || skip_check 'this kernel is too slow to fill the ring of the disk'
	expect_diskstats vda
}

test_errors() {
	null_disk bad badblocks=+0-7
	mapped over-bad '0 8192 linear /dev/bad 0'
	watch disk
	! read_disk "$volume" 4k 1 2>/dev/null || fail 'the read worked'
	expect_issues '{ disk: bad } hitcount: 1 nr_sector: 8' "{ disk: $volume } hitcount: 1 nr_sector: 8"
	rows $io_done
	matches 'the errors' '\{ error: -5 \} hitcount: 2' "$REPLY"
}

test_passthrough() {
	watch disk,comm
	cat /sys/block/vda/serial
	expect_issues '{ disk: vda , comm: cat } hitcount: 1 nr_sector: 0'
}

# Each read crosses from one target of the table to the next.
test_device_mapper() {
	null_disk under memory_backed=1 discard=1
	mapped split '0 1000 linear /dev/under 0' '1000 1000 linear /dev/under 8192' \
		'2000 30000 linear /dev/under 16384'
	watch disk
	read_disk "$volume" 800k 2
	write_disk "$volume" 800k 2
	blkdiscard -f "/dev/$volume" 2>/dev/null
	expect_diskstats "$volume=5" under
}

# A kworker encrypts each write into a bio of its own.
test_the_owner_of_an_encrypted_write() {
	modprobe -q dm-crypt || skip_check 'this kernel has no dm-crypt'
	mapped secret "0 8192 crypt aes-cbc-plain $(printf '%032d' 1) 0 /dev/vda 0"
	watch disk,comm
	write_disk "$volume" 4k 10
	expect_issues "{ disk: $volume , comm: dd } hitcount: 10 nr_sector: 80" \
		'{ disk: vda , comm: dd } hitcount: 10 nr_sector: 80'
}

# This volume has requests of its own, and clones them for its path.
test_the_owner_of_a_cloned_request() {
	modprobe -qa dm-multipath dm-round-robin || skip_check 'this kernel has no dm-multipath'
	null_disk path
	mapped paths '0 8192 multipath 0 0 1 1 round-robin 0 1 1 /dev/path 1'
	watch disk,comm
	read_disk "$volume" 4k 10
	expect_issues "{ disk: $volume , comm: dd } hitcount: 10 nr_sector: 80" \
		'{ disk: path , comm: dd } hitcount: 10 nr_sector: 80'
}

test_a_suspended_volume() {
	mapped held '0 8192 linear /dev/vda 0'
	watch disk
	dmsetup suspend --noudevsync held
	read_disk "$volume" 4k 1 &
	for _ in {1..600}; do
		counter $io_issue hits
		((REPLY == 0)) || break
		sleep 0.1
	done
	expect_counters $io_issue hits=1
	expect_counters $io_done hits=0
	dmsetup resume --noudevsync held
	wait
	expect_diskstats "$volume" vda
}

test_md() {
	null_disk part1
	null_disk part2
	striped md7 part1 part2
	# The first reader also looks for partitions.
	read_disk md7 4k 1
	watch disk
	read_disk md7 1M 2
	write_disk md7 96k 10
	expect_diskstats md7=12 part1 part2
}

test_zram() {
	echo 8M >/sys/block/zram0/disksize
	watch disk
	write_disk zram0 64k 10
	read_disk zram0 4k 10
	expect_diskstats zram0
}

test_a_volume_without_statistics() {
	mapped uncounted '0 8192 linear /dev/vda 0'
	echo 0 >"/sys/block/$volume/queue/iostats"
	watch disk
	read_disk "$volume" 4k 10
	expect_issues "{ disk: $volume } hitcount: 10 nr_sector: 80" '{ disk: vda } hitcount: 10 nr_sector: 80'
}

# The reads are split, and the rest of each goes on to the path as the same bio.
test_nvme_multipath() {
	[[ $(</sys/block/nvme0n1/queue/iostats) == 1 ]] ||
		skip_check 'this kernel keeps no statistics of a namespace'
	watch disk
	read_disk nvme0n1 1M 8
	write_disk nvme0n1 4k 10
	expect_diskstats nvme0c0n1 nvme0n1=18
}

# The volume holds back so many bios that they share the table's buckets and use up its reserve.
# Only those are counted whose submitter is known.
test_more_ios_in_flight_than_the_table_has_buckets() {
	null_disk vast size=256
	mapped dammed '0 524288 linear /dev/vast 0'
	exec 3<>"/dev/$volume"
	watch disk ':only(min(pid+1,1))'
	dmsetup suspend --noudevsync --nolockfs dammed
	perl -e 'open D, "+<&=3"; for (1 .. 6000) { sysseek D, $_ * 8192, 0; syswrite D, "x" x 4096 }
		require IO::Handle; D->sync' &
	for _ in {1..600}; do
		counter $io_issue hits
		((REPLY < 6000)) || break
		sleep 0.1
	done
	expect_counters $io_done hits=0
	dmsetup resume --noudevsync dammed
	wait $!
	expect_issues "{ disk: $volume } hitcount: 6000 nr_sector: 48000" \
		'{ disk: vast } hitcount: 6000 nr_sector: 48000'
}

# A kworker passes on the bios that io.max held back, and it maps them too.
test_the_owner_of_a_throttled_bio() {
	mapped limited '0 8192 linear /dev/vda 0'
	throttled limited "$volume" riops=20
	watch disk,comm ':only(in_target(pid))'
	stat -c 'cgroup %i' $cgroups/limited >hist_target
	in_cgroup limited dd if="/dev/$volume" of=/dev/null bs=4k count=20 iflag=direct status=none
	: >hist_target
	expect_issues "{ disk: $volume , comm: dd } hitcount: 20 nr_sector: 160" \
		'{ disk: vda , comm: dd } hitcount: 20 nr_sector: 160'
}

# At 20 a second, the reads after the first two wait for most of a second in all.
test_the_queue_includes_throttling() {
	local began took

	throttled queued vda riops=20
	trigger $io_issue 'keys=cgroup:vals=queue'
	began=${EPOCHREALTIME/./}
	in_cgroup queued dd if=/dev/vda of=/dev/null bs=4k count=22 iflag=direct status=none
	took=$((${EPOCHREALTIME/./} - began))
	expect_counters $io_issue "cgroup=$(stat -c %i $cgroups/queued)" hits=22
	counter $io_issue queue
	holds 'the time in the queue' "$REPLY / 1000 > 300000 && $REPLY / 1000 < $took"
}

test_writeback_belongs_to_the_cgroup_that_wrote() {
	null_disk cached
	mkdir $cgroups/writer
	exec 3</dev/cached
	watch disk ':only(in_target(pid))'
	stat -c 'cgroup %i' $cgroups/writer >hist_target
	in_cgroup writer dd if=/dev/zero of=/dev/cached bs=64k count=16 status=none
	sync
	: >hist_target
	expect_diskstats cached
}

# systemd gives a service the memory controller, and not the io controller.
test_writeback_of_a_cgroup_without_the_io_controller() {
	local leaf=$cgroups/slice/service

	null_disk dirty
	mkdir -p "$leaf"
	echo +memory >"$cgroups/slice/cgroup.subtree_control"
	exec 3</dev/dirty
	watch cgroup
	in_cgroup slice/service dd if=/dev/zero of=/dev/dirty bs=64k count=16 status=none
	echo 1 >/proc/sys/vm/dirty_expire_centisecs
	echo 10 >/proc/sys/vm/dirty_writeback_centisecs
	for _ in {1..600}; do
		diskstats dirty
		((sectors < 2048)) || break
		sleep 0.1
	done
	echo 3000 >/proc/sys/vm/dirty_expire_centisecs
	echo 500 >/proc/sys/vm/dirty_writeback_centisecs
	expect_issues "{ cgroup: $(stat -c %i "$leaf") } hitcount: $writes nr_sector: 2048"
}

test_enabling_while_io_is_in_flight() {
	null_disk busy irqmode=2 completion_nsec=2000000
	mapped busy '0 131072 linear /dev/busy 0'
	read_disk "$volume" 4k 1000 &
	for _ in {1..10}; do
		trigger $io_issue keys=dev
		remove $io_issue keys=dev
	done
	wait $!
	watch disk
	read_disk "$volume" 4k 5
	expect_diskstats busy "$volume"
}
