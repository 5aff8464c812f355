#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Sorting, nesting, filtering and comparing, and the table that shows them.
# shellcheck source=tools/testing/synthtrace/report/lib.sh
. ./lib.sh

io=$samples/io.hist saved=$samples/format-1.json

counts() { show --json "$@" | jq -c '[(.histograms[0] // .).rows[].count]'; }
body() { awk -v RS= 'NR == 2' | sed -E 's/ *#+$//' | squeeze; }

expect 'the largest count is first' '[2000,1500,1400,60,40]' "$(counts "$io")"
jq '.rows[1].total = 40e6' "$saved" >often.json
expect 'a latency has the most time first, and not the longest sample' '[100,3]' "$(counts often.json)"
expect 'p99.9 goes by two names' '[3,100] [3]' \
	"$(counts --sort p99.9 often.json) $(counts --filter 'p999 > 1ms' often.json)"
jq '.columns.values += [{ name: "idle", show: ["ns"] }] | .rows[0].idle = 0 | .rows[1].idle = 40e6' \
	often.json >idle.json
expect 'idle time comes last, and has no share' $'logger 100.00%\ncyclictest idle' \
	"$(show idle.json | awk '/^ *[0-9]+ +[lc]/ { print $2, $NF }')"
expect 'unless --sort asks for all time' '[100,3]' "$(counts --sort total idle.json)"
expect 'and --percent-limit does not hide much of it' '[3,100]' "$(counts --percent-limit 10 idle.json)"
expect '--sort by a value' '[40,2000,1400,1500,60]' "$(counts --sort bytes "$io")"
expect '--sort by two columns' '[1400,60,1500,2000,40]' \
	"$(counts --sort 'comm, hitcount.ascending' "$io")"
sed 's/sort=hitcount/sort=dev/' "$io" >sorted
expect "a trigger's own order stays" '[40,60,1400,1500,2000]' "$(counts sorted)"
expect 'but not under --by' '[3560,1400,40]' "$(counts --by comm sorted)"
refused '--sort lists the columns' 2 "no column 'x'; there are: comm, dev, size, count, bytes" \
	show --sort x "$io"

expect '--hierarchy sorts each level by its subtotals' 'comm / dev / size count share bytes
dd 3560 71.20% 8990720
8 3500 70.00% 8960000
2049 .. 4096 2000 40.00% 8192000
257 .. 512 1500 30.00% 768000
9 60 1.20% 30720
257 .. 512 60 1.20% 30720
Web Content 1400 28.00% 5600000
8 1400 28.00% 5600000
2049 .. 4096 1400 28.00% 5600000
tar 40 0.80% 40000000
8 40 0.80% 40000000
524289 .. 1048576 40 0.80% 40000000
total 5000 100.00% 54590720' "$(show --hierarchy "$io" | body)"
expect '--filter comes before subtotals, shares and order' 'comm / dev count share bytes
Web Content 1400 93.33% 5600000
8 1400 93.33% 5600000
dd 60 4.00% 30720
9 60 4.00% 30720
tar 40 2.67% 40000000
8 40 2.67% 40000000
total 1500 100.00% 45630720' "$(show --hierarchy --by comm,dev --filter 'count < 1500' "$io" | body)"
expect 'shares follow the sum that is sorted by' 'comm count bytes share
tar 40 40000000 73.27%
dd 3560 8990720 16.47%
total 5000 54590720 100.00%' "$(show --by comm --sort bytes --percent-limit 10.5 "$io" | body)"
expect 'a total past 64 bits gives no shares, and hides nothing' 'k count v
1 1 18446744073709551615
2 1 5
total 2 -' "$(printf '{ k: %d } hitcount: 1  v: %s\n' 1 18446744073709551615 2 5 |
	hist_file k hitcount,v | show --sort v --percent-limit 1 - | body)"
expect '--percent-limit says what it hides' 'Hidden: 2 rows under 2%' \
	"$(show --hierarchy --percent-limit 2 "$io" | grep ^Hidden)"
expect 'a subtotal has the percentiles of its own events' '[500,true]' \
	"$(rig measure 0 --hierarchy --json | jq -c '(.rows[] | select(.key.pid == 103)) as $fast |
		.groups[] | select(.key.comm == "nginx") | [.count, .p50 > $fast.p50 and .p50 <= $fast.max]')"
expect 'percentiles without buckets are not made up' null \
	"$(show --json --by common_pid <(sed 's/lat.max/lat.p99/g' "$samples/kernel.json") |
		jq '.histograms[0].rows[0].values["lat.p99"]')"
expect 'a mean moves for many small rows, up or down' '[75,125]' "$({
	echo '{ k: 0 } hitcount: 1000  up.avg: 50  down.avg: 150'
	printf '{ k: %d } hitcount: 1  up.avg: 100  down.avg: 100\n' {1..1000}
} | hist_file k hitcount,up.avg,down.avg | show --json - | jq -c '[.histograms[0].total.values[]]')"

while read -r wanted filter; do
	expect "--filter $filter" "$wanted" "$(counts --filter "$filter" "$io")"
done <<'END'
[2000,1500,60] comm==dd
[1400] comm == "Web Content"
[1400,40] comm ~ '*[tr]'
[1500,60,40] comm == tar || comm != tar && size < 1000
[2000,40] !(dev & 1 || bytes <= 0x557300)
[2000,1400] size == 3000
[] count > 18446744073709551615
END
expect '--filter takes units' '[3]' "$(counts --filter 'p50 > 0.05ms' "$saved")"
expect '--filter finds a frame' '[2]' \
	"$(counts --filter 'common_stacktrace == ext4_sync' "$samples/stacks.hist" 2>/dev/null)"
expect '--filter works out the totals anew' '[3560,3]' \
	"$(show --json --filter 'comm == dd' "$io" | jq -c '.histograms[0] | [.hits, .entries]')"
expect 'a result that was saved with --filter says so' 'Note: This was saved with --filter comm == dd' \
	"$(show --json --filter 'comm == dd' "$io" | show - | grep ^Note)"
refused 'a filter with =' 2 "expected ==, !=" show --filter 'dev = 8' "$io"
refused 'a filter with the wrong unit' 2 "'2ms' is not a number that suits bytes" \
	show --filter 'bytes > 2ms' "$io"
refused 'a filter that is cut off' 2 "expected ')' at the end" show --filter '(dev == 8' "$io"
refused 'a filter nested too deep' 2 'more than 256 terms' \
	show --filter "$(printf '(%.0s' {1..50000})" "$io"

expect '-w cuts text, and no number' 'Web ~  8    2049 .. 4096   1400' \
	"$(show -w 5,1,0,0 "$io" | grep -o '^Web.* 1400' | sed 's/  *2049/    2049/')"
refused '-w takes numbers' 2 "-w: '5,x'" show -w 5,x "$io"
expect 'times have units, and the worst case its cause' \
	'77 logger 3 2.10 us 62.5 us 30.0 ms 30.0 ms 30.0 ms 30.0 ms 10.0 ms 30.1 ms 98.39%
Worst: 30.0 ms for pid 77, comm logger (prev_comm hog, prev_pid 90)
Lost: 2 overwritten' "$(show "$saved" | grep -E 'logger|^Lost' | squeeze)"
expect 'the last error is shown' $'Last error: Couldn\'t find field\nLast command: keys=pidd' \
	"$(show "$samples/stacks.hist" | tail -n 2)"

localedef -i de_DE -f UTF-8 ./de
# shellcheck disable=SC2317
german() { env LOCPATH="$scratch" LC_ALL=de "$O/rig" "$@"; }
expect "the table has the locale's separators" 'total 5.000 100,00% 54.590.720' \
	"$(german show "$io" | grep ^total | squeeze)"
for format in json csv folded prometheus html; do
	expect "$format has none" "$(rig measure 2 --hierarchy --format $format 2>&1)" \
		"$(german measure 2 --hierarchy --format $format 2>&1)"
done

sed -e '/tar /d; s/Entries: 5/Entries: 4/; s/ 1400 / 1000 /; s/ 60 / 160 /' "$io" >after
expect 'diff: the largest change is first, up or down' 'count count count bytes bytes bytes
comm before after change before after change
Web Content 1400 1000 -400 5600000 5600000 0
dd 3560 3660 +100 8990720 8990720 0
tar 40 0 -40 40000000 0 -40000000' "$(rig diff --by comm "$io" after | body)"
jq '.rows[1] |= (.buckets[1] = [65536, 69631, 1])' "$saved" >slower.json
expect 'diff: percentiles' '["cyclictest",17919,67583,49664]' \
	"$(rig diff --json "$saved" slower.json |
		jq -c '.rows[0] | [.key.comm, .values["p99.before", "p99.after", "p99.change"]]')"
rig measure 0 --json >one.json
rig measure 3 --json >three.json
expect 'diff: intervals are added up' 800 \
	"$(rig diff --json one.json three.json | jq '.rows[] | select(.key.pid == 104).values["count.change"]')"
expect 'diff: its JSON can be shown' "$(rig diff "$io" after)" "$(rig diff --json "$io" after | show -)"
expect 'diff: says what each side lost' $'Note: Lost before: 3 dropped\nNote: Lost after: 3 dropped' \
	"$(rig diff "$io" after | grep Lost)"
expect 'diff: ranges of two kinds keep their ends' '[[65,128],[100,109]]' \
	"$(rig diff --json <(hist_file n.log2 hitcount <<<'{ n: ~ 2^7 } hitcount: 2') \
		<(hist_file n.buckets=10 hitcount <<<'{ n: ~ 100-109 } hitcount: 1') |
		jq -c '[.rows[].key | [.n, .["n.high"]]]')"
refused 'diff: other keys' 1 "the keys differ: 'comm,dev,size' and 'common_pid,lat'" \
	rig diff "$io" "$samples/kernel.json"
refused 'diff: a latency and a count' 1 'one is a latency' rig diff "$io" "$saved"
finish
