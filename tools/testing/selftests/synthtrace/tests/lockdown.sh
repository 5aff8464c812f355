# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Lockdown cannot be lifted, so this needs a boot of its own.

test_a_locked_down_kernel_opens_none_of_the_files() {
	local file

	mount -t securityfs none /sys/kernel/security 2>/dev/null || :
	[[ -e /sys/kernel/security/lockdown ]] || skip_check 'the kernel has no lockdown module'
	trigger issue 'keys=dev'
	inject issue dev=1
	echo confidentiality >/sys/kernel/security/lockdown
	for file in events/block/block_rq_issue/{hist,hist_json,hist_drain,hist_waiting,hist_debug,trigger} \
		synthetic_events dynamic_events; do
		fails_with EPERM cat "$file"
	done
}
