#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The formats for programs, awkward names in each, and how a file is replaced.
# shellcheck source=tools/testing/synthtrace/report/lib.sh
. ./lib.sh

prometheus=$("$here/prometheus-path") || exit
io=$samples/io.hist saved=$samples/format-1.json
awkward_names >names

expect 'JSON: the example of format 1 opens, and says the same when written again' \
	"$(jq -S . "$saved")" "$(show --json "$saved" | as_released)"
expect 'JSON: a result needs only its rows' '412 cyclictest 5000 2.10 us 3.90 us - 18.0 us - 91.2 us - -' \
	"$(show - <<<'{"format": 1, "recipe": "wakeup", "unit": "ns", "pairs": 5000, "rows": [
		{"key": {"pid": 412, "comm": "cyclictest"},
		 "count": 5000, "min": 2100, "p50": 3900, "p99": 18000, "max": 91250}]}' |
		grep cyclictest | squeeze)"
expect "JSON: the kernel's rows pass through" "$(jq -Sc '.rows | reverse' "$samples/kernel.json")" \
	"$(show --json "$samples/kernel.json" | jq -Sc '.histograms[0].rows')"
expect 'JSON: so do its displaced starts' 3 \
	"$(jq '.displaced = 3' "$samples/kernel.json" | show --json - | jq '.histograms[0].displaced')"
expect 'JSON: an interval is one line' $'[1,1000]\n[2,1000]' \
	"$(rig measure 2 --json | jq -Rc 'fromjson | [.interval, .pairs]')"
expect 'JSON: names' \
	'["</script>","=1+1","a\"b\\","\u001b[31mred","\\x1b[31mred","caf\u00e9","bad\ufffd","a;b c,d","<img src=x>","} hitcount: 9","@SUM(A1)"]' \
	"$(show --json names | jq -ac '[.histograms[0].rows[].key.comm]')"

by_extension() {
	local file

	for file in json:a.json json:a.b.JSON csv:a.csv folded:a.folded prometheus:a.prom html:a.html \
		table:a.txt table:json table:a.json.old; do
		show -o "${file#*:}" "$saved"
		same "${file#*:}" "$(show --format "${file%:*}" "$saved")" "$(<"${file#*:}")"
	done
	show --format csv -o a.json "$saved"
	grep '^pid,comm,' a.json
}
check '-o takes the format from the extension, unless --format gives one' by_extension

expect 'CSV: names' "$(cat <<'END'
comm,count
</script>,99
"'=1+1",98
"a""b\",97
\x1b[31mred,96
\x5cx1b[31mred,95
café,94
bad\xff,93
"a;b c,d",92
"<img src=x>",91
"} hitcount: 9",90
"'@SUM(A1)",89
END
)" "$(show --format csv names)"
expect 'CSV: exact numbers, and losses on standard error' 'rig: lost: 2 overwritten
pid,comm,count,min,p50,p90,p99,max,avg,total,p999
412,cyclictest,100,3850,3903,3903,17919,91250,4930,493000,91250' \
	"$(show --format csv --filter 'pid == 412' "$saved" 2>&1)"
expect 'CSV: intervals have one header' 'interval 1 1 1 1 2 2 2 2' \
	"$(rig measure 2 --format csv 2>/dev/null | cut -d, -f1 | xargs)"

expect 'folded: outermost frame first' 'Web Content;ksys_write;ext4_write;submit_bio 6
cp;ksys_write;ext4_sync;submit_bio 2' "$(show --format folded "$samples/stacks.hist" | sed -n 1,2p)"
expect 'folded: a latency weighs its time' $'77;logger 30064500\n412;cyclictest 493000' \
	"$(show --format folded "$saved" 2>/dev/null)"
expect 'folded: intervals are added up' 'cyclictest;104 1200' \
	"$(rig measure 3 --format folded --sort count 2>/dev/null | grep cyclictest)"
expect 'folded: a name is one frame' 'a\x3bb c,d 92' "$(show --format folded names | grep c,d)"
expect 'folded: a number in a name is no weight' 'Worker\x2012 5' \
	"$(hist_file comm hitcount <<<'{ comm: Worker 12 } hitcount: 5' | show --format folded -)"

is_clean_text() {
	prints_no '[^\t\x20-\x7e\xa0-\x{fffd}]' "$@"
	"$@" | iconv -f UTF-8 -t UTF-16 >/dev/null
}
for format in table json csv folded prometheus html; do
	check "$format: UTF-8 with no control byte" is_clean_text show --format $format names
done
expect 'table: only ASCII in the C locale' 'caf\xc3\xa9 94' \
	"$(LC_ALL=C show names | grep -o '^caf.* 94' | squeeze)"
refused 'a message quotes no control byte' 1 'unexpected '\''\x1b[2J' \
	show <(sed $'s/30720/& \e[2J/' "$io")

# promtool would let one series through twice.
scrapes() {
	"$@" --format prometheus >scraped
	test -s scraped
	"$prometheus/promtool" check metrics <scraped
	test -z "$(grep -v '^#' scraped | sed 's/ [^ ]*$//' | sort | uniq -d)"
}
for file in "$TOP"/tools/testing/selftests/synthtrace/conformance/cases/*.expected; do
	recorded_histograms "$file"
done >recorded
printf '{ le: %10d, Le: %10d, 2x: %10d } hitcount: 1\n' 1 2 3 1 2 3 | hist_file le,Le,2x hitcount >labels
for file in names recorded labels "$samples"/*; do
	check "Prometheus: promtool accepts ${file##*/}" scrapes show "$file"
done
check 'Prometheus: promtool accepts a comparison' scrapes rig diff "$saved" "$saved"
expect 'Prometheus: a latency is a histogram in seconds' '_bucket,le="2.048e-06"} 0
_bucket,le="4.096e-06"} 98
_bucket,le="3.2768e-05"} 99
_bucket,le="0.000131072"} 100
_bucket,le="+Inf"} 100
_count} 100
_sum} 0.000493000' "$(show --format prometheus "$saved" |
	sed -n 's/^synthctl_latency_seconds\(.*\){recipe="wakeup",pid="412",comm="cyclictest"/\1/p' |
	grep -E '2.048e|4.096e|3.2768e|131072|Inf|_count|_sum')"
rig measure 3 --format prometheus -o total.prom
expect 'Prometheus: the file has the running total, once' $'1200\n3' \
	"$(awk '/_count.*cyclictest|^synthctl_lost/ { print $2 }' total.prom)"

mkdir out
echo old >out/report
chmod 640 out/report
ln out/report reader
ln -s out/report latest
show -o latest "$io"
expect '-o replaces the file in one step, and keeps its mode and links' \
	"old 640 report $(show "$io")" "$(<reader) $(stat -c %a out/report) $(ls -A out) $(<latest)"
echo old >out/report
too_large() (
	trap '' XFSZ
	ulimit -f 1
	show --format html -o out/report "$io" 2>&1 || echo "status $?"
)
expect '-o reports a failed write, and leaves the old file' \
	$'rig: out/report: File too large\nstatus 1 old report' "$(too_large) $(<out/report) $(ls -A out)"
refused '-o in a missing folder' 1 'none/x: cannot make a file in its folder' show -o none/x "$io"
refused '-o on a full device' 1 'No space left' show -o /dev/full "$io"
refused 'an unknown format' 2 "'xml' is not table" show --format xml "$io"
finish
