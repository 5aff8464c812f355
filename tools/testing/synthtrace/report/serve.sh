#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The limit of series, and "serve" on a loopback port of its own choice, with the rig's storm.
# shellcheck disable=SC2317,SC2016
# shellcheck source=tools/testing/synthtrace/report/lib.sh
. ./lib.sh

prometheus=$("$here/prometheus-path") || exit

# serve ARGUMENT...: it runs as $server until the end of the check.
serve() {
	: >log
	"$O/rig" serve --listen 0 "$@" 2>log &
	server=$!
	trap 'kill $server 2>/dev/null || true' EXIT
	eventually grep -o 'http://127.0.0.1:.*' log >url || fail "$(<log)"
}

get() { curl -sS --noproxy '*' "$@"; }
has() { get -f -o page "$(<url)" && grep -E "^synthctl_$1\$" page >/dev/null; }
total() { awk -v name="synthctl_$1{" 'index($0, name) == 1 { sum += $NF; rows++ } END { print rows, sum }' "$2"; }

stop() {
	kill "$server"
	wait "$server" || fail "$(<log)"
}

# never_back PAGE...: each series of a page is in the next one, and has not fallen.
never_back() {
	awk 'FNR == 1 { page++ } /^#|^synthctl_up/ { next }
		{ value = $NF; $NF = ""; if (value < last[$0]) exit 1; last[$0] = value; seen[$0] = page }
		END { for (series in seen) if (seen[series] != page) exit 1 }' "$@"
}

one_result() {
	seq 60000 | sed 's/.*/{ pid: & } hitcount: 2/; $s/2$/9/' | hist_file pid hitcount >pids
	show --format prometheus pids >page
	same 'rows and events' '501 120007' "$(total events_total page)"
	grep 'pid="60000"} 9$' page
	show --format prometheus --series 3 pids >page
	same 'with --series' '4 120007' "$(total events_total page)"
}

# 20 intervals have 2,000 brief tasks, 20 samples of pid 1 and 16 of pid 2.
intervals() {
	rig latency 20 --format prometheus --series 10 | awk '/^# HELP synthctl_latency_seconds / { n++ }
		{ print >sprintf("interval.%02d", n) }'
	never_back interval.*
	same 'rows and pairs' '7 2036' "$(total latency_seconds_count interval.20)"
	same 'the last bucket of the rest' 1 "$(grep -c 'pid="(other)",le="+Inf"} 1998$' interval.20)"
	grep '_count.*pid="1"} 20$' interval.20
	grep '_count.*pid="2"} 14$' interval.20
}

several() {
	serve --series 4 'latency -I 20' 'b\"\\: latency -I 20 --series 200'
	eventually has 'latency_seconds_count.measurement="latency -I 20".*pid="2"} [0-9]+'
	eventually has 'latency_seconds_count.measurement="b.*pid="2"} [0-9]+'
	"$prometheus/promtool" check metrics <page
	same 'the rows of the first' 4 "$(grep -c '_count{measurement="latency -I 20"' page)"
	same 'other requests' '404 405 200' "$(get -o /dev/null -w '%{http_code} ' "$(<url)x" \
		--next -o /dev/null -w '%{http_code} ' -d x "$(<url)" --next -o /dev/null -w '%{http_code}' -I "$(<url)")"
	refused_with 1 'Address already in use' --listen "$(cut -d/ -f3 url)" latency
	stop
}

# Each process of the worker has three intervals, each of 0.1 s and 101 pairs.
restarts() {
	serve 'latency 3 -I 10'
	eventually has 'up.* 0'
	eventually has 'measured_seconds_total.* [0-9]+\.[1-9]0*'
	cp page first
	eventually has 'measured_seconds_total.* (0\.[7-9]|[1-9]).*'
	never_back first page
	same 'pairs' "$(total measured_seconds_total page | awk '{ print $2 * 1010 }')" \
		"$(total latency_seconds_count page | cut -d' ' -f2)"
	grep 'latency 3 -I 10: ended with status 0, and starts again' log
}

is_gone() { [[ ! -e /proc/$1 || $(<"/proc/$1/stat") == *') Z '* ]]; }

killed() {
	local worker

	serve 'latency -I 20'
	eventually has 'up.* 1'
	worker=$(<"/proc/$server/task/$server/children")
	kill -KILL "$server"
	eventually is_gone "${worker% }"
}

# refused_with STATUS TEXT ARGUMENT...
refused_with() {
	local status=0

	timeout 60 "$O/rig" serve "${@:3}" 2>message || status=$?
	[[ $status == "$1" && $(<message) == *"$2"* ]] || fail "${*:3}: status $status" "$(<message)"
}

mistakes() {
	refused_with 2 'serve needs a measurement'
	refused_with 2 "'runq' is not why, latency" latency runq
	refused_with 2 'rig: mine: there is no option --bye; did you mean --by' 'mine: latency --bye comm'
	refused_with 2 '-d does not go with serve' 'latency -d 5'
	refused_with 2 'a COMMAND does not go with serve' 'latency -- ls'
	refused_with 2 '--explain does not go with serve' 'latency --explain'
	refused_with 2 "two measurements are called 'a'" 'a: latency' 'a: latency 2'
	refused_with 2 "'70000' is not a port" --listen :70000 latency
	refused_with 2 'is not of the form HOST:PORT' --listen ::1 latency
	refused_with 2 'missing: No such file' --config missing
	refused_with 2 'NUL byte' --config /dev/zero
	printf 'latency\n\nlatency --filter "a > 1\n' >open.conf
	refused_with 2 'open.conf: line 3: a " is not closed' --config open.conf
	seq 65 | sed 's/^/latency /' >long.conf
	refused_with 2 'line 65: there are more than 64' --config long.conf
	refused_with 1 'latency 0: there is nothing to measure' --listen 0 'latency -I 20' 'latency 0'
}

typed_file() {
	printf '\xef\xbb\xbf# Two\r\n\r\n  one:\tlatency \\ \r\n -I 20 # first\r\nsynthctl latency --filter '\''a < 1 && b == "#"'\' >list
	serve --config list
	eventually has 'up.measurement="one"} 1'
	eventually has 'up.measurement="latency --filter a < 1 && b == \\"#\\""} 1'
	stop
}

check 'of 60,000 rows, the first get series, and the total stays right' one_result
check 'no counter goes back, and a task that lasts gets a series in a storm' intervals
check 'serve has several measurements on one valid page' several
check 'a worker that ends starts again, and keeps its counts' restarts
check 'a worker ends if serve is killed' killed
check 'mistakes are refused by name' mistakes
check 'a file may have comments, CRLF, quotes and continued lines' typed_file
finish
