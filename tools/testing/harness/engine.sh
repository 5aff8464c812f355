#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Most guest tests would also pass on stock's engine. Prove that this is ours.
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

check 'our engine is configured' zgrep -qx CONFIG_HIST_ENGINE_SYNTHTRACE=y /proc/config.gz
check 'tracefs offers our extensions' grep -q hist_json /sys/kernel/tracing/README
check 'hist triggers are linked' grep -q ' register_trigger_hist_cmd$' /proc/kallsyms
check "no symbol of stock's map is in the running kernel" prints_no ' tracing_map_' cat /proc/kallsyms
check 'the list of linked objects can be read' grep -qa 'trace/trace_events.o' "$KDIR/vmlinux.a"
for object in trace_events_hist.o trace_events_synth.o tracing_map.o; do
	check "stock's $object is not linked" prints_no "trace/$object" cat "$KDIR/vmlinux.a"
done
finish
