#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# storm-guest.sh FOLDER SECONDS: the Prometheus in FOLDER scrapes "synthctl serve" on the guest's
# loopback, while a task forks as fast as it can. What Prometheus has stored is then examined.
# shellcheck disable=SC2317
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

seconds=$2 period=15 batch=100

# query EXPRESSION: its one value, at the time $end if that is set.
query() {
	busybox wget -qO - --post-data "query=$1&time=${end-}" http://127.0.0.1:9090/api/v1/query |
		jq -er '.data.result[0].value[1]'
}

is() { [[ $(query "$1" 2>/dev/null) == "$2" ]]; }

# A line with the KiB of the server and of each worker.
note_memory() {
	local pid

	for pid in $server $(<"/proc/$server/task/$server/children"); do
		awk '$1 == "RssAnon:" { printf "%s ", $2 }' "/proc/$pid/status"
	done
	echo
}

remember_tracefs
echo 4194304 >/proc/sys/kernel/pid_max
cp "$1/prometheus" /tmp/bin
synthctl serve 'pids: latency runq --by pid' 'why: why' \
	'forks: count sched_process_fork --key comm' 2>messages &
server=$!
echo "scrape_configs: [{ job_name: synthctl, scrape_interval: ${period}s, scrape_timeout: ${period}s,
  static_configs: [{ targets: ['127.0.0.1:9746'] }] }]" >config.yml
prometheus --web.listen-address=127.0.0.1:9090 --config.file=config.yml --storage.tsdb.path=data \
	2>prometheus.log &
prometheus=$!
PATIENCE=400 check 'Prometheus sees all three measurements' await is 'sum(synthctl_up)' 3

start=$EPOCHSECONDS forks=0 noted=0
while ((EPOCHSECONDS < start + seconds)); do
	workload forker children $batch
	forks=$((forks + batch))
	((EPOCHSECONDS < noted + period)) || { noted=$EPOCHSECONDS && note_memory; }
done >memory

PATIENCE=60 check 'every fork is counted' await is 'synthctl_events_total{comm="forker"}' $forks
end=$EPOCHSECONDS
range="[$((end - start))s]"

no_gap() {
	local scrapes measured

	scrapes=$(query "count_over_time(up$range)")
	((scrapes >= (end - start) / period))
	same 'the worst scrape' 1 "$(query "min_over_time(up$range)")"
	same 'the worst measurement' 1 "$(query "min(min_over_time(synthctl_up$range))")"
	same 'scrapes that found no more time measured' 0 \
		"$(query "$((scrapes - 1))-min(changes(synthctl_measured_seconds_total$range))")"
	measured=$(query "min(rate(synthctl_measured_seconds_total$range))")
	awk "BEGIN { exit (1 - $measured) * ($end - $start) > $period / 2 }"
	same 'the lost events' 0 "$(query 'sum(synthctl_lost_total)')"
	figure "serve: $forks forks and $scrapes scrapes in $((end - start)) s, the slowest in" \
		"$(query "max_over_time(scrape_duration_seconds$range)") s; $measured of the time was measured"
}

never_back() {
	local name

	for name in synthctl_{latency_seconds_{bucket,count,sum},{events,field,lost,measured_seconds}_total}; do
		same "the times that $name fell" 0 "$(query "sum(resets($name$range))")"
		same "the series of $name" "$(query "count(last_over_time($name$range))")" \
			"$(query "count($name)")"
	done
}

# Each child waits for a CPU at least once.
bounded() {
	local pairs='synthctl_latency_seconds_count{measurement="pids"}' rows

	rows=$(query "count($pairs)")
	((rows <= 501 && $(query "sum($pairs)") >= forks))
	figure "serve: $rows rows for those pids, and $(query scrape_samples_scraped) series in all"
}

# median COLUMN: the server has a page in memory only around a scrape, which a reading may hit.
median() { cut -d ' ' -f "$1" | sort -n | awk '{ at[NR] = $1 } END { print at[int(NR / 2) + 1] }'; }

flat_memory() {
	local third=$(($(wc -l <memory) / 3)) process early late growth=''

	cat memory
	for process in 1 2 3 4; do
		early=$(head -n "$third" memory | median "$process")
		late=$(tail -n "$third" memory | median "$process")
		((late > 0 && late <= early * 11 / 10 + 512))
		growth+=" $early to $late,"
	done
	figure "serve: KiB of the server and its workers in the first and the last third:$growth" \
		"and at most $(cut -d ' ' -f 1 memory | sort -n | tail -n 1) for the server"
}

check 'no scrape and no time is missing' no_gap
check 'no counter goes back, and no series goes away' never_back
check 'the series are bounded' bounded
check 'memory is flat' flat_memory
kill $server $prometheus
wait $server
check 'nothing is left' tracefs_is_as_before
finish
