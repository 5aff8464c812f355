#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Slows down Debian's own programs, and expects synthctl to name the cause with no hint but the
# target. The guest has two CPUs.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ../synthctl/lib.sh

randomize_addresses
mount -t cgroup2 none /sys/fs/cgroup
echo '+cpu +memory' >/sys/fs/cgroup/cgroup.subtree_control

# says PATTERN: the verdict of the last result.
says() {
	figure "$(jq -r .verdict result)"
	holds '.verdict | test("'"$1"'")'
}

# in_cgroup NAME COMMAND...
in_cgroup=(sh -c 'echo $$ >"/sys/fs/cgroup/$0/cgroup.procs" && exec "$@"')

# start_redis OPTION...: on CPU 1, as $redis.
start_redis() {
	rm -f redis.sock
	background taskset -c 1 redis-server --port 0 --unixsocket "$PWD/redis.sock" --save '' --logfile /dev/null "$@"
	redis=$!
	await test -S redis.sock
	await redis-cli -s redis.sock set key value
}

load_redis() {
	background taskset -c 0 redis-benchmark -s redis.sock -t set -n 100000000 -q "$@" >/dev/null
	await sh -c 'redis-cli -s redis.sock exists key:__rand_int__ | grep 1'
}

redis_behind_a_hog() {
	start_redis
	load_redis -c 4
	background taskset -c 1 nice -n -10 sha256sum /dev/zero
	measure why -p "$redis" -d 5
	says '^redis-server: .* waits for a CPU, nearly all behind sha256sum '
}

redis_on_a_slow_disk() {
	modprobe null_blk memory_backed=1 irqmode=2 completion_nsec=10000000
	mkfs.ext4 -q -E nodiscard,lazy_itable_init=0 -N 64 /dev/nullb0 16M
	mkdir disk
	mount /dev/nullb0 disk
	start_redis --dir disk --appendonly yes --appendfsync always
	load_redis -c 4
	measure why -p "$redis" -d 5
	says '^redis-server: .* waits for the disk, .* for (nullb0|jbd2/nullb0)'
	measure latency syscall -p "$redis" -d 2 --explain --filter 'comm == "redis-server"'
	synthctl show result | sed -n '/^Why the worst/,$p'
	# A flush writes the data, the journal and its commit, which take 10 ms each.
	holds '[.explanation[] | select(.depth == 0 and .state == "disk" and
		(.user_stack | index("flushAppendOnlyFile"))).time] | add > 25e6'
}

redis_in_a_script() {
	local script='local sum = 0; for i = 1, 3000000 do sum = sum + i % 7 end; return sum'

	start_redis
	redis-cli -s redis.sock eval "$script" 0
	measure latency syscall --explain -- redis-cli -s redis.sock eval "$script" 0
	synthctl show result | sed -n '/^Why the worst/,$p' | tee text
	holds '.total.max as $all | [.explanation[] | select(.depth == 1 and .comm == "redis-server" and
		.state == "running" and (.user_stack // [] | index("luaCallFunction"))).time] | add > 0.5 * $all'
	grep -E 'lua[A-Z_]' text
	background redis-cli -s redis.sock -r -1 eval "$script" 0 >/dev/null
	measure why -p "$redis" -d 3
	says '^redis-server: .* runs on a CPU'
}

throttled_nginx() {
	mkdir -p /sys/fs/cgroup/web www
	head -c 100000 /usr/bin/bash >www/index.html
	cat >nginx.conf <<-END
		daemon off;
		user root;
		worker_processes 2;
		pid $PWD/nginx.pid;
		events {}
		http {
			access_log off;
			$(printf '%s_temp_path /tmp;\n' client_body proxy fastcgi uwsgi scgi)
			server { listen 127.0.0.1:8080; root $PWD/www; gzip on; }
		}
	END
	ip link set lo up
	background "${in_cgroup[@]}" web nginx -e stderr -c "$PWD/nginx.conf"
	await ab -q -n 1 http://127.0.0.1:8080/ >/dev/null 2>&1
	echo '10000 100000' >/sys/fs/cgroup/web/cpu.max
	background ab -q -k -c 8 -t 1000 -H 'Accept-Encoding: gzip' http://127.0.0.1:8080/ >/dev/null
	measure why -p "$(pgrep -d, nginx)" -d 5
	says '^nginx: .* is throttled by a CPU quota, nearly all that of /web'
}

# pipeline COMMAND_LINE VERDICT
pipeline() {
	measure why -- sh -c "$1"
	says "$2"
}

make_short_of_memory() {
	mkdir project /sys/fs/cgroup/build
	cp "$TOP"/tools/testing/selftests/synthctl/{plant,server,waiters,workload}.c project
	echo 20M >/sys/fs/cgroup/build/memory.high
	background "${in_cgroup[@]}" build make -s -C project -j 4 CFLAGS='-O2 -D_GNU_SOURCE' \
		plant.o server.o waiters.o workload.o
	await pgrep cc1
	await grep -E '^high [1-9]' /sys/fs/cgroup/build/memory.events
	measure why -G /build -d 10
	echo 1 >/sys/fs/cgroup/build/cgroup.kill
	says '^cc1: .* is short of memory, nearly all under the limit of /build'
}

cat /usr/bin/{xz,cat,tr,wc,sed,base64} /usr/lib/*/liblzma.so.5 >/dev/null
head -c 3000000 /dev/urandom >data
check 'redis behind a hog' redis_behind_a_hog
check 'redis with appendfsync always on a slow disk' redis_on_a_slow_disk
check 'redis in a slow Lua script' redis_in_a_script
check 'nginx in a throttled cgroup' throttled_nginx
check 'a pipeline with a stage that computes' pipeline 'cat data | tr a b | xz -T1 | base64 | wc -c' \
	'^xz: .* runs on a CPU'
check 'a pipeline with a stage that sleeps' pipeline \
	'cat data | tr a b | perl -e "select undef, undef, undef, 0.1 while read STDIN, \$_, 65536" | wc -c' \
	'^perl: .* sleeps'
check 'a parallel make short of memory' make_short_of_memory
finish
