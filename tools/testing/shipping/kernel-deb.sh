#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The kernel in the package of "make kernel-deb" boots, and has our engine.
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

packaged=$TOP/build/packaged

# refuses CONFIG MESSAGE
refuses() {
	local output

	output=$(make -C "$TOP" kernel-deb CONFIG="$1" 2>&1) && return 1
	grep -F "$2" <<<"$output"
}

unpack() {
	rm -rf "$packaged"
	dpkg-deb -x "$TOP"/build/kernel-deb/linux-image-*-synthtrace_*.deb "$packaged"
	cp "$packaged"/boot/vmlinuz-*-synthtrace "$packaged/bzImage"
}

boots() {
	"$TOP/scripts/vm" -f packaged "
		set -e
		uname -r | grep -e -synthtrace
		insmod build/packaged/lib/modules/*/kernel/kernel/trace/synth_event_gen_test.ko
		cd /sys/kernel/tracing/events/sched/sched_switch
		echo hist:keys=next_pid >trigger
		sleep 0.1
		grep '\"hits\": [1-9]' hist_json"
}

check 'no configuration is refused' refuses '' 'name a kernel configuration'
check 'a missing file is refused' refuses missing 'cannot read missing'
check 'another kind of file is refused' refuses COPYING 'is not a kernel configuration'
# Like a user's, stock's configuration knows nothing of our options.
check "make kernel-deb with the stock guest's configuration" \
	make -C "$TOP" kernel-deb CONFIG=build/stock/obj/.config
check 'the package holds a kernel' unpack
check 'it boots, loads a module of the package and counts with our engine' boots
finish
