#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# io_issue and io_done from the block layer's events, in orders that a guest seldom gives.
# A record has the time, the pid, the event, and then the device, the sector and the size.
# shellcheck source=tools/testing/synthtrace/record/lib.sh
. ./lib.sh

disk=$((8 << 20)) partition=$((8 << 20 | 1)) volume=$((253 << 20))
namespace=$((259 << 20)) path=$((259 << 20 | 1))

block_formats() {
	local place='dev:4 sector:8 nr_sector:4'

	cat <<END
format block block_bio_queue $place rwbs:10 comm:16
format block block_rq_issue $place rwbs:10 bytes:4 comm:16
format block block_rq_requeue $place rwbs:10
format block block_rq_complete $place rwbs:10 error:4
format block block_bio_complete $place rwbs:10 error:4
format block block_bio_remap $place rwbs:10 old_dev:4 old_sector:8
END
}

# times WANTED: the I/O of the lines on standard input, as [device, op, pid, count, time, queue]
times() {
	sed -E 's/^([0-9]+) ([0-9]+) /0 \1 \2 block_/' | record block_formats
	measure latency block --by device,op,pid
	gives "[$1]" '[.rows[] | [.key.device, .key.op, .key.pid, .count, .total, .queue]] | sort'
	gives '0 0' '(.lost | add), (.open | length)'
}

check 'a kworker issues what a task has queued' times '["8:0","R",21,1,50,100]' <<END
100 21 bio_queue $disk 64 8 R dd
200 9 rq_issue $disk 64 8 R 4096 kworker
250 0 rq_complete $disk 64 8 R
END
check 'a merged request belongs to the first' times '["8:0","W",22,1,50,100]' <<END
100 22 bio_queue $disk 72 8 W first
150 21 bio_queue $disk 64 8 W second
200 9 rq_issue $disk 64 16 W 8192 kworker
250 0 rq_complete $disk 64 16 W
END
check 'the halves of a bio, issued in reverse' times '["8:0","R",21,2,130,210]' <<END
100 21 bio_queue $disk 64 16 R dd
200 9 rq_issue $disk 72 8 R 4096 kworker
210 9 rq_issue $disk 64 8 R 4096 kworker
260 0 rq_complete $disk 72 8 R
280 0 rq_complete $disk 64 8 R
END
check 'a completion in parts, with a requeue between' times '["8:0","R",21,1,300,100]' <<END
100 21 bio_queue $disk 64 24 R dd
200 21 rq_issue $disk 64 24 R 12288 dd
300 0 rq_complete $disk 64 8 R
310 0 rq_requeue $disk 72 16 R
400 9 rq_issue $disk 72 16 R 8192 kworker
500 0 rq_complete $disk 72 16 R
END
check 'requeued requests that are merged' times '["8:0","W",21,1,300,100],["8:0","W",22,1,190,100]' <<END
100 21 bio_queue $disk 64 8 W one
110 22 bio_queue $disk 72 8 W other
200 21 rq_issue $disk 64 8 W 4096 one
210 22 rq_issue $disk 72 8 W 4096 other
300 0 rq_requeue $disk 64 8 W
310 0 rq_requeue $disk 72 8 W
400 9 rq_issue $disk 64 16 W 8192 kworker
500 0 rq_complete $disk 64 16 W
END
check 'a write with a flush before and after' times '["8:0","FF",21,2,70,20],["8:0","WS",21,1,100,10]' <<END
100 21 bio_queue $disk 64 8 FWFS dd
110 9 rq_issue $disk 0 0 FF 0 kworker
140 0 rq_complete $disk -1 0 FF
150 9 rq_issue $disk 64 8 WS 4096 kworker
250 0 rq_complete $disk 64 8 WS
260 9 rq_issue $disk 0 0 FF 0 kworker
300 0 rq_complete $disk -1 0 FF
301 0 rq_complete $disk 64 0 WS
END
check 'one flush serves two tasks' times '["8:0","FF",21,1,30,10],["8:0","FF",23,1,40,20]' <<END
100 21 bio_queue $disk 0 0 FWS one
105 22 bio_queue $disk 0 0 FWS other
110 9 rq_issue $disk 0 0 FF 0 kworker
140 0 rq_complete $disk -1 0 FF
141 0 rq_complete $disk 0 0 WS
142 0 rq_complete $disk 0 0 WS
200 23 bio_queue $disk 0 0 FWS third
220 9 rq_issue $disk 0 0 FF 0 kworker
260 0 rq_complete $disk -1 0 FF
261 0 rq_complete $disk 0 0 WS
END
check 'a volume on a partition, mapped by a kworker' times '["253:0","W",21,1,201,0],["8:0","W",21,1,50,50]' <<END
100 21 bio_queue $volume 8 8 W dd
200 9 bio_remap $disk 108 8 W $volume 8
201 9 bio_remap $disk 2156 8 W $partition 108
202 9 bio_queue $disk 2156 8 W kworker
250 9 rq_issue $disk 2156 8 W 4096 kworker
300 0 rq_complete $disk 2156 8 W
301 0 bio_complete $volume 8 8 W
END
check 'NVMe multipath' times '["259:0","R",21,1,50,100],["259:1","R",21,1,50,100]' <<END
100 21 bio_queue $namespace 8 8 R dd
110 21 bio_remap $path 8 8 R $namespace 8
200 21 rq_issue $path 8 8 R 4096 dd
249 0 bio_complete $path 8 8 R
250 0 rq_complete $path 8 8 R
END
check 'a passthrough command, and I/O from before' times '["8:0","N",21,1,50,0],["8:0","R",-1,1,10,0]' <<END
90 0 rq_complete $disk 800 8 R
100 9 rq_issue $disk 64 8 R 4096 kworker
110 0 rq_complete $disk 64 8 R
200 21 rq_issue $disk 0 0 N 512 smartctl
250 0 rq_complete $disk -1 1 N
END
finish
