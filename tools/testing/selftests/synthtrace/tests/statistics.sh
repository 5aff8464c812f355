# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Minimum, maximum, mean, quantiles, log-linear keys and the current task.

test_min_max_and_avg_per_row() {
	trigger complete 'keys=dev:vals=error.min,error.max,error.avg,error:sort=dev'
	inject complete 'dev=1 error='{-10,-2,-6} 'dev=2 error='{7,1,4}
	expect_rows complete \
		'{ dev: 1 } hitcount: 3 error.min: -10 error.max: -2 error.avg: -6 error: -18' \
		'{ dev: 2 } hitcount: 3 error.min: 1 error.max: 7 error.avg: 4 error: 12'
}

test_the_mean_is_exact_although_the_sum_overflows() {
	local big=18446744073709551

	trigger issue 'keys=dev:vals=sector.min,sector.max,sector.avg'
	inject issue sector=${big}615 sector=${big}611
	expect_rows issue \
		"{ dev: 0 } hitcount: 2 sector.min: ${big}611 sector.max: ${big}615 sector.avg: ${big}613"
}

test_sorting_on_each_statistic() {
	local order command

	for order in min:132 max:321 avg:312 max.descending:123; do
		command="keys=dev:vals=bytes.min,bytes.max,bytes.avg:sort=bytes.${order%:*}"
		trigger issue "$command"
		inject issue 'dev=1 bytes='{1,99} 'dev=2 bytes='{60,70} 'dev=3 bytes='{10,20}
		rows issue
		matches rows 'dev: (.).*dev: (.).*dev: (.)' "$REPLY"
		same "the order by $order" "${order#*:}" "${BASH_REMATCH[1]}${BASH_REMATCH[2]}${BASH_REMATCH[3]}"
		remove issue "$command"
	done
}

# near NAME TRUE JSON: that member is within 3.2% of TRUE.
near() {
	member "$1" "$3"
	holds "$1" "($REPLY - $2) ** 2 * 1000000 <= (32 * $2) ** 2"
}

# The module's ids are 1 to N, and its values spread evenly over -600 to 423.
test_quantiles_of_unsigned_and_signed_values() {
	local json

	load_fire
	trigger begin 'keys=one:vals=id.p50,id.p90,id.p99,id.p999,value.p50,value.p90,value.p99'
	fire 10240
	contents begin hist_json
	json=$REPLY
	near id.p50 5120 "$json"
	near id.p90 9216 "$json"
	near id.p99 10138 "$json"
	near id.p999 10230 "$json"
	near value.p50 -89 "$json"
	near value.p90 321 "$json"
	near value.p99 413 "$json"
}

test_quantiles_are_per_row_and_see_a_rare_outlier() {
	local json

	trigger issue 'keys=dev:vals=sector.p50,sector.p999:sort=dev'
	inject issue 'dev=1 sector=1000'{,,,,}{,,,,} 'dev=1 sector=5000000' 'dev=2 sector=3'
	contents issue hist_json
	json=$REPLY
	near sector.p50 1000 "$json"
	near sector.p999 5000000 "$json"
	rows issue
	matches 'the other row' 'dev: 2 \} hitcount: 1 sector.p50: 3 sector.p999: 3$' "$REPLY"
}

test_a_quantile_near_the_top_of_the_range() {
	trigger issue 'keys=dev:vals=sector.p50'
	inject issue sector=18446744073709551615
	rows issue
	matches 'within 3.2% of 2^64' 'p50: (179|18[0-4])[0-9]{17}$' "$REPLY"
}

test_wakeup_latency_percentiles_in_two_commands() {
	local task

	trigger sched/sched_waking 'keys=pid:t=common_timestamp'
	trigger sched/sched_switch \
		'keys=next_pid:lat=common_timestamp-$t:vals=$lat.p50,$lat.p99,$lat.max'
	perl -e 'select undef, undef, undef, 0.005 for 1 .. 50' &
	task=$!
	wait $task
	rows sched/sched_switch
	matches 'the row of the sleeper' \
		"pid: $task \\} hitcount: ([0-9]+) lat.p50: ([0-9]+) lat.p99: ([0-9]+) lat.max: ([0-9]+)" "$REPLY"
	set -- "${BASH_REMATCH[@]:1}"
	holds 'wakeups' "$1 >= 25"
	holds 'the order' "0 < $2 && $2 <= $3 && $3 <= $4 && $4 < 60 * 10 ** 9"
}

test_loglin_has_sixteen_steps_per_power_of_two() {
	trigger issue 'keys=sector.loglin:sort=sector'
	inject issue sector={0,31,32,33,1023,1024,1087,1088,18446744073709551615}
	expect_rows issue '{ sector: ~ 0-0 } hitcount: 1' '{ sector: ~ 31-31 } hitcount: 1' \
		'{ sector: ~ 32-33 } hitcount: 2' '{ sector: ~ 992-1023 } hitcount: 1' \
		'{ sector: ~ 1024-1087 } hitcount: 2' '{ sector: ~ 1088-1151 } hitcount: 1' \
		'{ sector: ~ 17870283321406128128-18446744073709551615 } hitcount: 1'
}

test_loglin_keeps_the_sign() {
	trigger complete 'keys=error.loglin:sort=error'
	inject complete error={5,-1050,-3}
	rows complete
	matches 'negative steps first' \
		'^\{ error: ~ (-[0-9]+)-(-[0-9]+) .*~ -3--3 .*~ 5-5 ' "$REPLY"
	set -- "${BASH_REMATCH[@]:1}"
	holds 'the step of -1050' "$1 <= -1050 && -1050 <= $2 && $2 - $1 == 63"
}

test_the_current_task_as_key_value_variable_and_parameter() {
	local me=$BASHPID cgroup

	mkdir "$scratch/cgroup"
	mount -t cgroup2 none "$scratch/cgroup"
	mkdir "$scratch/cgroup/job"
	echo $me >"$scratch/cgroup/job/cgroup.procs"
	cgroup=$(stat -c %i "$scratch/cgroup/job")
	printf worker >/proc/$me/comm
	define 'out char comm[16]; pid_t tgid; u64 cgroup'
	record out
	trigger issue 'keys=common_comm,common_tgid,common_cgroup:vals=common_tgid'
	trigger insert 'keys=dev:c=common_comm,n=common_cgroup+1:onmax($n).save(common_comm,common_tgid)'
	trigger complete 'keys=dev:onmatch(block.block_rq_insert).out($c,common_tgid,common_cgroup)'
	inject issue dev=0
	inject insert dev=0
	inject complete dev=0
	expect_rows issue \
		"{ common_comm: worker , common_tgid: $me, common_cgroup: $cgroup } hitcount: 1 common_tgid: $me"
	expect_rows insert "{ dev: 0 } hitcount: 1 max: $((cgroup + 1)) common_comm: worker common_tgid: $me"
	expect_trace "out: comm=worker tgid=$me cgroup=$cgroup"
}

test_common_tgid_is_the_process_of_a_thread() {
	local process

	trigger issue 'keys=common_tgid,common_pid'
	folder issue
	perl -Mthreads -e 'async(sub { syswrite STDOUT, "dev=1" })->join' >"$REPLY/inject" &
	process=$!
	wait $process
	rows issue
	matches 'the row' "common_tgid: $process, common_pid: ([0-9]+)" "$REPLY"
	holds 'the thread has its own id' "${BASH_REMATCH[1]} != $process"
}
