#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# with-pmu.sh COMMAND...: in the guest, loads the test PMUs, makes the cgroups
# a, a/x, a/x/y, b, c and d in /tmp/cgroup, and runs COMMAND.
set -eu

insmod "$O/modules/testpmu.ko"
insmod "$O/modules/testaux.ko"
echo 4 >/sys/bus/event_source/devices/testpmu/perf_event_mux_interval_ms

# With no other controller, cgroup2 gains perf_event only when cgroup1 gives it back.
mkdir /tmp/cgroup
mount -t cgroup -o perf_event cgroup /tmp/cgroup
umount /tmp/cgroup
until grep -q '^perf_event\s0\s' /proc/cgroups; do
	sleep 0.1
done
mount -t cgroup2 cgroup /tmp/cgroup
mkdir -p /tmp/cgroup/{a/x/y,b,c,d}

exec "$@"
