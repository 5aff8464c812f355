#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "synthctl show" on a running kernel's histograms.
set -u
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"
need_guest

cd /sys/kernel/tracing || exit
write=events/syscalls/sys_enter_write

# hist EVENT_FOLDER CLAUSES: a histogram of what dd does.
hist() { echo "hist:$2 if comm == \"dd\"" >>"$1/trigger"; }
# The text does not have the value that a snapshot() tracks in each row.
rows() {
	synthctl show --json "$@" | jq -c 'del(.histograms[].rows[].tracked[1]) |
		[.histograms[] | .rows, .snapshots]'
}
keys() { synthctl show --format csv "$@" | sed '1d; s/,[0-9]*$//'; }
has_key() { keys "$2" | grep -x "$1"; }
refusal() { synthctl show "$1" 2>&1 || echo "status $?"; }

mkdir instances/other
hist instances/other/$write keys=count
hist $write keys=count:vals=count,count.p99
hist $write keys=common_pid.execname,count.log2,count.loglin
hist $write keys=common_cpu,count/100,__syscall_nr.syscall:vals=count.hex
hist $write keys=common_stacktrace
hist $write "keys=fd:v=count:vals=\$v.max:onmax(\$v).save(common_comm,count):onmax(\$v).snapshot()"
hist events/kmem/kmalloc keys=gfp_flags
hist events/kmem/kfree keys=call_site.sym,call_site.sym-offset
echo 'hist:keys=prev_state if prev_comm == "sleep"' >>events/sched/sched_switch/trigger
dd if=/dev/zero of=/dev/null bs=100 count=3 status=none
dd if=/dev/zero of=/dev/null bs=4096 count=5 status=none
sleep 0.1

for name in syscalls:sys_enter_write syscalls/sys_enter_write sys_enter_write; do
	expect "an event as $name" '[[4096,5,20480],[100,3,300]]' "$(synthctl show --json $name |
		jq -c '[.histograms[0].rows[] | [.key.count, .count, .values.count]]')"
done
expect 'an event in an instance' $'4096\n100' "$(keys --instance other sys_enter_write)"
for folder in $write events/kmem/kfree; do
	expect "hist and hist_json of ${folder##*/} give the same rows" \
		"$(rows "$folder/hist")" "$(rows "$folder/hist_json")"
done
check 'gfp_flags by name' has_key 'GFP_KERNEL.*' kmem:kmalloc
check 'prev_state by name' has_key S sched_switch

echo 'alloc unsigned long gfp_flags' >>synthetic_events
echo 'hist:keys=gfp_flags' >>events/synthetic/alloc/trigger
hist events/kmem/kmalloc 'keys=common_pid:onmatch(kmem.kmalloc).alloc(gfp_flags)'
dd if=/dev/zero of=/dev/null count=1 status=none
check "a synthetic event's flags by name" has_key 'GFP_KERNEL.*' synthetic:alloc

expect 'an unknown event' $'synthctl: nothing: no such file or event\nstatus 1' "$(refusal nothing)"
expect 'an event without a histogram' \
	$'synthctl: sched_waking: there is no histogram: it is empty\nstatus 1' "$(refusal sched_waking)"

cp $write/hist /tmp/saved
wanted=$(rows /tmp/saved)
cd /
expect 'a saved file needs neither root nor tracefs' "$wanted" "$(unshare -m sh -ec '
	umount -l /sys/kernel/tracing
	setpriv --reuid=65534 /proc/self/fd/3 show --json /tmp/saved' 3<"$(command -v synthctl)" |
	jq -c '[.histograms[] | .rows, .snapshots]')"
finish
