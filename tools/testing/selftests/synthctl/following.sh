#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# How the user engine follows tasks where its events are lost or say too little. The guest must
# be so small that 150,000 system calls overflow the buffers. The call numbers are x86-64's.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

cgroups=/sys/fs/cgroup
mountpoint -q $cgroups || mount -t cgroup2 none $cgroups
marks=(count sys_enter_lseek --filter 'offset == 777')

# born_unseen CODE: a child is born and renamed while synthctl is stopped, and perl then runs CODE.
# The child makes its 50 marks when synthctl has long been running again.
born_unseen() {
	measure "${marks[@]}" --key comm,tgid -- taskset -c 0 perl -e '
		kill STOP => $tool = getppid;
		pipe GO, LATER;
		if (!($child = fork)) {
			syscall(157, 15, $name = "unseen");
			sysread GO, $_, 1;
			syscall(8, 1000, 777, 0) for 1 .. 50;
			exit;
		}
		sleep 1;
		'"$1"';
		kill CONT => $tool;
		sleep 4;
		syswrite LATER, "x";
		wait;
		print $child'
	agrees '.lost.missed > 0 and (rows("comm"; "unseen") | .count == 50 and .key.tgid == $own)'
}

others_are_left_to_the_kernel() {
	background sleep 600
	begin latency syscall -p $!
	kill -STOP "$running"
	workload outsider seeks 150000 0
	kill -CONT "$running"
	end
	holds 'lost == 0'
}

# The kernel would take the id off its list when it frees the first child, a moment too late.
id_taken_at_once() {
	measure "${marks[@]}" -- perl -e '
		$id = pack "l", fork || syscall(231, 0);
		wait;
		$arguments = pack "Q8 P Q", 0, 0, 0, 0, 17, 0, 0, 0, $id, 1;
		if (!syscall(435, $arguments, 80)) {
			sleep 3;
			syscall(8, 1000, 777, 0) for 1 .. 50;
			syscall(231, 0);
		}
		wait > 0 or die'
	holds '.hits == 50'
}

# The kernel's event is the same as when the whole process moves.
first_thread_moves_alone() {
	mkdir -p "$cgroups"/pool/first
	echo threaded >"$cgroups"/pool/first/cgroup.type
	measure "${marks[@]}" --key cgroup -- perl -Mthreads -e '
		sub move { open my $to, ">", "/sys/fs/cgroup/$_[0]" or die; print $to $$; close $to or die }
		move "pool/cgroup.procs";
		pipe GO, MOVED;
		$second = async { sysread GO, $_, 1; syscall(8, 1000, 777, 0) for 1 .. 3 };
		move "pool/first/cgroup.threads";
		syscall(8, 1000, 777, 0) for 1 .. 5;
		syswrite MOVED, "x";
		$second->join'
	holds 'counted("cgroup"; "/pool") == 3 and counted("cgroup"; "/pool/first") == 5'
}

# No record has the string, so the kernel must do all of the filtering.
pointers_to_strings() {
	local opens='sys_enter_openat if filename.ustring == "/etc/passwd"'

	measure count "$opens" -- cat /etc/passwd /etc/group /etc/passwd
	holds '.hits == 2'
	refused 1 'must be the only one of its event' count "$opens" --switch-on sys_enter_openat -- true
}

check 'a task whose birth was lost is found in /proc' born_unseen \
	'syscall(157, 15, $name = "perl") for 1 .. 20000'
check 'a flood of system calls loses no birth' born_unseen 'syscall(8, 1000, 777, 0) for 1 .. 250000'
check "other tasks' system calls are not recorded" others_are_left_to_the_kernel
check 'a member that takes the id of a task not yet freed' id_taken_at_once
check 'the first thread of a process moves to a cgroup alone' first_thread_moves_alone
check 'a filter on a pointer to a string' pointers_to_strings
finish
