#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Files as people save them give the clean result, or a message with the cause.
# shellcheck source=tools/testing/synthtrace/report/lib.sh
. ./lib.sh

io=$samples/io.hist saved=$samples/format-1.json

# survives NAME FILE COMMAND...: FILE, passed through COMMAND, reads as FILE does.
survives() {
	expect "${2##*/}: $1" "$(show --json "$2")" "$("${@:3}" <"$2" | show --json - 2>&1)"
}

for file in "$samples"/*; do
	survives CRLF "$file" sed 's/$/\r/'
	survives 'a byte order mark' "$file" sed '1s/^/\xef\xbb\xbf/'
	survives 'prompts above and below' "$file" sed -e '1i root@db:~# cat hist' -e "\$a [root@db ~]#"
	survives 'blank lines added' "$file" sed G
	survives 'blank lines removed' "$file" sed '/^$/d'
	survives 'ends trimmed' "$file" sed -E 's/^\s+//; s/\s+$//'
	survives 'spaces squeezed' "$file" tr -s ' \t' ' '
	survives 'indented' "$file" sed 's/^/    /'
	survives 'tabs expanded' "$file" expand
	survives 'in a code fence' "$file" sed -e '1i ```' -e "\$a "'```'
done
survives 'through jq' "$saved" jq .
survives 'members sorted' "$saved" jq -S .
survives 'members reversed' "$samples/kernel.json" jq '.rows[].key |= (to_entries | reverse | from_entries)'
survives 'in a list' "$saved" jq -s .
survives 'with members of a later release' "$saved" jq '.new = [1] | .rows[].new = {} | .lost.new = 0'

# two_keys KEYS FIRST SECOND: a hist file whose row calls its keys so.
two_keys() { printf '{ %s: 1, %s: 2 } hitcount: 1\n' "$2" "$3" | hist_file "$1" hitcount; }
saved_key() { show --json - | show --json - | jq -c '.histograms[0].rows[0].key'; }

expect 'keys that a row calls by one name' '{"cpu":1,"cpu#2":2}' \
	"$(two_keys cpu,common_cpu cpu cpu | saved_key)"
expect 'and in the other order' '{"cpu#2":1,"cpu":2}' "$(two_keys common_cpu,cpu cpu cpu | saved_key)"
expect 'a numbered maximum is still a maximum when it is read back' '{"n.max":4,"n#2.max":6}' \
	"$(printf '{ k: %d } hitcount: 1 n.max: %d n.max: %d\n' 1 3 5 2 4 6 |
		hist_file k "n.max,\$n.max" | show --json - | show --json - |
		jq -c '.histograms[0].total.values')"
refused 'keys whose names are not UTF-8' 1 "expected the key 'a?" \
	show <(two_keys $'a\xff,a\xfe' $'a\xff' $'a\xfe')
expect 'a field that is two keys' '{"n":7,"n.buckets=10":100,"n.buckets=10.high":109}' \
	"$(hist_file n.log2,n.buckets=10 hitcount <<<'{ n: ~ 2^7 , n: ~ 100-109 } hitcount: 1' |
		show --json - | jq -c '.histograms[0].rows[0].key')"

refused 'a wrapped row' 1 "line 8: " show <(fold -w 80 "$io" | sed '3{N;s/\n//}; 1i $ cat hist\n')
for share in -76.00 -0.50 1000000000000.00 184467440737095517.00; do
	refused "a share of $share%" 1 "expected the value 'v.percent'" \
		show <(echo "{ n: 1 } hitcount: 1  v (%): $share")
done
expect 'shares whose sum could not be read again have none' null \
	"$(printf '{ n: %d } hitcount: 1  v (%%): 900000000000.00\n' 1 2 | show --json - |
		show --json - | jq '.histograms[0].total.values["v.percent"]')"
refused 'another kind of file' 1 'line 1: this is not a hist file' show "$here/Makefile"
refused 'other JSON' 1 'line 1: this JSON has no "format"' show <(echo '{"rows": []}')
refused 'a later format' 1 'this is format 2, and this synthctl reads format 1' \
	show <(jq '.format = 2' "$saved")
refused 'the first interval is cut off' 1 'line 1: not JSON: this is part of an object' \
	show <(rig measure 3 --json | tail -c +40)
refused 'a latency in another unit' 1 '"unit" is "us"' show <(jq '.unit = "us"' "$saved")
refused 'a number past 64 bits' 1 'does not fit into 64 bits' \
	show <(sed 's/493000/18446744073709551616/' "$saved")
refused 'no-break spaces' 1 'has no-break spaces' show <(sed 's/  / \xc2\xa0/g' "$io")
refused 'colours from grep' 1 'has terminal colour codes' show <(grep --color=always -e dd -e Hits -e '' "$io")
refused 'UTF-16' 1 'this is UTF-16' show <(iconv -t UTF-16 "$io")
refused 'a compressed file' 1 'binary or compressed' show <(gzip -n <"$io")
refused 'an empty file' 1 'there is no histogram' show /dev/null
refused 'a missing file' 1 'none.hist: No such file' show none.hist
refused 'no operand' 2 'usage: synthctl show' show

# event FOLDER DECLARATION PRINT_FORMAT VALUE...: a copy of an event's folder, with one field.
event() {
	local name=${2##* } value

	mkdir -p "events/$1"
	printf 'name: e\nID: 7\nformat:\n\t%s\n\n\t%s\n\nprint fmt: %s\n' \
		$'field:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;' \
		"field:$2;"$'\toffset:8;\tsize:8;\tsigned:0;' "$3" >"events/$1/format"
	for value in "${@:4}"; do
		printf '{ %s: %10d } hitcount: 1\n' "$name" "$value"
	done | hist_file "$name" hitcount >"events/$1/hist"
}
names() { show --format csv "events/$1" | sed '1d; s/,1$//' | xargs; }

event kmem/kmalloc 'unsigned long gfp_flags' \
	'"flags=%s", __print_flags(REC->gfp_flags, "|", {3, "BOTH"}, {1, "ONE"}, {(1 << 2), "FOUR"})' 3 5 9
expect 'flags by name' 'BOTH ONE|FOUR ONE|0x8' "$(names kmem/kmalloc/hist)"
event sched/sched_switch 'long prev_state' '"a, b=%s%s", (REC->prev_state & 3) ?'\
' __print_flags(REC->prev_state & 3, "|", {1, "S"}, {2, "D"}) : "R", REC->prev_state & 4 ? "+" : ""' 0 2 4
expect 'a state that takes two arguments' 'R D R+' "$(names sched/sched_switch)"
event irq/softirq 'unsigned long vec' \
	'"%u %s", REC->vec, __print_symbolic(REC->vec, {0, "HI"}, {1, "TIMER"})' 0 1
expect 'enums by name' 'HI TIMER' "$(names irq/softirq)"
event synthetic/alloc 'gfp_t how' '""' 1
expect 'an empty print format borrows the names' ONE "$(names synthetic/alloc)"
event synthetic/plain 'u64 size' '""' 1
expect 'or leaves the number' 1 "$(names synthetic/plain)"
expect 'JSON keeps both' '{"vec":0,"vec.label":"HI"}' \
	"$(show --json events/irq/softirq | show --json - | jq -c '.histograms[0].rows[0].key')"

{ echo '{ pid: 7 } hitcount: 3' | hist_file pid hitcount && echo '    Missed: 12'; } >missed.hist
echo '{ pid: 8 } hitcount: 1' | hist_file pid hitcount >>missed.hist
expect 'missed events belong to the histogram above them' '[12,null]' \
	"$(show --json missed.hist | jq -c '[.histograms[].lost.missed]')"
expect 'the table has them too' 'Lost: 12 missed' "$(show missed.hist | grep -m 1 '^Lost')"

for engine in module user; do
	jq -n --arg engine $engine '{ format: 1, recipe: "count", engine: $engine,
		rows: [{ key: { pid: 1 }, count: 2 }] }' >$engine.json
done
expect 'a result keeps its engine' module "$(show --json --by pid module.json | jq -r .engine)"
expect 'the table names it' '2 events in 1 row, by the user engine' "$(show user.json | sed -n 2p)"
expect 'so does a diff' user "$(rig diff --json user.json user.json | jq -r .engine)"
expect 'a diff of two engines names both' 'The runs used different engines: module and user.' \
	"$(rig diff --json module.json user.json | jq -r '.engine // .notes[-1]')"
expect 'an older result gets no engine' false \
	"$(show --json "$samples/format-1.json" | jq 'any(..; type == "object" and has("engine"))')"
finish
