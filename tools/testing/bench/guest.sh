#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# guest.sh PROGRAMS ROUNDS CONTENDER:JOB...: runs jobs in the guest, with the programs in
# the folder PROGRAMS, and appends "CONTENDER FIGURE VALUE" lines to /run/out/results.
# The load of a whole command has ROUNDS rounds. "run" lists the contenders.
set -euo pipefail
# shellcheck source=tools/testing/bench/jobs.sh
. "$(dirname "$0")/jobs.sh"

programs=$1 rounds=$2
tracing=/sys/kernel/tracing
loads=0
declare -A bare_costs bare_runs
declare -A engine_of=([default]=builtin [module]=module [user]=user)

die() {
	echo "$contender $name: $*" >&2
	tail -n 3 error_log >&2
	exit 1
}

# report FIGURE VALUE UNIT
report() {
	echo "$contender $1 $2" >>/run/out/results
	printf '# %-9s %-24s %9s %s\n' "$contender" "$@"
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
	echo local >$tracing/trace_clock
	echo >$tracing/trace
}

# Sleeps without starting a process. Nobody writes to this pipe.
nap() { read -rt "$1" -u "$silence" || true; }

# The profiler numbers the runs of the load, and "loads" keeps step with it.
run_load() {
	# shellcheck disable=SC2086
	/tmp/load $load >/tmp/output
	loads=$((loads + 1))
}

# Sets bare to the load's cost without tracing.
run_bare() {
	if [[ -z ${bare_costs[$load]-} ]]; then
		run_load
		read_load
		bare_costs[$load]=$cost bare_runs[$load]=$loads
	fi
	bare=${bare_costs[$load]}
}

# start_idlers THREADS: sets idlers to their pid.
start_idlers() {
	read -r < <(exec /tmp/idlers "$1")
	idlers=$!
}

stop_idlers() {
	kill "$idlers"
	wait "$idlers" || true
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

# The shell and the start of the load fire a few events more. With a target, only the
# few events of that other process may be counted.
check_count() {
	if [[ ${job[$name.synthctl]-} == *OTHER* ]]; then
		((0 < $1 && $1 < 1000)) || die "counted $1 events of the idle target"
	else
		((fired <= $1 && $1 <= fired + fired / 20)) || die "counted $1 of $fired events"
	fi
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

# offcputime counts nothing, but gives the microseconds for each stack. A wait takes over one.
count_time_in_pipes() {
	local us

	us=$(awk '/pipe_read/ { piped = 1 } /^ +[0-9]+$/ { sum += piped * $1; piped = 0 }
		  END { print sum + 0 }' "$1")
	((us >= fired)) || die "saw $us us for $fired waits"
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
	bpftrace -e "${job[$name.bpftrace]}" -c "/tmp/load $load" >/tmp/output
	loads=$((loads + 1))
	read_load
	count_printed /tmp/output
}

# klockstat's first row also counts the holder, who finds the mutex free.
count_locks() { check_count "$(awk '/Count/ { getline; print int($4 / 2); exit }' "$1")"; }

# Each of these tools sleeps or polls once it is attached, and ends when it is interrupted.
trace_with_libbpf() {
	local tool command=${job[$name.libbpf]//OTHER/${idlers-}}

	# shellcheck disable=SC2086
	env --default-signal=INT $command >/tmp/printed &
	tool=$!
	until [[ $(</proc/$tool/wchan) == *@(nanosleep|poll*) ]]; do
		kill -0 $tool || die 'the tool did not start'
		nap 0.5
	done
	run_load
	kill -INT $tool
	wait $tool || true
	read_load
	case $command in
	offcputime*) count_time_in_pipes /tmp/printed ;;
	klockstat*) count_locks /tmp/printed ;;
	drsnoop | tcpconnlat) check_count "$(grep -c ' load ' /tmp/printed)" ;;
	*) count_printed /tmp/printed ;;
	esac
}

# start_synthctl ARGUMENTS: sets tool to its pid.
start_synthctl() {
	local line

	# shellcheck disable=SC2086
	exec {messages}< <(exec /tmp/synthctl ${1//OTHER/${idlers-}} --json -o /tmp/result \
		--engine "${engine_of[$contender]}" 2>&1)
	tool=$!
	read -r -u "$messages" line || true
	[[ $line == *measuring* ]] || die "$line$(cat <&"$messages")"
}

stop_synthctl() {
	kill -INT "$tool"
	cat <&"$messages" >&2
	exec {messages}<&-
	wait "$tool" || die 'synthctl failed'
}

trace_with_synthctl() {
	start_synthctl "${job[$name.synthctl]}"
	run_load
	stop_synthctl
	read_load
	if [[ ${job[$name.synthctl]} == 'why -a'* ]]; then
		grep '"comm": "load", "state": "pipe"' /tmp/result >/tmp/waits || die 'saw no pipe'
		check_count "$(sum_after '"count":' /tmp/waits)"
	else
		check_count "$(sum_after '"pairs":' /tmp/result)"
	fi
}

measure_whole() {
	run_load
	read_load
	report "$name" "$cost" 'instructions per event in all'
}

# measure_added [WAY]: the way in which our own contenders trace (hist).
measure_added() {
	local bare

	run_bare
	case $contender in
	bpftrace | libbpf) "trace_with_$contender" ;;
	*) "trace_with_${1:-hist}" ;;
	esac
	((cost > bare)) || die "the load is unsteady: $bare bare, and $cost traced"
	report "$name" $((cost - bare)) 'instructions added per event'
	[[ ! -e /run/out/kallsyms ]] || echo "$name ${bare_runs[$load]} $loads" >>/run/out/stretches
}

measure_command() {
	load="-a $(((rounds - 1) / ${job[$name.fewer]} + 1)) $load"
	[[ ${job[$name.synthctl]} != *OTHER* ]] || start_idlers 1
	measure_added synthctl
	[[ ${job[$name.synthctl]} != *OTHER* ]] || stop_idlers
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

# All that the kernel does not hold for itself. Pages on the per-CPU lists are free too, but
# MemFree leaves them out.
free_kib() {
	awk '/^ *pages free/ || /^ *count:/ || /^ *nr_(anon|file)_pages/ { pages += $NF }
	     END { print pages * 4 }' /proc/zoneinfo
}

measure_memory() {
	local before

	free_kib >/dev/null
	before=$(free_kib)
	attach
	report "$name" $((before - $(free_kib))) KiB
	detach
}

# By the third second a table has been drained, and has its twin.
measure_command_memory() {
	local commands command words before used most=0

	mapfile -t commands <<<"${job[$name.synthctl]}"
	start_idlers 500
	for command in "${commands[@]}"; do
		# Until what the last one freed is back.
		nap 1
		before=$(free_kib)
		start_synthctl "$command"
		nap 2.5
		used=$((before - $(free_kib)))
		stop_synthctl
		read -ra words <<<"$command"
		report "$name.${words[1]}" $used KiB
		((used < most)) || most=$used
	done
	stop_idlers
	report "$name" $most KiB
}

prepare_load() {
	case $load in
	disk*) modprobe null_blk ;;
	contend | reclaim) [[ -e /dev/bench_waits ]] || insmod "$programs/modules/bench_waits.ko" ;;
	read)
		[[ ! -d /tmp/disk ]] || return 0
		modprobe ext4
		mkfs.ext4 -q -E lazy_itable_init=0,lazy_journal_init=0 /dev/vda
		mount --mkdir /dev/vda /tmp/disk
		;;
	esac
}

enter_module() {
	modprobe synthtrace
	[[ -e /sys/kernel/synthtrace/events ]] || mount -t synthtrace none /sys/kernel/synthtrace
	cd /sys/kernel/synthtrace
}

# The clock jumps while the guest waits for the host, so what is timed lies in /tmp.
# Without TZ, drsnoop would ask the host for /etc/localtime at each event.
export TZ=UTC0
cp "$programs"/{load,idlers} /bin/busybox "$(command -v synthctl)" /tmp
mkfifo /tmp/silence
exec {silence}<>/tmp/silence
/tmp/busybox ip link set lo up
# A write to the serial port costs more if it has had to wake the port since the last one.
for control in /sys/class/tty/ttyS1/device/{,../}power/control; do
	[[ ! -e $control ]] || echo on >"$control"
done
# The first use of an event would otherwise grow the ring buffer.
echo 1408 >$tracing/buffer_size_kb
# Until the clock source has settled and the boot's work is done.
nap 5
for entry in "${@:3}"; do
	contender=${entry%:*} name=${entry#*:}
	load=${job[$name.load]-}
	prepare_load
	cd $tracing
	[[ $contender != module ]] || enter_module
	"measure_${job[$name.measure]}"
	reset_tracing
done
[[ ! -e /run/out/kallsyms ]] || cat /proc/kallsyms >/run/out/kallsyms
