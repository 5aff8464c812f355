#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What a result says beside its keyed rows: the row (other), open waits, further values and losses.
# The sample has both the row (other) and a task of that name.
# shellcheck source=tools/testing/synthtrace/report/lib.sh
. ./lib.sh

io=$samples/io.hist saved=$samples/excess.json kernel=$samples/sketches.json

remarks() { show "${@:2}" | grep "^$1: "; }
edited() { jq -c "$1" "$saved"; }

expect 'JSON is written back as it was read' "$(jq -S . "$saved")" "$(show --json "$saved" | as_released)"
expect 'the table tells the row from the task, and leaves out the sum of the queue' \
	'comm pid count min p50 p90 p99 p99.9 max avg total share queue.avg queue.max
(other) 2 700 ms 700 ms 700 ms 700 ms 700 ms 700 ms 700 ms 1.40 s 99.59% 250 us 300 us
\x28other) 77 3 1.00 ms 1.00 ms 2.70 ms 2.70 ms 2.70 ms 2.70 ms 1.57 ms 4.70 ms 0.33% 20.0 us 40.0 us
dd 412 10 100 us 100 us 100 us 100 us 100 us 100 us 100 us 1.00 ms 0.07% 4.00 us 9.00 us
total 15 100 us 100 us 688 ms 700 ms 700 ms 700 ms 93.7 ms 1.41 s 100.00% 40.0 us 300 us' \
	"$(show "$saved" | sed -n 4,8p | squeeze)"
expect 'the worst case, and then the open waits' 'Worst: 700 ms for (other) (comm victim, pid 90)
Open: 2.50 s so far for comm sync, stack io_schedule+0x12/0x40 < ksys_sync+0x8/0x90
Open: 30.0 ms so far for comm dd, sector 4096
Open: 7 more waits have not ended
Other: the row (other) has 2 pairs for which the table had no room
Lost: none' "$(show "$saved" | sed -n '/^Worst/,$p')"
expect 'only the five longest waits get a line' '9 8 7 6 5 11' \
	"$(edited '.open = [3, 9, 1, 5, 7, 2, 8, 4, 6 | {key: {}, age: .}]' | remarks Open - | cut -d' ' -f2 | xargs)"
expect 'a hang with no pairs still shows its wait' 'Open: 2.50 s' \
	"$(edited '.rows = []' | remarks Open - | sed -n '1s/ so far.*//p')"
expect 'CSV' 'comm,pid,count,queue.avg,queue.max,queue
(other),(other),2,250000,300000,500000
\x28other),77,3,20000,40000,60000
dd,412,10,4000,9000,40000' "$(show --format csv "$saved" 2>errors | cut -d, -f1-3,11-13)"
expect 'which leaves the longest wait to standard error' 'rig: open: 2.50 s' "$(sed 's/ so far.*//' errors)"
expect 'folded stacks' $'(other) 1400000000\n\\x28other);77 4700000\ndd;412 1000000' \
	"$(show --format folded "$saved" 2>/dev/null)"
expect 'Prometheus' 'synthctl_latency_seconds_count{recipe="block",comm="(other)",pid="(other)"} 2
synthctl_latency_seconds_count{recipe="block",comm="\\x28other)",pid="77"} 3
synthctl_field_total{recipe="block",comm="(other)",pid="(other)",field="queue"} 500000
synthctl_field_total{recipe="block",comm="\\x28other)",pid="77",field="queue"} 60000
synthctl_open_max_seconds{recipe="block"} 2.500000000' \
	"$(show --format prometheus "$saved" | grep -E '^synthctl_(.*_count|field_total).*other|^synthctl_open')"
expect 'HTML' $'<b>Open:</b> 2.50 s\n>(other)<\n>\\x28other)<' \
	"$(show --format html "$saved" | grep -oE '<b>Open:</b> 2.50 s|>[^ >]*other\)<')"

keys_and_counts() { show --json "$@" | jq -c '[.rows[] | [.other // .key[], .count]]'; }

expect '--by keeps the row apart' '[[true,2],["(other)",3],["dd",10]]' "$(keys_and_counts --by comm "$saved")"
expect '--hierarchy gives it a group' '[[true,2],[null,3],[null,10]]' \
	"$(show --json --hierarchy "$saved" | jq -c '[.groups[] | [.other, .count]]')"
expect 'a filter on its figures finds it' '[[true,2]]' "$(keys_and_counts --filter 'max > 1ms && queue.max > 50us' "$saved")"
expect 'a filter on a key does not' '[["(other)",77,3]]' "$(keys_and_counts --filter 'comm ~ "*other*"' "$saved")"
expect 'and says so' 'Other: the row (other) has 2 pairs for which the table had no room, and the filter has left it out' \
	"$(remarks Other --filter 'pid == 412' "$saved")"

edited '.interval = 1' >intervals.json
edited '.interval = 2 | .open = .open[1:] | del(.open_more)' >>intervals.json
expect 'intervals add it up, and keep the waits of the last' \
	$'synthctl_latency_seconds_count{recipe="block",comm="(other)",pid="(other)"} 4\nsynthctl_open_max_seconds{recipe="block"} 0.030000000' \
	"$(show --format prometheus intervals.json | grep -E '_count.*"\(other|^synthctl_open')"
expect 'diff compares it with itself' '[[null,10,0],[null,3,0],[true,2,0]]' \
	"$(rig diff --json "$saved" intervals.json |
		jq -c '[.rows[] | [.other, .values["count.change", "queue.max.change"]]]')"

# booted ADDRESS COUNT
booted() {
	echo "# trigger info: hist:keys=site.sym:vals=hitcount:sort=hitcount:size=2048 [active]"
	echo "{ site: [$1] alloc_pipe_info } hitcount: $2"
	printf '%s\n' Totals: "Hits: $2" 'Entries: 1' 'Dropped: 0'
}
booted ffffffff81234560 5 >first.hist
booted ffffffffa7234560 8 >second.hist
expect 'diff matches a symbol across a reboot' '[["alloc_pipe_info",3]]' \
	"$(rig diff --json first.hist second.hist |
		jq -c '[.rows[] | [.key."site.sym", .values."count.change"]]')"

diff_notes() { rig diff --json "${@:2}" | jq -r '.notes[]' | grep "$1"; }

expect 'diff names the longest wait of each side' $'Open before: 2.50 s\nOpen after: 30.0 ms' \
	"$(diff_notes ^Open "$saved" intervals.json | sed 's/ so far.*//')"
edited '.recipe = "offcpu"' >new.json
edited '.recipe = "offcpu" | del(.revision)' >old.json
expect 'diff knows an older offcpu' "The runs measured different things: 'after' has only the sleeps" \
	"$(diff_notes different new.json old.json | sed 's/ that began.*//')"
expect 'and another recipe' 'The runs measured different things: block and offcpu.' \
	"$(diff_notes different "$saved" new.json)"
check 'but says nothing of runs that are alike' prints_no different rig diff new.json new.json
sed 's/"comm"/"blocker"/g' "$here/released/wakeup.json" >old.json
jq '.engine = "module"' old.json >new.json
expect 'diff knows an older blocker' "The runs measured different things: 'before' has an earlier meaning of blocker." \
	"$(diff_notes different old.json new.json)"
check 'which does not matter to other keys' prints_no different rig diff --by pid old.json new.json

expect "the kernel's other counts in the total" '[10,10115,5,[[5,5,1],[10,10,3],[20,20,4],[992,1023,1],[8704,9215,1]]]' \
	"$(show --json "$kernel" | show --json - |
		jq -c '.histograms[0].total | [.count, .values["lat", "lat.min", "lat.dist"]]')"
expect 'a .dist gives added rows their percentiles' $'comm,count,lat,lat.min,lat.p50\ncp,8,1110,10,20\n(other),2,9005,5,5' \
	"$(show --format csv --by comm "$kernel")"
expect 'the text of hist has the row too, and calls' '[[{"max(a,b)":1},null,3],[{"max(a,b)":null},true,2]]' \
	"$(printf '{ %s } hitcount: %d\n' 'max(a,b): 1' 3 '(other)' 2 | hist_file 'max(a,b)' hitcount,a.dist |
		sed 's/Entries: 2/Entries: 1/' | show --json - | jq -c '[.histograms[0].rows[] | [.key, .other, .count]]')"

expect 'hist text counts only one cause of loss' \
	'Lost: 0 dropped; not counted: unmatched, overwritten, evicted, too_deep, missed' \
	"$(sed 's/Dropped: 3/Dropped: 0/' "$io" | remarks Lost -)"
expect 'an older result does not claim to have lost nothing' \
	'Lost: 0 dropped, 0 overwritten; not counted: unmatched, evicted, too_deep, negative, missed' \
	"$(jq '.lost.overwritten = 0' "$samples/format-1.json" | remarks Lost -)"
expect 'nor does one with a cause from a later release' $'Lost: 0 dropped, 0 missed\nNote: Also lost: 4 stolen' \
	"$(edited '.lost.stolen = 4' | remarks '\(Lost\|Note\)' - | sed 's/;.*//')"
expect 'missed events' 'Lost: 30 missed' "$(edited '.lost.missed = 30' | remarks Lost -)"
mkdir event
cp "$kernel" event/hist_json
echo $'\tfield:u64 lat;' >event/format
expect "an event's hist_json counts every loss" 'Lost: none' "$(remarks Lost event)"
echo $'\tfield:unsigned long __probe_ip;' >>event/format
expect 'unless it is a probe' 'not counted: missed' "$(remarks Lost event | sed 's/.*; //')"

old='{"format": 1, "columns": {"keys": [{"name": "k"}], "values": [{"name": "n.max"}, {"name": "n.max#2"}]},
 "rows": [{"key": {"k": 1}, "count": 1, "values": {"n.max": 3, "n.max#2": 5}},
	{"key": {"k": 2}, "count": 1, "values": {"n.max": 4, "n.max#2": 2}}]}'
for name in 'n#2.max' 'n.max#2'; do
	expect "a saved n.max#2 is sorted by $name" $'k,count,n.max,n#2.max\n1,1,3,5\n2,1,4,2' \
		"$(show --format csv --sort "$name" - <<<"$old")"
done
finish
