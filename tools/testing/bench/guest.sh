#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# guest.sh LOAD CONTENDER JOB...: runs jobs in the guest, with the program LOAD,
# and appends "CONTENDER FIGURE VALUE" lines to /run/out/results. The contenders
# bpftrace and libbpf use those tools, and any other uses hist triggers.
set -euo pipefail
# shellcheck source=tools/testing/bench/jobs.sh
. "$(dirname "$0")/jobs.sh"

contender=$2

die() {
	echo "$contender $name: $*" >&2
	tail -n 3 error_log >&2
	exit 1
}

# report FIGURE VALUE UNIT
report() {
	echo "$contender $1 $2" >>/run/out/results
	printf '# %-9s %-20s %9s %s\n' "$contender" "$@"
}

attach() {
	local line

	mapfile -t writes <<<"${job[$name.write]}"
	for line in "${writes[@]}"; do
		echo "${line#* }" >>"${line%% *}" || die "refused: $line"
	done
	event=${line%% *}
	event=${event%/*}
}

detach() {
	local i file

	for ((i = ${#writes[@]} - 1; i >= 0; i--)); do
		file=${writes[i]%% *}
		if [[ $file == */enable ]]; then
			echo 0
		else
			echo "!${writes[i]#* }"
		fi >>"$file"
	done
}

# A timestamp histogram leaves its clock behind, for the next job to pay for.
reset_tracing() {
	echo local >trace_clock
	echo >trace
}

run_load() {
	# shellcheck disable=SC2086
	/tmp/load ${job[$name.load]} >/tmp/output
}

# Straight after the load: starting a program of the host fires many more events.
read_hist() { /tmp/busybox dd if="$event/hist" of=/tmp/hist bs=128k status=none; }

# Sets cost and fired from the load's line in /tmp/output.
read_load() {
	read -r _ cost fired < <(grep -a '^load: ' /tmp/output) || die "$(</tmp/output)"
}

# sum_after LABEL FILE
sum_after() {
	grep -ao "$1 *[0-9]*" "$2" | awk '{ sum += $NF } END { print sum + 0 }'
}

# The shell and the start of the load fire a few events more.
check_count() {
	((fired <= $1 && $1 <= fired + fired / 20)) || die "counted $1 of $fired events"
}

count_rows() { check_count "$(sum_after ' hitcount:' /tmp/hist)"; }
count_rows_and_drops() { check_count "$(sum_after '\( hitcount\|Dropped\):' /tmp/hist)"; }
count_buffer() { check_count "$(sum_after '^\(entries\|overrun\):' per_cpu/cpu0/stats)"; }
count_nothing() { grep -q 'Hits: 0$' /tmp/hist || die 'the filter let events through'; }

# The counts in bpftrace's map @n, in the bars of a histogram, or in syscount's row.
count_printed() {
	check_count "$(awk '
		/^@n\[.*\]: [0-9]+$/ { sum += $NF }
		/\|$/ { sub(/\|.*/, ""); sum += $NF }
		$1 == "lseek" { sum += $2 }
		END { print sum + 0 }' "$1")"
}

trace_with_hist() {
	attach
	run_load
	read_hist
	read_load
	"count_${job[$name.count]}"
	detach
}

trace_with_bpftrace() {
	bpftrace -e "${job[$name.bpftrace]}" -c "/tmp/load ${job[$name.load]}" >/tmp/output
	read_load
	count_printed /tmp/output
}

# Both tools print their first line once they are attached. Under -icount a
# shell that polled for it would only make them start later.
trace_with_libbpf() {
	local printed tool

	# shellcheck disable=SC2086
	exec {printed}< <(exec stdbuf -oL ${job[$name.libbpf]})
	tool=$!
	read -r -u "$printed" || die 'the tool did not start'
	run_load
	kill -INT $tool
	cat <&"$printed" >/tmp/printed
	exec {printed}<&-
	read_load
	count_printed /tmp/printed
}

measure_whole() {
	run_load
	read_load
	report "$name" "$cost" 'instructions per event in all'
}

measure_added() {
	local bare

	run_load
	read_load
	bare=$cost
	case $contender in
	bpftrace | libbpf) "trace_with_$contender" ;;
	*) trace_with_hist ;;
	esac
	((cost > bare)) || die "the load is unsteady: $bare bare, and $cost traced"
	report "$name" $((cost - bare)) 'instructions added per event'
}

# timed STEP COMMAND...
timed() {
	local start=${EPOCHREALTIME/./}

	"${@:2}"
	report "$name.$1" $((${EPOCHREALTIME/./} - start)) 'us, waits included'
}

measure_life() {
	timed add attach
	run_load
	read_load
	timed read read_hist
	count_rows
	timed remove detach
	rm /tmp/hist
}

# Pages on the per-CPU lists are free too, but MemFree leaves them out.
free_kib() {
	awk '/^ *pages free/ || /^ *count:/ { pages += $NF } END { print pages * 4 }' /proc/zoneinfo
}

measure_memory() {
	local before

	free_kib >/dev/null
	before=$(free_kib)
	attach
	report "$name" $((before - $(free_kib))) KiB
	detach
}

# The clock jumps while the guest waits for the host, so what is timed lies in /tmp.
cp "$1" /bin/busybox /tmp
cd /sys/kernel/tracing
# The first use of an event would otherwise grow the ring buffer.
echo 1408 >buffer_size_kb
# Until the clock source has settled and the boot's work is done.
sleep 5
for name in "${@:3}"; do
	"measure_${job[$name.measure]}"
	reset_tracing
done
