#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A run that ends badly, on a full disk or by a signal, still gives what it has measured.
# shellcheck disable=SC2317
# shellcheck source=tools/testing/synthtrace/report/lib.sh
. ./lib.sh

# cramped KIB ARGUMENT...: the rig, with no room past KIB in a file. Pipes have no such limit.
cramped() (
	trap '' XFSZ
	ulimit -f "$1"
	! "$O/rig" "${@:2}"
)

rig measure 9 --json >all.json
room=$(($(head -n 2 all.json | wc -c) / 1024 + 1))

expect 'the interval that does not fit goes to standard output' "$(sed -n 3p all.json)" \
	"$(cramped "$room" measure 9 --json -o out.json 2>errors)"
expect 'the file has only whole lines' "$(head -n 2 all.json)." "$(<out.json)$(tail -c 1 out.json | tr '\n' .)"
expect 'the message says where it went' 'rig: out.json: File too large; wrote to standard output instead' "$(<errors)"

head -n 1 all.json >out.json
expect 'from standard output it goes to standard error' \
	"$(sed -n 2p all.json)"$'\nrig: standard output: File too large; wrote to standard error instead' \
	"$(cramped "$room" measure 9 --json 2>&1 >>out.json)"
expect 'and what the file had before stays' '1 1' "$(jq .interval out.json | xargs)"

mkdir folder
echo old >folder/out.json
expect 'a single result goes to standard output' "$(rig measure 0 --json)" \
	"$(cramped 1 measure 0 --json -o folder/out.json 2>errors)"
expect 'and the old file stays, alone' 'out.json old File too large' \
	"$(ls -A folder) $(<folder/out.json) $(grep -o 'File too large' errors)"
expect 'CSV gets its header again' 'interval,start_ns' \
	"$(cramped 1 measure 9 --format csv -o out.csv 2>/dev/null | sed -n '1s/,comm.*//p')"
expect 'a page that waits for the end of the run is not lost either' '</html>' \
	"$(cramped 1 measure 2 --format html 2>&1 >/dev/full | grep -x '</html>')"

# The sanitizer would keep these signals for itself.
export ASAN_OPTIONS=handle_segv=0:handle_sigbus=0:handle_sigfpe=0

every_signal_is_caught() {
	local name

	for name in $(trap -l | grep -o 'SIG[^[:space:]]*'); do
		case ${name#SIG} in
		KILL | STOP | TSTP | TTIN | TTOU | CHLD | CONT | URG | WINCH) continue ;;
		esac
		same "$name" "signal $(kill -l "$name")" \
			"$(env --default-signal "$O/rig" wait sh -c "kill -$(kill -l "$name") \$PPID" | head -n 1)"
	done
}

check 'every signal that would end the process ends the run' every_signal_is_caught
# shellcheck disable=SC2016
{
	expect 'COMMAND gets SIGTERM for a signal that it might take otherwise' "signal $(kill -l USR1)"$'\nstatus 143' \
		"$(rig wait sh -c 'trap "" USR1; kill -USR1 $PPID; exec sleep 60')"
	expect 'a signal that was ignored stays so' $'signal 0\nstatus 0' \
		"$(env --ignore-signal=USR2 "$O/rig" wait sh -c 'kill -USR2 $PPID')"
	expect 'a harmless one changes nothing' $'signal 0\nstatus 0' "$(rig wait sh -c 'kill -WINCH $PPID')"
}
finish
