#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# On an unpatched kernel with the module installed: which engine synthctl takes, what it says
# when the module cannot serve, and how it reaches the triggers that stay.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

seeks=(count sys_enter_lseek --filter 'fd == 1000')
module=$(realpath "$(modinfo -n synthtrace)")
# The kernel gives the top buffer its full size at the first trigger, and never takes it back.
echo 1408 >$tracing/buffer_size_kb
remember_tracefs

is_loaded() { [[ -d /sys/module/synthtrace ]]; }

unload() { ! is_loaded || rmmod synthtrace; }

# cover MOUNT_ARGUMENT... TARGET: until the check ends.
cover() {
	mount "$@"
	covered="${*: -1} ${covered-}"
	trap 'umount $covered; unload' EXIT
}

# falls_back PATTERN: the user engine measures, after one line that matches. '' stands for none.
falls_back() {
	ENGINE=user measure "${seeks[@]}" -- workload seeker seeks 5 0 2>messages
	holds '.hits == 5'
	if [[ $1 ]]; then
		same 'the lines' 1 "$(wc -l <messages)"
		grep "^synthctl: .*$1.*; using the user engine\$" messages || fail "$(<messages)"
	else
		none 'the messages' "$(<messages)"
	fi
	refused 1 "--engine module: *${1:-not installed}" "${seeks[@]}" --engine module -- touch ran
	[[ ! -e ran ]]
}

several_runs_and_a_kill() {
	local count runs=()

	unload
	for count in 11 22 33; do
		synthctl "${seeks[@]}" --json -o result"$count" -- workload seeker seeks "$count" 0 2>>noise &
		runs+=($!)
	done
	begin latency offcpu -p $$ --threshold 1s --capture trace.txt
	for count in 11 22 33; do
		wait "${runs[count / 11 - 1]}"
		same "the run of $count" "module $count" "$(jq -r '"\(.engine) \(.hits)"' result"$count")"
	done
	none 'the messages' "$(<noise)"
	! rmmod synthtrace || fail 'the module went from under a run'
	kill -KILL "$running"
	wait "$running" || true
	synthctl clean
	tracefs_is_as_before
	none 'the mounts' "$(grep synthtrace /proc/mounts | grep -v 9p || true)"
	rmmod synthtrace
}

# after_a_kill COMMAND...: it comes between the kill and the next run, whose engine is another.
after_a_kill() {
	begin latency runq -p $$ --threshold 1s
	kill -KILL "$running"
	wait "$running" || true
	"$@"
	begin "${seeks[@]}" --engine user
	unload
	end
	tracefs_is_as_before
}

loads_only_to_measure() {
	unload
	synthctl list active
	synthctl list fields io_done | grep '^id '
	synthctl clean
	synthctl latency block --threshold 1s --dry-run -d 0.1 >script
	measure "${seeks[@]}" --engine user -- true
	! is_loaded || fail 'the module was loaded'
	sh -e script | grep '^Totals'
	tracefs_is_as_before
	rmmod synthtrace
}

# A dry run relies on this.
same_own_events() {
	local event

	modprobe synthtrace
	for event in io_issue io_done task_census; do
		same "$event" "$(synthctl list fields "$event" --engine module)" \
			"$(synthctl list fields "$event" --engine user)"
	done
}

demands() {
	refused 1 "--engine builtin: this kernel was not built with" "${seeks[@]}" --engine builtin -- touch ran
	refused 1 'module engine cannot hear ftrace:print' count ftrace:print --engine module -- touch ran
	refused 2 'no trigger can stay' add sched_switch hist:keys=next_pid --engine user
	[[ ! -e ran ]]
	tracefs_is_as_before
}

# unheard EVENT COMMAND...: COMMAND causes EVENT 4 times.
unheard() {
	ENGINE=user measure count "$1" -- "${@:2}" 2>messages
	holds '.hits == 4 and lost == 0'
	none 'the messages' "$(<messages)"
}

markers() { unheard ftrace:print sh -c "for i in 1 2 3 4; do echo x >$tracing/trace_marker; done"; }

event_probe() {
	echo 'e:theirs/sought syscalls/sys_enter_lseek to=$offset' >>"$tracing"/dynamic_events
	unheard theirs:sought workload seeker seeks 4 0
	echo -:theirs/sought >>"$tracing"/dynamic_events
}

synthetic_event_of_stock() {
	synthctl define sought 'u64 to'
	synthctl add sys_enter_lseek 'hist:keys=fd:to=offset:onmatch(syscalls.sys_enter_lseek).sought($to)'
	unheard sought workload seeker seeks 4 0
	synthctl remove sought
}

recorded_uprobe() {
	synthctl count uprobe:/tmp/bin/workload:probed --dry-run -d 1 |
		sed -n "s|^echo 'p:[^ ]* \([^ ']*\).*|p:theirs/probed \1|p" >>"$tracing"/uprobe_events
	measure count theirs:probed -- workload caller calls 4 0
	holds '.hits == 4'
	echo 1 >"$tracing"/events/theirs/probed/enable
	unheard theirs:probed workload caller calls 4 0
	echo 0 >"$tracing"/events/theirs/probed/enable
	echo -:theirs/probed >>"$tracing"/uprobe_events
}

triggers_that_stay() {
	unload
	synthctl add sys_enter_lseek 'hist:keys=offset if fd == 1000'
	! is_loaded || fail 'add loaded the module'
	synthctl define --engine module sought 'to=sys_enter_lseek.offset'
	synthctl add --engine module sys_enter_lseek \
		'hist:keys=common_comm:onmatch(syscalls.sys_enter_lseek).sought(offset) if fd == 1000'
	synthctl add --engine module sought 'hist:keys=to:vals=to.max' --dry-run | sh -e
	workload seeker seeks 6 70
	synthctl show sys_enter_lseek --json >result
	holds '[.histograms[] | [.engine, .rows[].key[], .hits]] == [[null, 70, 6], ["module", "seeker", 6]]'
	synthctl show sys_enter_lseek --engine module --json >result
	holds '[.histograms[].engine] == ["module"]'
	synthctl show sought --json >result
	holds '[.histograms[].rows[].values."to.max"] == [70]'
	measure count sought -- workload seeker seeks 2 0
	holds '.hits == 2'
	synthctl clean
	same 'what is active' 'trigger syscalls:sys_enter_lseek
event [module] s:synthetic/sought
trigger [module] synthetic:sought
trigger [module] syscalls:sys_enter_lseek' "$(synthctl list active | sed -E 's/ +/ /g; s/ (hist:|u64).*//')"
	refused 1 $'^\n*did you mean to' add --engine module sought hist:keys=too
	synthctl remove --engine module sought
	same 'the triggers that are left' 1 "$(synthctl list active | wc -l)"
	synthctl remove sys_enter_lseek
	tracefs_is_as_before
}

not_installed() {
	unload
	cover -t tmpfs none /lib/modules
	cover -t tmpfs none /usr/src
	falls_back ''
	mkdir /usr/src/synthtrace-1
	: >/usr/src/synthtrace-1/dkms.conf
	falls_back "needs linux-headers-$(uname -r)"
}

# replaced PATTERN SED_SCRIPT: the installed file is edited.
replaced() {
	unload
	LC_ALL=C sed "$2" "$module" >edited.ko
	! cmp -s edited.ko "$module" || fail 'the edit changed nothing'
	cover --bind edited.ko "$module"
	falls_back "$1"
}

blacklisted() {
	unload
	mkdir -p /run/modprobe.d
	cover -t tmpfs none /run/modprobe.d
	echo 'blacklist synthtrace' >/run/modprobe.d/no.conf
	falls_back blacklisted
}

# Secure Boot turns on one or both of these. Neither can be turned off again.
unsigned() {
	unload
	mountpoint -q /sys/kernel/security || mount -t securityfs none /sys/kernel/security
	echo integrity >/sys/kernel/security/lockdown
	falls_back signature
	echo 1 >/sys/module/module/parameters/sig_enforce
	falls_back signature
}

check 'runs that start at once all get the module, and leave it free' several_runs_and_a_kill
check "a run of the user engine removes what a killed one left in the module" after_a_kill true
check 'and what it left in tracefs, once the module has gone' after_a_kill rmmod synthtrace
check 'list, clean and --dry-run load nothing, but the script does' loads_only_to_measure
check 'the module and the user engine give their own events the same fields' same_own_events
check '--engine fails if that engine cannot serve' demands
check 'the user engine takes over for trace_marker' markers
check 'for an event probe' event_probe
check "for a synthetic event of stock's" synthetic_event_of_stock
check 'and for a uprobe, while tracefs records it' recorded_uprobe
check "define, add, show, list and remove reach stock's triggers and the module's" triggers_that_stay
check 'a module that is not installed costs no line, and one that is not built costs one' not_installed
check 'a damaged module' replaced 'another kernel, or is damaged' '1s/ELF/FLE/'
check 'a module with another interface' replaced 'another version' 's/interface\x00/interfacX\x00/g'
check 'a blacklisted module' blacklisted
check 'an unsigned module under lockdown' unsigned
finish
