#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# damage.sh ROUNDS: cuts recordings short and changes their bytes, ROUNDS times each way.
# A recording has no checksum, so changed bytes may give another result, but never a crash.
# shellcheck source=tools/testing/synthtrace/record/lib.sh
. ./lib.sh

rounds=$1

make_original() {
	record scheduler_formats 2 400 100000 <<'END'
task 7 waker
symbol 0xffffffff81000000 __schedule
0 1000 7 sched_wakeup woken 21 120 1
1 2000 0 sched_switch swapper/1 0 120 0 woken 21 120
1 9000 21 sched_switch woken 21 120 1 swapper/1 0 120
1 9100 21 stack 0xffffffff81000010
END
	trace-cmd convert --file-version "$1" --compression "$2" -i trace.dat -o original.dat >/dev/null
	cp original.dat trace.dat
	measure latency runq
	gives 400 .pairs
	size=$(stat -c %s original.dat)
	RANDOM=1
}

# Sets status, which is 0, or 1 with a message that names the file.
ends_well() {
	status=0
	timeout 60 synthctl latency "$@" --input trace.dat --json >result 2>message || status=$?
	[[ $status == 0 || $status == 1 && $(<message) == *synthctl:* ]] ||
		fail "round $round: status $status" "$(<message)"
}

cut_short() {
	make_original "$@"
	for ((round = 0; round < rounds; round++)); do
		head -c $(((RANDOM << 15 | RANDOM) % size)) original.dat >trace.dat
		ends_well runq
		((status == 1)) || gives 400 .pairs
	done
}

# Half of the changes are in the first pages or the last one, which describe the rest.
changed() {
	local refusals=0 recipes=(runq offcpu) at

	make_original "$@"
	for ((round = 0; round < rounds; round++)); do
		cp original.dat trace.dat
		for _ in 1 2 3; do
			at=$(((RANDOM << 15 | RANDOM) % size))
			((RANDOM % 2)) || at=$(((size + RANDOM % 6000 - 500) % size))
			printf '%b' "\\0$((RANDOM % 4))$((RANDOM % 8))$((RANDOM % 8))" >byte
			dd if=byte of=trace.dat bs=1 seek="$at" conv=notrunc status=none
		done
		ends_well "${recipes[round % 2]}"
		refusals=$((refusals + status))
	done
	((refusals > 0)) || fail 'no damage was noticed'
}

# Each compressed section and chunk of pages begins with the magic number of zstd.
broken_chunks() {
	local places refusals=0

	make_original 7 zstd
	places=$(LC_ALL=C grep -obUaP '\x28\xb5\x2f\xfd' original.dat | cut -d: -f1)
	for round in $places; do
		cp original.dat trace.dat
		dd if=/dev/zero of=trace.dat bs=1 count=1 seek="$round" conv=notrunc status=none
		ends_well runq
		((status == 1)) || gives 400 .pairs
		refusals=$((refusals + status))
	done
	((refusals >= 3)) || fail "only $refusals were noticed"
}

check 'a chunk that cannot be decompressed is not taken for the end' broken_chunks
for kind in '6 none' '7 none' '7 zstd'; do
	read -r version compression <<<"$kind"
	check "version $version, $compression: cut short" cut_short "$version" "$compression"
	check "version $version, $compression: changed bytes" changed "$version" "$compression"
done
finish
