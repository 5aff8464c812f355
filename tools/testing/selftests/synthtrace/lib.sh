# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The verbs that the tests are written in. They run from the root of tracefs or
# of an instance, and end the test with a message when they fail. A process
# costs milliseconds in an emulated guest, so they use builtins and return
# their results in REPLY.
#
# EVENT is SYSTEM/NAME, a short name from the table below, or the name of a
# synthetic event. COMMAND is what follows "hist:".

# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"
# shellcheck source=tools/testing/selftests/synthtrace/module/engine.sh
. "$TOP/tools/testing/selftests/synthtrace/module/engine.sh"
need_guest

export LC_ALL=C
tracefs=/sys/kernel/tracing
fire_files=/sys/kernel/debug/fire
scratch=$(mktemp -d)
declare -A short_names=(
	[issue]=block/block_rq_issue [insert]=block/block_rq_insert
	[complete]=block/block_rq_complete [begin]=fire/fire_begin [end]=fire/fire_end
)
declare -A messages=(
	[EACCES]='Permission denied' [EBUSY]='Device or resource busy' [EEXIST]='File exists'
	[EINVAL]='Invalid argument' [ENODEV]='No such device' [ENOMEM]='Cannot allocate memory'
	[EPERM]='Operation not permitted' [ESRCH]='No such process'
	[ENOENT]='No such file or directory' [ENOSPC]='No space left on device'
	[EOPNOTSUPP]='Operation not supported' [E2BIG]='Argument list too long'
)
echo 1 >/sys/kernel/rcu_expedited
: >"$scratch/undo"
cd $tracefs || exit

# Much of this would also pass on stock's engine, and prove nothing there.
if on_module; then
	expect "the triggers are the module's" '# disable_event enable_event disable_hist enable_hist hist' \
		"$(sed 1d events/sched/sched_kthread_stop/trigger)"
else
	expect 'the kernel has our engine' CONFIG_HIST_ENGINE_SYNTHTRACE=y \
		"$(zcat /proc/config.gz | grep ^CONFIG_HIST_ENGINE_)"
fi

# progress TEXT: shown at once, while a test's other output waits for its end.
exec {console}>&1
progress() { note "$1" >&$console; }

# holds WHAT ARITHMETIC
holds() { (($2)) || fail "$1: not true: $2"; }

# matches WHAT REGEX TEXT
matches() { [[ $3 =~ $2 ]] || fail "$1: wanted a match for $2 in" "$3"; }

# fails_with ERRNO PROGRAM...
fails_with() {
	! "${@:2}" 2>"$scratch/stderr" || fail "wanted $1, but this worked: ${*:2}"
	matches "${*:2}" "${messages[$1]}" "$(<"$scratch/stderr")"
}

# folder EVENT
folder() {
	REPLY=${short_names[$1]:-$1}
	[[ $REPLY == */* ]] || REPLY=synthetic/$REPLY
	REPLY=events/$REPLY
}

# contents EVENT FILE
contents() {
	folder "$1"
	REPLY=$(<"$REPLY/$2")
}

# drain EVENT: empties its histograms, and sets REPLY to their JSON.
drain() {
	folder "$1"
	{ IFS= read -rd '' REPLY || :; } 0<>"$REPLY/hist_drain" || return
	REPLY=${REPLY%$'\n'}
}

# send EVENT TEXT: writes to the trigger file, and only returns the status.
send() {
	folder "$1"
	echo "$2" >>"$REPLY/trigger"
}

# attempt EVENT COMMAND: adds a histogram that clean_up removes, if it can.
attempt() {
	send "$1" "hist:$2" && echo "$PWD/$REPLY/trigger !hist:$2" >>"$scratch/undo"
}

trigger() { attempt "$@" || fail "refused on $1: hist:$2" "$(<error_log)"; }
remove() { send "$1" "!hist:$2" || fail "not removed from $1: hist:$2"; }
define() { echo "$1" >>$tracefs/synthetic_events || fail "refused: $1"; }
record() { folder "$1" && echo 1 >"$REPLY/enable"; }

expect_no_triggers() {
	contents "$1" trigger
	matches "the triggers of $1" '^# Available' "$REPLY"
}

# empty EVENT...: truncates the trigger file of each, which must remove everything.
empty() {
	local event

	for event; do
		folder "$event"
		: >"$REPLY/trigger"
		expect_no_triggers "$event"
	done
}

# refused EVENT COMMAND [REGEX]: EINVAL, no change, and REGEX in the logged reason.
refused() {
	local before

	contents "$1" trigger
	before=$REPLY
	: >error_log
	fails_with EINVAL attempt "$1" "$2"
	contents "$1" trigger
	same "triggers after refusing $2" "$before" "$REPLY"
	matches "error_log for $2" $'error: ([^\n]*)' "$(<error_log)"
	matches "the reason for refusing $2" "${3:-.}" "${BASH_REMATCH[1]}"
}

# inject EVENT 'FIELD=VALUE ...'...
inject() {
	local fields

	folder "$1"
	for fields in "${@:2}"; do
		echo "$fields" || fail "could not inject $fields"
	done >"$REPLY/inject"
}

# select_lines REGEX TEXT: those lines, with each run of white space made one space.
select_lines() {
	local - IFS=$'\n' line words lines=()

	set -f
	for line in $2; do
		[[ $line =~ $1 ]] || continue
		IFS=$' \t'
		# shellcheck disable=SC2206
		words=($line)
		lines+=("${words[*]}")
	done
	IFS=$'\n'
	REPLY=${lines[*]}
}

# rows EVENT: the rows of its hist file, each with its tracked values, on one line.
rows() {
	contents "$1" hist
	select_lines '^\{' "${REPLY//$'\n\t'/ }"
}

# expect_lines WHAT LINE...: compares them with REPLY.
expect_lines() {
	local IFS=$'\n'

	if (($# > 1)); then
		same "$1" "${*:2}" "$REPLY"
	else
		none "$1" "$REPLY"
	fi
}

# expect_rows EVENT ROW...
expect_rows() {
	rows "$1"
	expect_lines "the rows of $1" "${@:2}"
}

# expect_trace LINE...
expect_trace() {
	select_lines '^[^#]' "$(<trace)"
	expect_lines 'the trace' "$@"
}

# member NAME JSON: the first number of that name.
member() {
	matches "the member $1" "\"$1\": ?(-?[0-9]+)" "$2"
	REPLY=${BASH_REMATCH[1]}
}

# counter EVENT NAME: a number from hist_json, of the histogram that it lists first.
counter() {
	contents "$1" hist_json
	member "$2" "$REPLY"
}

# expect_counters EVENT NAME=NUMBER...
expect_counters() {
	local json pair

	contents "$1" hist_json
	json=$REPLY
	for pair in "${@:2}"; do
		member "${pair%=*}" "$json"
		same "${pair%=*} of $1" "${pair#*=}" "$REPLY"
	done
}

# chain EVENT LINKS [FIELD]: each event of link1 to linkLINKS is emitted by a
# trigger on the one before. FIELD, a u64, travels as id.
chain() {
	local from=$1 field=${3:-id} n match

	for ((n = 1; n <= $2; n++)); do
		define "link$n u64 id"
		folder "$from"
		match=${REPLY#events/}
		trigger "$from" "keys=common_cpu:size=128:onmatch(${match/\//.}).link$n($field)"
		from=link$n field=id
	done
}

# load_fire [KNOB=VALUE]...: modules/fire.c, with nothing fired yet.
load_fire() {
	local knob

	[[ -d $fire_files ]] || insmod "$O/modules/fire.ko"
	echo 1 >$fire_files/reset
	for knob; do
		echo "${knob#*=}" >"$fire_files/${knob%=*}"
	done
}

fire() { echo "$1" >$fire_files/run; }

# Sets begins, ends and sum to what the module has fired from all contexts.
fired() {
	local totals

	begins=0 ends=0 sum=0
	while read -ra totals; do
		((begins += totals[1], ends += totals[2], sum += totals[3], 1))
	done <$fire_files/totals
}

# other_cpus 0|1: takes all CPUs but the first offline, or brings them online.
other_cpus() {
	local file

	for file in /sys/devices/system/cpu/cpu[1-9]*/online; do
		echo "$1" >"$file"
	done
}

# Makes $scratch/true, and sets REPLY to a place in it for a uprobe: the entry
# point, which in a position-independent program is a file offset.
copy_program() {
	cp /bin/true "$scratch/true"
	read -r REPLY < <(od -An -j24 -N8 -tu8 "$scratch/true")
}

# Undoes a test, and fails if a trigger or an event will not go.
clean_up() {
	local i undo file

	cd $tracefs || exit
	mapfile -t undo <"$scratch/undo"
	: >"$scratch/undo"
	for ((i = ${#undo[@]} - 1; i >= 0; i--)); do
		file=${undo[i]%% *}
		[[ ! -e $file ]] || echo "${undo[i]#* }" 2>/dev/null >>"$file" || :
	done
	for file in "${undo[@]%% *}"; do
		[[ ! -e $file || $(<"$file") == '#'* ]] || fail "left in $file:" "$(<"$file")"
	done
	: >hist_calls
	wipe_module
	for file in instances/*; do
		[[ ! -d $file ]] || rmdir "$file"
	done
	: >set_event
	# An event probe keeps its synthetic event busy.
	[[ ! -d events/probes ]] || echo -:probes/ >>dynamic_events
	: >dynamic_events
	[[ $(<trace_clock) == *'[local]'* ]] || echo local >trace_clock
	echo 1 >tracing_on
	echo 0 >options/context-info
	: >trace
}
