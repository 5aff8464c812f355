# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Several tasks add, read, drain and remove everything there is, while events
# fire in every context and CPUs come and go. A pair of histograms that stays
# throughout must count every event. CYCLES and EVENTS say how long it lasts.

goal=${CYCLES:-400} events_goal=${EVENTS:-200000}

# A fork takes the debug kernel as long as several cycles, so these make none.
count_one() { echo -n . >>"$scratch/$1"; }
counted() { REPLY=$(<"$scratch/$1") && REPLY=${#REPLY}; }
nap() { read -rt "$1" <>"$scratch/silence" || :; }

# What is slow takes about a hundred turns in a run, however long that is.
wait_for_turn() {
	local next

	counted cycles && next=$((REPLY + goal / 100))
	while nap 1 && counted cycles && ((REPLY < next)) && [[ ! -e $scratch/stop ]]; do :; done
}

# hold EVENT COMMAND FUNCTION...: one cycle. The histogram exists while FUNCTION runs.
hold() {
	send "$1" "hist:$2" || fail "refused on $1: hist:$2"
	"${@:3}"
	remove "$1" "$2"
	count_one cycles
}

pick() { REPLY=${*:RANDOM % $# + 1:1}; }

# look EVENT: only the witness reads the drain of fire_begin.
look() {
	pick hist hist_json hist_debug hist_waiting trigger hist_drain
	! on_module || REPLY=${REPLY/hist_debug/format}
	if [[ $REPLY != hist_drain ]]; then
		contents "$1" "$REPLY"
	elif [[ $1 != begin ]]; then
		drain "$1"
	fi
}

steer() {
	pick pause cont clear
	send "$1" "hist:$REPLY:$2"
	look "$1"
}

cycle_table() {
	local event command

	pick begin end sched/sched_switch && event=$REPLY
	pick common_{comm,stacktrace,pid.execname,cpu,timestamp.loglin} && command="keys=$REPLY"
	pick vals=common_pid{,.p99,.avg} 't=common_timestamp:onmax($t).save(common_comm)' \
		'c=common_pid:onchange($c).snapshot()'
	command+=":$REPLY:size=128 if common_pid != 9000"
	hold "$event" "$command" steer "$event" "$command"
}

# Spends nearly all its time in adding and removing. The text is as it is read back.
cycle_quick() {
	local command="hist:keys=context:vals=hitcount:q$1=value:sort=hitcount:size=128"

	pick begin end && folder "$REPLY"
	for _ in {1..4}; do
		echo "$command"
		echo "!$command"
		count_one cycles
	done >>"$REPLY/trigger"
}

use_pair() {
	((RANDOM % 2)) || record "churn$1"
	look "churn$1"
	echo 0 >"events/synthetic/churn$1/enable"
}

cycle_pair() {
	local action="onmatch(fire.fire_begin).churn$1(\$d$1,\$who$1)"

	define "churn$1 s64 d; char who[]"
	hold begin "keys=id:v$1=value,who$1=common_comm:size=128" \
		hold end "keys=id:d$1=value-\$v$1:size=128:$action" \
		hold "churn$1" 'keys=who:vals=d.p50:size=128' use_pair "$1"
	define "!churn$1"
}

# The instance goes with its triggers on, and one of them shares its table.
use_instance() {
	mkdir instances/churn
	echo 'hist:name=churn:keys=context:size=128' >>instances/churn/events/fire/fire_end/trigger
	echo 'hist:keys=one:vals=value.max' >>instances/churn/events/fire/fire_begin/trigger
	look end
	! on_module || (cd instances/churn && empty begin end)
	rmdir instances/churn
}

cycle_instance() { hold end 'name=churn:keys=context:size=128' use_instance; }

use_probe() {
	"$scratch/true"
	look probes/churn
}

cycle_probe() {
	pick 'p:probes/churn ksys_sync' "p:probes/churn $scratch/true:$entry" \
		'e:probes/churn fire/fire_end n=$value'
	! on_module || REPLY=${REPLY/#e:*/r:probes/churn ksys_sync}
	echo "$REPLY" >>dynamic_events
	hold probes/churn 'keys=common_comm:size=128' use_probe
	echo -:probes/churn >>dynamic_events
}

cycle_module() {
	insmod "$KDIR/samples/trace_events/trace-events-sample.ko"
	hold sample-trace/foo_bar 'keys=foo:vals=bar:size=128' look sample-trace/foo_bar
	rmmod trace_events_sample
}

cycle_rare() {
	pick cycle_instance cycle_probe cycle_probe cycle_module
	$REPLY
	wait_for_turn
}

# work NUMBER CYCLE
work() {
	RANDOM=$((${SEED:-1} * 100 + $1))
	until [[ -e $scratch/stop ]]; do "$2" "$1"; done
}

# Keeps the events level with the cycles, so that both reach their goal together.
shoot() {
	until [[ -e $scratch/stop ]]; do
		fired && counted cycles
		if (((begins + ends) * goal <= REPLY * events_goal)); then fire 500; else nap 0.2; fi
	done
}

# Reads the files of events that are being removed, so errors are expected.
snoop() {
	local file

	until [[ -e $scratch/stop ]]; do
		cat events/{synthetic/churn*,probes/*}/hist{,_json,_waiting} >/dev/null 2>&1 || :
		for file in events/{synthetic/churn*,probes/*}/hist_drain; do
			cat >/dev/null 2>&1 0<>"$file" || :
		done
		wait_for_turn
	done
}

disturb() {
	until [[ -e $scratch/stop ]]; do
		echo 0 >/sys/devices/system/cpu/cpu1/online
		echo 1 >/sys/devices/system/cpu/cpu1/online
		# A change of clock or a reader can make the buffer busy.
		echo 1 2>/dev/null >snapshot || :
		count_one plugs
		wait_for_turn
	done
}

# QEMU may crash a parallel guest that patches code which another CPU runs. A
# tracepoint is patched for its first and second user only, so those two stay.
pin_tracepoints() {
	local event instance

	other_cpus 0
	for instance in instances/pin{1,2}; do
		mkdir "$instance"
		for event in fire/fire_{begin,end} sched/sched_{switch,waking,wakeup,wakeup_new}; do
			echo 'traceoff if common_pid < 0' >"$instance/events/$event/trigger"
		done
	done
	other_cpus 1
}

drain_witness() {
	drain witness
	[[ ! $REPLY =~ \"d\":\ [^0] ]] || fail "a false pair: $REPLY"
	member hits "$REPLY"
	pairs=$((pairs + REPLY))
}

done_enough() {
	local task cycles

	for task in "${tasks[@]}"; do
		[[ -d /proc/$task ]] || return 0
	done
	fired
	counted cycles && cycles=$REPLY
	((++polls % 30)) || progress "$((begins + ends)) events and $cycles cycles so far"
	((begins + ends >= events_goal && cycles >= goal))
}

test_nothing_is_lost_while_everything_comes_and_goes() {
	local task tasks=() polls=0 pairs=0 broken=0 missed=0 entry

	copy_program && entry=$REPLY
	: >"$scratch/cycles"
	mkfifo "$scratch/silence"
	load_fire interrupts=1
	echo 64 >buffer_size_kb
	on_module || pin_tracepoints
	define 'witness s64 d'
	trigger begin 'keys=one:vals=value'
	trigger begin 'keys=id:v=value:size=128'
	trigger end 'keys=id:d=value-$v:onmatch(fire.fire_begin).witness($d)'
	trigger witness 'keys=d'
	for task in cycle_{table,pair,rare,quick,quick,quick,quick}; do
		work $((${#tasks[@]} + 1)) "$task" &
		tasks+=($!)
	done
	for task in shoot shoot snoop disturb; do
		$task &
		tasks+=($!)
	done
	until done_enough; do
		drain_witness
		nap 2
	done
	: >"$scratch/stop"
	for task in "${tasks[@]}"; do wait "$task" || ((++broken)); done
	other_cpus 0
	same 'tasks that failed' 0 $broken
	drain_witness
	fired
	contents begin hist_json
	# The module misses what happens on a CPU before that has its perf counter again.
	[[ ! $REPLY =~ \"missed\":\ ?([0-9]+) ]] || missed=${BASH_REMATCH[1]}
	if on_module; then
		expect_counters begin hits=$((begins - missed))
		holds pairs "0 < $pairs && $pairs <= $ends"
	else
		same pairs "$ends" $pairs
		rows begin
		matches 'the count and the sum' \
			"\\{ one: 1 \\} hitcount: $begins value: $sum"$'(\n|$)' "$REPLY"
	fi
	figure "$((begins + ends)) events, $((ends - pairs)) pairs lost, through $(wc -c <"$scratch/cycles") add and" \
		"remove cycles and $(wc -c <"$scratch/plugs") CPU hot-plugs"
}
