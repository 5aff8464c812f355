#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The table and the live view on a terminal, which is a tmux server of this test's own.
# shellcheck disable=SC2317
# shellcheck source=tools/testing/synthtrace/report/lib.sh
. ./lib.sh

term() { tmux -u -f /dev/null -S "$scratch/tmux" "$@"; }
stop_helpers() { term kill-server; }
screen() { term capture-pane -p "$@"; }
keys() { term send-keys "$@"; }
has() { screen | grep -E -- "$1" >/dev/null; }
lacks() { ! has "$1"; }

# start COLUMNS COMMAND: the screen stays when COMMAND has ended.
start() {
	term new-window "read -r _; $2; echo status \$?; read -r _"
	term resize-window -x "$1" -y 30
	keys Enter
}

# The first cell of each row, with the sign of a group.
rows_are() {
	[[ $(screen | sed -n '5,/total/p' | sed -E 's/^ +//; s/^([-+]) /\1/; s/ .*//' | xargs) == "$1 total" ]]
}

# see NAME COMMAND...: waits for COMMAND to succeed.
see() {
	local seen=yes

	eventually "${@:2}" || seen=$(screen)
	expect "$1" yes "$seen"
}

pairs() { screen | sed -n '2s/^[^0-9]*\([0-9]*\) pairs.*/\1/p'; }
more_than() { (($(pairs) > $1)); }

# table [OPTION...]: what a command that has ended printed.
table() { screen -S -20 "$@" | sed '/^status /,$d; s/ *$//; /^$/d' | squeeze; }

term new-session -d cat
start 72 "$O/rig measure 0 --sort avg"
eventually has 'status 0'
expect 'a narrow table gives up columns, but not the one it is sorted by' \
	'comm pid count min p50 p99 max avg' "$(table | grep ^comm)"
expect 'and no line is wrapped' "$(table)" "$(table -J)"
check 'a terminal gets colour' grep $'\e' <(table -e)
start 72 "NO_COLOR=1 $O/rig measure 0"
eventually has 'status 0'
check 'but not with NO_COLOR' prints_no '\e' table -e

start 110 "stty -g >before; $O/rig top 0 --json -o total.json && test -s total.json && stty -g >after"
see 'top: the row with the most time is first' rows_are 'kworker/0:1 nginx nginx cyclictest'
see 'top: it goes on counting' more_than "$(pairs)"
see 'top: losses are shown' has '^Lost: [0-9]+ dropped'
see 'top: and so are notes' has '^Note: these latencies are made up$'
keys r
see 'top: r reverses the order' rows_are 'cyclictest nginx nginx kworker/0:1'
keys '<' '<' '>'
see 'top: < and > sort by the next column' has 'by avg, falling'
keys / 'pid >' Enter
see 'top: a wrong filter says why' has 'expected a number or a string at the end'
keys ' 102' Enter
see 'top: / filters' rows_are 'nginx cyclictest'
keys / C-u Enter H
see 'top: H nests' rows_are '-kworker/0:1 101 -nginx 102 103 -cyclictest 104'
keys Down Down Down Left
see 'top: Left folds' rows_are '-kworker/0:1 101 +nginx -cyclictest 104'
eventually more_than "$(pairs)"
see 'top: a fold outlasts an update' rows_are '-kworker/0:1 101 +nginx -cyclictest 104'
keys C Right
see 'top: C folds all, and Right unfolds one' rows_are '+kworker/0:1 -nginx 102 103 +cyclictest'
keys Down Enter
see 'top: Enter names the row' has '^comm nginx, pid 102'
see 'top: and shows its distribution' has '1.05 ms \.\. 2.10 ms +[0-9]+ +[0-9.]+%  #'
keys Escape
eventually lacks '^comm nginx'
keys p
eventually has PAUSED
paused=$(pairs)
sleep 0.5
expect 'top: p pauses' "$paused" "$(pairs)"
term resize-window -x 60 -y 12
see 'top: it fits a smaller window' has '^  comm / pid +count +share +p99 +max +avg$'
term resize-window -x 5 -y 2
term resize-window -x 110 -y 30
see 'top: and survives a tiny one' has 'p90 +p99 +p99.9 +max +avg +total$'
keys p
see 'top: events in a pause are counted' more_than "$paused"
keys '?'
see 'top: ? lists the keys' has 'reverse the order'
keys x q
see 'top: q quits' has 'status 0'
check 'top: the terminal is restored' cmp before after
expect 'top: -o has the total' true "$(jq ".pairs > $paused and .pairs == 1000 * .lost.dropped" total.json)"
refused 'top: without a terminal' 1 'top needs a terminal' rig top 0
finish
