# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# What the module holds, who may use it, and how it comes and goes.

stock=/run/stock

unload() { umount "$module_files" && rmmod synthtrace; }
load() { modprobe synthtrace "perf_only=$PERF_ONLY" && mount -t synthtrace none "$module_files"; }

test_only_root_gets_in() {
	local file nobody=(setpriv --reuid 4000 --regid 0 --clear-groups)

	trigger issue 'keys=dev'
	for file in "$module_files"/{error_log,synthetic_events,events/block/block_rq_issue/*}; do
		fails_with EACCES "${nobody[@]}" cat "$file"
	done
	fails_with EACCES "${nobody[@]}" ls "$module_files"
	! "${nobody[@]}" unshare -Urm mount -t synthtrace none /mnt 2>/dev/null ||
		fail 'a user namespace could mount it'
}

test_an_instance_stays_while_it_has_a_trigger() {
	local file

	mkdir instances/one
	(cd instances/one && trigger issue 'keys=dev')
	fails_with EBUSY rmdir instances/one
	(cd instances/one && empty issue)
	exec {file}<instances/one/events/block/block_rq_issue/hist
	rmdir instances/one
	fails_with ENODEV cat <&"$file"
	exec {file}<&-
	fails_with ENOENT cat instances/one/events/block/block_rq_issue/hist
	fails_with ENOENT ls instances/one
}

test_a_module_stays_while_its_event_has_a_trigger() {
	load_fire
	trigger begin 'keys=one'
	! rmmod fire 2>/dev/null || fail 'it was unloaded'
	empty begin
	rmmod fire
}

test_triggers_outlive_a_mount_and_a_mount_holds_the_module() {
	trigger issue 'keys=dev'
	inject issue dev=1
	! rmmod synthtrace 2>/dev/null || fail 'it was unloaded'
	umount "$module_files"
	mount -t synthtrace none "$module_files"
	expect_rows issue '{ dev: 1 } hitcount: 1'
}

test_unloading_with_live_triggers_leaves_nothing() {
	local shooter

	load_fire interrupts=1
	mkdir instances/one
	echo 'p:probes/p fire:shoot' >>dynamic_events
	define 'pair s64 d; char who[]'
	cd instances/one || return
	record pair
	trigger begin 'keys=id:v=value,c=common_comm'
	trigger end 'keys=id:d=value-$v:onmatch(fire.fire_begin).pair($d,$c):onmax($d).snapshot()'
	trigger probes/p 'keys=common_stacktrace'
	trigger sched/sched_switch 'keys=next_comm if prev_pid > 0'
	trigger syscalls/sys_enter_read 'keys=fd'
	send end enable_hist:sched:sched_switch
	fire 1000000000 &
	shooter=$!
	until counter end hits && ((REPLY)); do :; done
	cd "$tracefs" || return
	unload
	kill $shooter
	wait $shooter || :
	rmdir instances/one
	echo -:probes/p >>dynamic_events
	none 'dynamic events' "$(cat dynamic_events)"
	rmmod fire
	[[ ! -e $module_files ]] || fail 'the mount point is still there'
	load
}

# The switch is all that keeps the recording, which comes next among the event's listeners.
test_an_event_that_switches_its_own_recording_can_be_emptied() {
	define 'own u64 a'
	cd "$module_files" || return
	echo disable_event:synthetic:own >>events/synthetic/own/trigger
	: >events/synthetic/own/trigger
	echo '!own' >>synthetic_events
	none 'synthetic events' "$(cat synthetic_events)"
}

test_stocks_triggers_and_buffers_are_left_alone() {
	mkdir instances/theirs
	cd $stock/instances/theirs || return
	trigger syscalls/sys_enter_kill 'keys=pid if pid > 5000000'
	echo kept >trace_marker
	cd "$tracefs/instances/theirs" || return
	trigger syscalls/sys_enter_kill 'keys=pid:t=common_timestamp if pid > 5000000'
	kill -0 5000001 2>/dev/null || :
	expect_rows syscalls/sys_enter_kill '{ pid: 5000001 } hitcount: 1'
	unload
	kill -0 5000001 2>/dev/null || :
	load
	cd $stock/instances/theirs || return
	matches 'the trace' 'tracing_mark_write: kept' "$(<trace)"
	expect_rows syscalls/sys_enter_kill '{ pid: 5000001 } hitcount: 2'
}

test_a_recorded_event_is_in_tracefs_until_it_is_removed() {
	define 'out u64 n'
	none "stock's events" "$(cat $stock/synthetic_events)"
	record out
	inject out n=5
	echo 0 >events/synthetic/out/enable
	inject out n=6
	expect_trace 'out: n=5'
	define '!out'
	none "stock's events" "$(cat $stock/synthetic_events)"
}

test_an_event_of_stocks_with_other_fields_is_not_written_to() {
	echo 'out char n[]' >>$stock/synthetic_events
	define 'out u64 n'
	fails_with EEXIST record out
	matches error_log 'with other fields' "$(<error_log)"
	define '!out'
	same "stock's events" $'out\tchar[] n' "$(<$stock/synthetic_events)"
}

put() { echo "$1" >events/block/block_rq_issue/inject; }

test_inject_refuses_what_is_no_record() {
	local text

	trigger issue 'keys=dev'
	for text in dev 'dev=' 'dev=1x' 'dev=-1' 'dev="a"' 'comm=1' 'cmd=65536' 'cmd="open' \
		"cmd=\"$(printf %0256d 0)\""; do
		fails_with EINVAL put "$text"
	done
	fails_with ENOENT put nosuch=1
	expect_counters issue hits=0
}

test_a_kernel_with_other_structures_is_refused_with_the_cause() {
	! insmod "$O/modules/other_layout.ko" 2>/dev/null || fail 'it was loaded'
	matches "the kernel's log" 'cannot load: .*struct ftrace_event_field has an unknown layout' \
		"$(dmesg | tail -n 3)"
}
