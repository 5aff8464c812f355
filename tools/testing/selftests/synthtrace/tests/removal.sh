# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Whatever was added can be taken away, and what is in use cannot.

test_every_kind_of_trigger_goes_by_its_read_back_text() {
	local command

	define 'out u64 n; char comm[16]'
	trigger issue 'keys=dev:t0=common_timestamp.usecs,s=sector,who=comm'
	for command in keys={sector.{loglin,sym,sym-offset,syscall},error.buckets=3} \
		'keys=sector.log2,error.hex:sort=sector.descending,error' \
		'keys=sector.loglin:sort=sector' 'keys=CPU,stacktrace' 'keys=common_timestamp.usecs' \
		'keys=common_comm,common_tgid,common_cgroup:sort=common_comm' \
		'keys=dev:vals=error.hex,sector.percent:sort=error:nohitcount' \
		'keys=dev:vals=error.min,error.p999,error.avg:sort=error.avg.descending' \
		'keys=dev:d=(sector-$s)*(2+error):vals=$d,$d.p50:sort=d' \
		'keys=dev:a=block.block_rq_issue.$s,b=-($a),c=(-(error))+1' \
		'keys=dev:x=sector-(error-(nr_sector-1)),y=1-2' 'keys=$k:k=dev:vals=$s' \
		'keys=dev:who2=common_pid.execname,st=common_stacktrace' 'keys=sector+1:sort=sector+1' \
		'keys=dev:d=common_timestamp.usecs-$t0:clock=boot:onmax($d).trace(out,$d,$who)' \
		'keys=dev:onmatch(block.block_rq_issue).out(sector,comm) if(error < 0)' \
		' name = n : keys = dev : pause if rwbs == "a b"'; do
		send complete "hist:$command" || fail "refused: $command" "$(<error_log)"
		contents complete trigger
		send complete "!${REPLY% \[*}" || fail "not removed: $command" "$(<error_log)"
		expect_no_triggers complete
	done
}

test_variables_in_use_keep_their_trigger() {
	trigger issue 'keys=dev:s=sector'
	trigger complete 'keys=dev:vals=$s.max'
	contents issue trigger
	fails_with EBUSY send issue "!${REPLY% \[*}"
}

# probe_goes_after_its_trigger DEFINITION PROGRAM...: PROGRAM makes probes/p fire.
probe_goes_after_its_trigger() {
	local file

	echo "$1" >>dynamic_events
	trigger probes/p 'keys=common_pid:t=common_timestamp'
	trigger issue 'keys=common_pid:d=common_timestamp-$t'
	"${@:2}"
	rows probes/p
	matches 'a hit' 'hitcount: [1-9]' "$REPLY"
	fails_with EBUSY eval 'echo -:probes/p >>dynamic_events'
	exec {file}<events/probes/p/hist
	remove issue 'keys=common_pid:d=common_timestamp-$t'
	remove probes/p 'keys=common_pid:t=common_timestamp'
	echo -:probes/p >>dynamic_events
	fails_with ENODEV cat <&"$file"
	refused issue 'keys=common_pid:d=common_timestamp-$t'
}

test_a_kprobe() {
	probe_goes_after_its_trigger 'p:probes/p kernel_clone' /bin/true
}

test_a_uprobe() {
	copy_program
	probe_goes_after_its_trigger "p:probes/p $scratch/true:$REPLY" "$scratch/true"
}

test_an_event_probe() {
	probe_goes_after_its_trigger 'e:probes/p sched/sched_process_fork child=$child_pid' /bin/true
}

test_a_module_takes_its_triggers_with_it() {
	load_fire
	trigger begin 'keys=id:v=value'
	send end 'enable_hist:block:block_rq_issue'
	refused begin 'keys=nosuch'
	rmmod fire
	refused issue 'keys=sector:x=$v'
	load_fire
	contents begin hist
	none 'the hist file after loading again' "$REPLY"
}

test_a_reader_outlives_the_module_whose_variables_it_reads() {
	load_fire
	trigger begin 'keys=id:v=value'
	trigger issue 'keys=sector:vals=$v'
	inject begin 'id=4 value=9'
	inject issue sector=4
	rmmod fire
	inject issue sector=5
	expect_rows issue '{ sector: 4 } hitcount: 1 v: 9'
	empty issue
}

test_an_action_outlives_the_module_that_its_onmatch_names() {
	local command='keys=dev:onmatch(fire.fire_begin).out(sector)'

	load_fire
	define 'out u64 n'
	trigger out 'keys=n'
	trigger issue "$command"
	rmmod fire
	inject issue sector=5
	expect_rows out '{ n: 5 } hitcount: 1'
	contents issue trigger
	matches 'the text read back' 'onmatch\(fire.fire_begin\)' "$REPLY"
	empty issue
}

test_an_instance_takes_its_triggers_with_it() {
	define 'out u64 n'
	mkdir instances/one
	(
		cd instances/one || exit
		trigger issue 'keys=dev:vals=bytes.p50'
		trigger out 'keys=n'
		send insert 'enable_hist:block:block_rq_issue'
		inject issue dev=1
	)
	rmdir instances/one
	inject issue dev=1
	define '!out'
}

test_a_named_table_outlives_the_instance_that_made_it() {
	mkdir instances/one
	(cd instances/one && trigger issue 'name=both:keys=dev' && inject issue dev=1)
	trigger insert 'name=both:keys=dev'
	rmdir instances/one
	inject insert dev=1
	expect_rows insert '{ dev: 1 } hitcount: 2'
}

test_an_open_file_keeps_its_instance() {
	local name file

	mkdir instances/one
	for name in hist hist_json hist_drain hist_waiting; do
		exec {file}<instances/one/events/block/block_rq_issue/$name
		fails_with EBUSY rmdir instances/one
		exec {file}<&-
	done
	rmdir instances/one
}

test_files_left_open_on_a_synthetic_event_say_that_it_is_gone() {
	local name file

	for name in hist hist_json hist_drain hist_waiting; do
		define 'out u64 n'
		trigger out 'keys=n'
		exec {file}<events/synthetic/out/$name
		remove out 'keys=n'
		define '!out'
		fails_with ENODEV cat <&"$file"
	done
}

test_truncating_synthetic_events_removes_all_or_none() {
	define 'idle u64 n'
	define 'busy u64 n'
	trigger busy 'keys=n'
	fails_with EBUSY eval ': >synthetic_events'
	remove busy 'keys=n'
	record busy
	fails_with EBUSY eval ': >synthetic_events'
	same 'the events' $'idle\tu64 n\nbusy\tu64 n' "$(<synthetic_events)"
}

test_a_trigger_can_be_removed_again_after_its_synthetic_event() {
	local command='keys=dev:onmatch(block.block_rq_issue).out(sector)'

	define 'out u64 n'
	trigger issue "$command"
	remove issue "$command"
	define '!out'
	remove issue "$command"
}
