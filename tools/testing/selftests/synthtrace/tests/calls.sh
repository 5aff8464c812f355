# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# The file hist_calls, against the calls that modules/callee.c and modules/fire.c make.

callee_files=/sys/module/callee/parameters

load_callee() { [[ -d $callee_files ]] || insmod "$O/modules/callee.ko"; }
probe() { echo "$1" >>hist_calls || fail "refused: $1" "$(<error_log)"; }
meet() { printf %s "$1" >$callee_files/name; }
descend() { echo "$1" >$callee_files/descend; }

# time_calls FUNCTION [OPTION]: a row for each first argument, with the time in milliseconds.
time_calls() {
	define 'entered u64 call; s32 first'
	define 'returned u64 call; s32 result'
	probe "$1 entered(\$call,\$arg1) returned(\$call,\$retval) ${2-}"
	trigger entered 'keys=call:since=common_timestamp,argument=first:norows'
	trigger returned \
		'keys=call:ms=(common_timestamp-$since)/1000000:by($argument):vals=result,$ms:sort=argument'
}

test_every_kind_of_value() {
	local values='$arg6, +8(+16($arg2)):s16, +10(+16($arg2)):b3@2/8, \0x1234, \77, +0(+0($arg3))'

	load_callee
	define 'entered s64 sixth; s64 floor; u64 bits; u8 cut; u64 constant; u64 nowhere'
	define 'returned s64 signed; u64 unsigned'
	probe "callee_meet entered($values) returned(\$retval:s32,\$retval:u16)"
	trigger entered 'keys=sixth,floor,bits:vals=cut,constant,nowhere'
	trigger returned 'keys=signed,unsigned'
	meet x
	expect_rows entered '{ sixth: 6, floor: -3, bits: 5 } hitcount: 9 cut: 468 constant: 693 nowhere: 0'
	expect_rows returned '{ signed: -18, unsigned: 65518 } hitcount: 9'
}

test_strings_of_any_length_and_place() {
	local name length

	load_callee
	define 'entered char direct[]; char far[]; char nowhere[]'
	define 'returned u64 call'
	probe 'callee_meet entered(+0($arg1):string,+0(+0(+16($arg2))):string,-8($arg3):string) returned($call)'
	trigger entered 'keys=direct'
	trigger entered 'keys=far if nowhere == ""'
	for length in 1 7 8 9 16 248 254 255 256 300; do
		printf -v name "%0${length}d" 1
		meet "$name"
		drain entered
		matches "both strings of $length bytes" \
			"\"direct\": \"${name::255}\"}, \"count\": 9.*\"far\": \"${name::255}\"}, \"count\": 9" "$REPLY"
	done
}

test_a_recorded_event_has_its_values() {
	load_callee
	define 'entered char name[]; u32 third'
	define 'returned s32 result'
	probe 'callee_meet entered(+0($arg1):string,$arg3) returned($retval)'
	record entered
	meet 'a name'
	matches 'the trace' '(entered: name=a name third=3.*){9}' "$(echo 1 >options/context-info && cat trace)"
}

test_recursive_calls_pair_with_their_own_entries() {
	local level line

	load_callee
	time_calls callee_descend
	descend 3
	rows returned
	for level in 0 1 2 3; do
		read -r line
		matches "level $level" "argument: $level \} hitcount: 1 result: $level ms: ([0-9]+)" "$line"
		holds "the time of level $level" "BASH_REMATCH[1] >= 19 * (level + 1)"
	done <<<"$REPLY"
	expect_counters entered waiting=0 overwritten=0
}

test_a_call_without_a_slot_is_missed_whole() {
	load_callee
	time_calls callee_descend slots=1
	descend 40
	counter returned hits
	holds 'the calls that were timed' "REPLY >= 1 && REPLY < 41"
	matches 'the file' " # missed $((41 - REPLY))\$" "$(<hist_calls)"
	expect_counters returned unmatched=0
	expect_counters entered waiting=0
}

test_calls_in_interrupts_are_timed_or_missed() {
	load_fire interrupts=1 abandon_every=0 restart_every=0
	time_calls shoot
	fire 20000
	fired
	counter returned hits
	holds 'the shots from interrupts' 'ends > 20000'
	matches 'the file' " # missed $((ends - REPLY))\$" "$(<hist_calls)"
	expect_counters returned unmatched=0
	expect_counters entered waiting=0 overwritten=0 evicted=0
}

test_a_function_can_go_during_its_call() {
	load_callee
	time_calls callee_descend
	descend 30 &
	until counter entered waiting && ((REPLY == 31)) || [[ ! -d /proc/$! ]]; do :; done
	: >hist_calls
	wait $! || fail 'the call did not return its result'
	none 'the file' "$(<hist_calls)"
}

test_its_module_can_go_first() {
	load_callee
	time_calls callee_descend
	rmmod callee
	matches 'the file' 'its module is gone$' "$(<hist_calls)"
	echo clear >>hist_calls
	none 'the file' "$(<hist_calls)"
}

test_the_filter_of_pids_applies() {
	load_callee
	time_calls callee_descend
	echo 1 >set_event_pid
	descend 1
	echo $BASHPID >set_event_pid
	descend 0
	: >set_event_pid
	expect_counters returned hits=1 unmatched=0
}

test_many_functions_hold_their_events() {
	local line='ksys_sync called($call) called($call) slots=1'

	define 'called u64 call'
	trigger called 'keys=common_pid'
	for _ in {1..70}; do
		probe "$line"
	done
	sync
	expect_counters called hits=140
	empty called
	fails_with EBUSY eval 'echo "!called" >>synthetic_events'
	echo clear >>hist_calls
	echo '!called' >>synthetic_events
}

test_an_instance_takes_its_functions_with_it() {
	define 'called u64 call'
	mkdir instances/calls
	echo 'ksys_sync called($call) called($call)' >>instances/calls/hist_calls
	none "the top's file" "$(<hist_calls)"
	if on_module; then
		fails_with EBUSY rmdir instances/calls
		: >instances/calls/hist_calls
	fi
	rmdir instances/calls
	echo '!called' >>synthetic_events
}

# refused_line ERRNO LINE REGEX
refused_line() {
	: >error_log
	fails_with "$1" eval "echo ${2@Q} >>hist_calls"
	matches "error_log for $2" "hist_calls: error: [^"$'\n'"]*$3" "$(<error_log)"
	none "the file after $2" "$(<hist_calls)"
}

test_a_refusal_names_its_cause_and_holds_nothing() {
	define 'one u64 call'
	define 'named char name[16]'
	refused_line EINVAL 'ksys_sync one($call)' 'A line is'
	refused_line EINVAL 'ksys_sync one($retval) one($call)' '\$retval at the return'
	refused_line EINVAL 'ksys_sync one($call) one($call,$call)' 'another number of fields'
	refused_line EINVAL 'ksys_sync named(+0($arg1):string) one($call)' 'a string a char\[\]'
	refused_line EINVAL 'ksys_sync one(+0($arg1):string) one($call)' 'a string a char\[\]'
	refused_line ENOENT 'ksys_sync one($call) none($call)' 'No synthetic event'
	refused_line ENOENT 'no_such_function one($call) one($call)' 'no function of this name'
	refused_line EINVAL 'register_kprobe+64 one($call) one($call)' 'refuses a probe here'
	printf 'ksys_sync %4096s one($call) one($call)\n' '' >"$scratch/long"
	fails_with E2BIG dd if="$scratch/long" of=hist_calls bs=8k oflag=append conv=notrunc
	[[ ! -e available_filter_functions ]] ||
		refused_line EINVAL 'ktime_get_mono_fast_ns one($call) one($call)' 'cannot trace'
	echo '!one' >>synthetic_events
}
