# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Loads and unloads the module again and again. This is for a kernel with KASAN, lockdep and
# kmemleak, which report what goes wrong. CYCLES says how often.

# without_module FUNCTION: that gets the module's file.
without_module() {
	cp "$(modinfo -n synthtrace)" "$scratch/synthtrace.ko"
	umount "$module_files"
	rmmod synthtrace
	"$1" "$scratch/synthtrace.ko"
	modprobe synthtrace "perf_only=$PERF_ONLY"
	mount -t synthtrace none "$module_files"
}

nap() { read -rt "$1" <>"$scratch/silence" || :; }

shoot() { until [[ -e $scratch/stop ]]; do fire 8 && nap 0.2; done; }

plug() {
	until [[ -e $scratch/stop ]]; do
		other_cpus 0
		nap 1
		other_cpus 1
		echo -n . >>"$scratch/plugs"
		nap 9
	done
}

reload_under_load() {
	local pid helpers=() cycles small=size=128 one=instances/one/events
	local emit='onmatch(syscalls.sys_enter_write).pair($d,$c)'
	local usual=(
		'synthetic_events pair s64 d; char who[]'
		"events/synthetic/pair/trigger hist:keys=who:vals=d.p50:$small"
		"events/syscalls/sys_enter_write/trigger hist:keys=common_cpu:c=common_comm:$small"
		"events/fire/fire_end/trigger hist:keys=common_cpu:d=value:$small:$emit"
	)
	# These make the kernel rewrite much of its code, so only one cycle in 25 has them.
	local costly=(
		"$one/synthetic/pair/enable 1"
		"$one/sched/sched_switch/trigger hist:keys=next_comm:n=next_pid:$small:onmax(\$n).snapshot()"
		"events/probes/p/trigger hist:keys=tgid(common_pid):$small"
	)

	shoot &
	helpers+=($!)
	plug &
	helpers+=($!)
	for ((cycles = 0; cycles < ${CYCLES:-500}; cycles += 50)); do
		"$O/reload" "$1" 2 "${usual[@]}" "${costly[@]}" events/synthetic/pair/hist
		"$O/reload" "$1" 48 "${usual[@]}" events/synthetic/pair/hist
		progress "$((cycles + 50)) cycles after $SECONDS s"
	done
	: >"$scratch/stop"
	for pid in "${helpers[@]}"; do wait "$pid"; done
	fired
	figure "$cycles loads and unloads with live triggers, through $((begins + ends)) events and" \
		"$(wc -c <"$scratch/plugs") CPU hot-plugs"
}

test_with_live_triggers_under_load_and_hot_plug() {
	mkfifo "$scratch/silence"
	load_fire interrupts=1
	echo 'p:probes/p fire:shoot' >>dynamic_events
	mkdir instances/one
	echo 4 >instances/one/buffer_size_kb
	without_module reload_under_load
	rmdir instances/one
	echo -:probes/p >>dynamic_events
	rmmod fire
}

fail_each_allocation() {
	local allocations refusals

	read -r allocations refusals < <("$O/reload" "$1")
	holds 'loads that failed' "$refusals > 0"
	figure "$allocations allocations of a load failed in turn, and $refusals made it fail"
}

test_each_allocation_of_a_load_fails_in_turn() {
	[[ -d /sys/kernel/debug/failslab ]] || skip_check 'the kernel has no failslab'
	echo 0 | tee /sys/kernel/debug/failslab/{ignore-gfp-wait,verbose} >/dev/null
	without_module fail_each_allocation
}
