#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Debian's perf, unchanged, with eight events on the test PMU's four counters.
# shellcheck disable=SC2317
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

one=testpmu/config=0/
four=$one,$one,$one,$one
eight=$four,$four
# shellcheck disable=SC2016
busy=(bash -c 'for ((i = 0; i < 12000; i++)); do :; done')
csv=/tmp/stat.csv

# counted LINES ARGUMENT...: perf stat prints at least LINES counts. Each event
# was multiplexed, and together they had four counters' worth of time.
counted() {
	perf stat -x, -o "$csv" "${@:2}"
	cat "$csv"
	awk -F, -v lines="$1" '
		{ for (i = 1; i <= NF; i++) if ($i ~ /^testpmu/) break }
		i > NF { next }
		{ share = $(i + 2 + ($(i + 1) ~ /^[a-z]/)); n++; sum += share }
		!($(i - 2) > 0 && share > 0 && share < 100) { bad = 1 }
		END { exit bad || n < lines || sum / n < 48 || sum / n > 52 }' "$csv"
}

# with_load OPTION: counts a busy process in cgroup a, whose id or name follows OPTION.
with_load() {
	local load value

	taskset -c 1 bash -c 'echo 0 >/tmp/cgroup/a/cgroup.procs; while :; do :; done' &
	load=$!
	# shellcheck disable=SC2064
	trap "kill $load" EXIT
	value=$load
	[[ $1 != -G ]] || value=a
	counted 8 "${@:2}" -e "$eight" "$1" "$value" -- sleep 0.5
}

intervals() {
	counted 24 -I 300 --interval-count 3 -C 0 -e "$eight"
}

record_and_report() {
	perf record -q -N -B -o /tmp/perf.data -F 500 -e cpu-clock -- "${busy[@]}"
	perf report -i /tmp/perf.data --stdio --sort comm | tee /tmp/report
	grep -E '^ +(9[0-9]|100)\.[0-9]+% .* bash' /tmp/report
}

unload_with_a_tick_pending() {
	echo 60000 >/sys/bus/event_source/devices/testpmu/perf_event_mux_interval_ms
	perf stat -o /dev/null -C 0 -e "$eight" true
	grep perf_mux_hrtimer_handler /proc/timer_list
	rmmod testpmu
	[[ $(</proc/timer_list) != *perf_mux_hrtimer_handler* ]]
}

check 'stat of a command' counted 8 -e "$eight" -- "${busy[@]}"
check 'stat of groups' counted 8 -e "{$four},{$one,$one},{$one,$one}" -- "${busy[@]}"
check 'stat -I' intervals
check 'stat -C' counted 8 -C 1 -e "$eight" -- sleep 0.5
check 'stat -p' with_load -p
check 'stat -t' with_load -t
check 'stat -G' with_load -G -a
check 'record and report' record_and_report
check 'a PMU that is unloaded leaves no timer behind' unload_with_a_tick_pending
finish
