#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each command in the table of bcc.rst, as it stands there, gives a result and leaves nothing.
# shellcheck disable=SC2016,SC2317
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

remember_tracefs
mapfile -t commands < <(grep '^     - ' "$TOP/Documentation/bcc.rst" |
	grep -oP '``\K(latency|why|pair|count|top)\b[^`]*')

on_terminal() {
	tmux -f /dev/null -S /tmp/tmux new-session -d "synthctl $1"
	await sh -c 'tmux -S /tmp/tmux capture-pane -p | grep -E " pairs? in"'
	tmux -S /tmp/tmux send-keys q
	await sh -c '! tmux -S /tmp/tmux has-session'
}

# The server waits for its configuration, and so needs no database.
start_postgres() {
	[[ -d /usr/lib/postgresql ]] || skip_check 'the package postgresql is not installed'
	mkfifo -m 644 /tmp/postgresql.conf
	background setpriv --reuid=nobody /usr/lib/postgresql/*/bin/postgres -D /tmp
	pid=$!
	await grep -q wait_for_partner /proc/"$pid"/wchan
}

runs() {
	local pid

	[[ $1 != *postgres* ]] || start_postgres
	[[ $1 != *python3* || -x /usr/bin/python3 ]] || skip_check 'the package python3 is not installed'
	eval "measure ${1/PID/${pid-}} -d 0.3"
	holds '.format == 1 and .duration_ns >= 0.3e9'
}

check 'the page has commands' test ${#commands[@]} -ge 25
for command in "${commands[@]}"; do
	if [[ $command == top* ]]; then
		check "$command" on_terminal "$command"
	else
		check "$command" runs "$command"
	fi
done
check 'nothing is left' tracefs_is_as_before
finish
