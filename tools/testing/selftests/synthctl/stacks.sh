#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# stacks.sh [thorough]: stacks as keys, against the call chains that chains.c is written to have.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

cp "$O/chains" "$O/chains-bare" /tmp/bin
cp "$O/first.so" "$O/second.so" .
randomize_addresses

readonly SLEEPS=syscalls:sys_enter_clock_nanosleep

# has EXPRESSION: as "agrees". The frames of the C library depend on its version, so "own" leaves
# them out of a row's stack, with those of the kernel, and joins the rest by spaces.
has() {
	OWN=own holds 'def own($key): .key[$key] | map(select(test("^(__|_start|libc|pthread_|" +
			"start_thread|clone|(clock_)?nanosleep|usleep|pause|read|write|futex_)|/0x") | not)) |
			join(" ");
		def through($key; $chain): .rows[] | select(own($key) == $chain);
		def times($key; $chain): [through($key; $chain).count] | add // 0;
		def time($key; $chain): [through($key; $chain).total] | add // 0;
		'"$1"
}

both_chains() {
	has 'times("user_stack"; "inner left naps main") == 10,
		times("user_stack"; "inner right naps main") == 20, lost == 0, (.notes | length) == 0'
}

counted_by_chain() {
	measure count "$SLEEPS" --key user_stack -- "$1" naps
	both_chains
}
check 'count has each chain, with the caller of the C library' counted_by_chain chains
check 'so it has for a program without frame pointers' counted_by_chain chains-bare

two_processes() {
	measure latency syscall --filter 'syscall == clock_nanosleep' --by user_stack -- \
		sh -c 'chains naps; chains naps'
	has '(.rows | length) == 2, times("user_stack"; "inner right naps main") == 40'
	synthctl show --json result >again
	same 'the stacks when shown again' "$(jq -c '[.rows[].key] | sort' result)" \
		"$(jq -c '[.rows[].key] | sort' again)"
	synthctl show --format folded result | grep ';main;naps;right;inner;'
}
check 'two processes that have ended share their rows, and those can be shown again' two_processes

depths() {
	measure count "$SLEEPS" --key user_stack -- sh -c 'chains deep 100; chains deep 200; chains cart'
	has 'times("user_stack"; "inner " + "recurse " * 100 + "deep main") == 1,
		times("user_stack"; "inner shop::Cart::add(int) main") == 1,
		([.rows[].key.user_stack | select(.[-1] == "[truncated]") | length > 120] == [true])'
}
check 'a deep stack is whole, a deeper one says that it is cut, and C++ is demangled' depths

whole_kernel_stack() {
	measure latency wakeup --by comm,waker_stack,user_stack,stack -- chains packets
	has '[rows("comm"; "worker") | select(.key.waker_stack | any(test("^udp_sendmsg"))) |
		select(.key.stack | any(test("^schedule_rtlock")) | not)] |
		(map(.count) | add) == 10, (.[] | own("user_stack") == "receive",
			(.key.stack | any(test("^udp_recvmsg"))),
			(.key.waker_stack | length > 16 and (.[-1] | test("^(entry_SYSCALL|el0t)"))))'
}
check "a wakeup has the waker's whole kernel stack, and the stacks of the task that waited" \
	whole_kernel_stack

waker_in_why() {
	measure why --by waker_stack,user_stack,stack,syscall -- chains pool
	has '[through("waker_stack"; "give_work pool main")] | (map(.count) | add) == 10,
		(.[] | own("user_stack") == "wait_for_work", .key.state == "lock",
			.key.syscall == "futex", (.key.waker_stack | any(test("^futex_wake"))))'
	has '(.notes | length) == 0'
}
check "why has the code that waited for a condition, and the code that signalled it" waker_in_why

wall_time() {
	measure why "$@" --by user_stack -- chains work
	has '([through("user_stack"; "burn heavy work main") | select(.key.state == "running").total] |
			add | near($all[1]; 0.2)),
		([through("user_stack"; "burn light work main") | select(.key.state == "running").total] |
			add | near($all[0]; 0.35)),
		time("user_stack"; "inner right naps work main") >= 200e6, lost == 0,
		(([.rows[].total] | add) as $sum | .duration_ns | $sum <= . and $sum > 700e6)'
}
check 'why divides the time on the CPU by its code, beside the waits' wall_time
! is_arm64 || check "so does the user engine, in arm64's tick" wall_time --engine user

# On arm64 the caller is still in a register at the entry.
function_stacks() {
	local unseen=0

	! is_arm64 || unseen=1
	measure latency function do_nanosleep --by start.stack,stack -- chains naps
	holds '.pairs == 30, (.rows[].key | (.start_stack[0] | test("^do_nanosleep")),
		(.stack[0] | test("^hrtimer_nanosleep")), .start_stack[1:] == .stack['"$unseen"':])'
}
check "a call's stack begins in the function, and that of its return in the caller" function_stacks

# The first wait of the reader comes after it was moved, and its stack from before.
moved_while_asleep() {
	local group=/sys/fs/cgroup/joined reader

	mountpoint -q /sys/fs/cgroup || mount -t cgroup2 none /sys/fs/cgroup
	mkdir "$group"
	mkfifo pipe
	begin latency wakeup -G "$group" --by pid,stack
	background bash -c 'read -r <>pipe'
	reader=$!
	await grep -q pipe_read /proc/"$reader"/stack
	echo "$reader" >"$group"/cgroup.procs
	echo >pipe
	wait "$reader"
	end
	rmdir "$group"
	holds '[.rows[] | select(.key.stack | any(test("pipe_read"))).count] == [1]'
}
check 'a task that is moved into the cgroup while it sleeps has its first wakeup' moved_while_asleep

start_stuck() {
	: >ready
	background "$@" stuck >ready
	stuck=$!
	await grep -q stuck ready
}

asleep_before() {
	start_stuck chains
	measure "$@" -p "$stuck" -d 0.2 --by user_stack
	has 'time("user_stack"; "wait_for_work") > 150e6, time("user_stack"; "stuck main") > 150e6'
}
x86_or_in_kernel() {
	[[ $ENGINE != user || $HOSTTYPE == x86_64 ]] ||
		skip_check "the user engine finds a sleeper's registers only on x86-64"
	"$@"
}
check 'why has the user stacks of threads that sleep throughout' x86_or_in_kernel asleep_before why
check 'so has offcpu' x86_or_in_kernel asleep_before latency offcpu

# Of thirty nested calls, all but the outermost return to one address.
by_hand() {
	needs_engine_files
	synthctl add --engine "$ENGINE" "$SLEEPS" 'hist:keys=common_user_stack if comm == "chains"'
	chains deep 30
	chains deep 100
	synthctl show --engine "$ENGINE" --json "$SLEEPS" >result
	synthctl remove --engine "$ENGINE" "$SLEEPS"
	holds '[.histograms[0].rows[].key.common_user_stack | [length, (unique | length), .[-1][:2]]] | sort |
		(.[0] | .[0] >= 32 and .[0] < 40 and .[0] - .[1] == 28 and .[2] == "0x"), .[1][0] == 64,
		.[1][2] == "[t"'
}
check 'common_user_stack has the addresses in a trigger, and says where it is cut' by_hand

if [[ ${1-} != thorough ]]; then
	finish
	exit
fi

on_recipe() {
	measure latency "$@" --by user_stack -- chains naps
	has 'times("user_stack"; "inner left naps main") >= 10,
		times("user_stack"; "inner right naps main") >= 20'
}
for recipe in offcpu wakeup runq timer 'function do_nanosleep' 'function /tmp/bin/chains:inner'; do
	# shellcheck disable=SC2086
	check "latency $recipe has the chains" on_recipe $recipe
done

# More tasks come and go outside the cgroup than the store of stacks has slots.
forks_outside() {
	mkdir /sys/fs/cgroup/quiet
	begin latency runq -G /sys/fs/cgroup/quiet --by stack --size 128
	"$O/scene" brief-threads 20000 >own
	end
	rmdir /sys/fs/cgroup/quiet
	holds 'lost == 0'
}
check 'tasks that end outside the cgroup are no loss' forks_outside

on_pair() {
	measure pair "$SLEEPS" "${SLEEPS/enter/exit}" --key common_pid --threshold 1s \
		--by pid,user_stack,comm,tgid -- \
		sh -c 'chains naps; chains naps'
	has '(.rows | length) == 4, times("user_stack"; "inner right naps main") == 40'
}
check 'pair has them among four keys, and with the pid each process has its rows' on_pair

other_ways() {
	measure sql "select common_user_stack from ${SLEEPS#*:}" -- chains naps
	has 'times("common_user_stack"; "inner right naps main") == 20'
	measure latency offcpu --by user_stack,waker_stack --filter 'tgid > 1' --explain -- chains pool
	has 'times("waker_stack"; "give_work pool main") == 10, (.explanation | length) > 0'
}
check 'stacks go with sql, and with a filter and --explain' other_ways

on_block() {
	modprobe null_blk
	measure latency block --by comm,user_stack -- \
		dd if=/dev/nullb0 of=/dev/null bs=4k count=20 iflag=direct status=none
	holds '[rows("comm"; "dd") | select(.key.user_stack[0] | test("read")).count] | add == 20'
}
check 'a block request has the code that submitted it' on_block

waker_on() {
	measure latency "$1" --by waker_stack,user_stack -- chains pool
	has '[through("waker_stack"; "give_work pool main")] | (map(.count) | add) == 10,
		(.[] | own("user_stack") == "wait_for_work")'
}
for recipe in offcpu runq lock; do
	check "latency $recipe has the waker's code" waker_on $recipe
done
check 'a recipe without a waker says so' refused 2 'has no waker' latency irq --by waker_stack
check 'a filter cannot test a stack' refused 1 'is a stack' why --filter 'user_stack == 1'

compiled_code() {
	local name='JS:*a "b"; <i>&\ é'

	measure count "$SLEEPS" --key user_stack -- unshare -mpf sh -c \
		'mount -t tmpfs none /tmp; exec "$0" compile "$1"' "$O/chains" "$name"
	same 'the stack' "inner|$name|compile|main" \
		"$(jq -r '.rows[0].key.user_stack | .[index("inner"):index("main") + 1] | join("|")' result)"
	synthctl show --format html result | prints_no '<i>' cat
	same 'the frames of the folded stack' 1 \
		"$(synthctl show --format folded result | grep -c ';main;compile;[^;]*;inner;')"
}
check "a JIT's names come from its own /tmp and pid, and stay text" compiled_code

other_namespace() {
	mkdir -p private
	measure count "$SLEEPS" --key user_stack -- unshare -m sh -ec \
		'mount -t tmpfs none private; cp /tmp/bin/chains private; exec private/chains naps'
	both_chains
}
check 'a program that only another mount namespace has is named' other_namespace

debug_file() {
	local id

	id=$(readelf -n /tmp/bin/chains | sed -n 's/.*Build ID: //p')
	strip -o stripped /tmp/bin/chains
	measure count "$SLEEPS" --key user_stack -- ./stripped naps
	has '[.rows[] | own("user_stack") | test("^(stripped\\+0x[0-9a-f]+ ?){4}")] == [true, true]'
	same 'what addr2line makes of its address' inner "$(addr2line -f -e /tmp/bin/chains \
		"$(jq -r 'first(.rows[0].key.user_stack[] | select(test("^stripped")))[9:]' result)" |
		sed -n 1p)"
	mkdir -p upper/debug/.build-id/"${id:0:2}"
	objcopy --only-keep-debug /tmp/bin/chains "upper/debug/.build-id/${id:0:2}/${id:2}.debug"
	# /usr/lib/debug need not exist, so a folder of links to the rest takes the place of /usr/lib.
	mkdir lib
	find /usr/lib -mindepth 1 -maxdepth 1 ! -name debug -printf "$PWD/lib/%f\0" | xargs -0 ln -s -t upper
	unshare -m sh -ec 'mount --rbind /usr/lib lib
		mount --bind upper /usr/lib
		synthctl count $0 --json -o result --key user_stack -- ./stripped naps' "$SLEEPS"
	both_chains
}
check 'a stripped program has addresses, and names once its debug file is installed' debug_file

# Without its debug file, the C library has no name for the functions that start a thread.
ends_of_stacks() {
	[[ $HOSTTYPE == x86_64 ]] || skip_check 'the C library has frame pointers here'
	mkdir -p hidden
	if [[ -d /usr/lib/debug ]]; then
		mount --bind hidden /usr/lib/debug
		trap 'umount /usr/lib/debug' EXIT
	fi
	measure latency offcpu --by user_stack -- sh -c 'chains pool; chains sort; chains-bare deep 100'
	has '(through("user_stack"; "wait_for_work").key.user_stack[-1] | test("^libc.so.6\\+0x")),
		time("user_stack"; "wait_for_work") > 0,
		time("user_stack"; "inner await_worker pool main") > 0,
		time("user_stack"; "inner compare [incomplete]") > 0,
		any(.rows[] | own("user_stack"); test("^inner (recurse ){20,99}\\[incomplete\\]$"))'
}
check 'a stack says when code without frame pointers has ended it, and only then' ends_of_stacks

no_wrong_name() {
	has '[.rows[].key.user_stack[] | select(test("^(inner|left|right|naps|main)$"))] == [],
		(.notes | any(test("victim .*shown as addresses"))), ([.rows[].count] | add) == 30'
}

damaged() {
	# The loader needs none of the section headers at the end.
	head -c -2000 /tmp/bin/chains >victim
	chmod +x victim
	measure count "$SLEEPS" --key user_stack -- ./victim naps
	no_wrong_name
}
check 'a damaged program gives addresses and a note' damaged

replaced() {
	rm -f victim
	cp /tmp/bin/chains victim
	start_stuck ./victim
	rm victim
	cp /tmp/bin/workload victim
	measure why -p "$stuck" -d 0.2 --by user_stack
	has 'time("user_stack"; "stuck main") > 150e6'
}
check 'a program that was replaced while it runs keeps its own names' x86_or_in_kernel replaced

plugins() {
	measure count "$SLEEPS" --key user_stack -- chains plugins 3
	has 'times("user_stack"; "inner in_plugin_1 enter plugins main") == 10,
		times("user_stack"; "inner in_plugin_2 enter plugins main") == 20'
	measure count "$SLEEPS" --key user_stack -- chains plugins 0
	has 'times("user_stack"; "inner in_plugin_1 enter plugins main") <= 10,
		times("user_stack"; "inner in_plugin_2 enter plugins main") <= 20'
}
check 'a library never gets the names of one that had its place' plugins

in_container() {
	unshare -pf --mount-proc synthctl count "$SLEEPS" --json -o result --key user_stack -- chains naps
	both_chains
}
check 'synthctl in a pid namespace names its own processes' in_container

many_processes() {
	remember_tracefs
	measure count "$SLEEPS" --key user_stack -- sh -c 'for i in $(seq 150); do chains deep 120; done'
	has 'times("user_stack"; "inner " + "recurse " * 120 + "deep main") == 150'
	tracefs_is_as_before
}
check 'many short processes all keep their names, and nothing is left behind' many_processes

finish
