# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Lockdown cannot be lifted, and no unsigned module loads under it. So this ends a boot.

lock_down() {
	[[ -e /sys/kernel/security/lockdown ]] || mount -t securityfs none /sys/kernel/security
	echo "$1" >/sys/kernel/security/lockdown
}

test_under_integrity_all_works() {
	lock_down integrity
	trigger syscalls/sys_enter_kill 'keys=pid if pid > 5000000'
	trigger signal/signal_generate 'keys=sig if sig == 28'
	kill -0 5000001 2>/dev/null || kill -WINCH $BASHPID
	expect_rows syscalls/sys_enter_kill '{ pid: 5000001 } hitcount: 1'
	expect_rows signal/signal_generate '{ sig: 28 } hitcount: 1'
}

test_under_confidentiality_no_file_opens() {
	local file

	lock_down confidentiality
	for file in "$module_files"/{error_log,synthetic_events,events/sched/sched_switch/*}; do
		fails_with EPERM cat "$file"
	done
}
