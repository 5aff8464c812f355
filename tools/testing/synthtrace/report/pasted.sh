#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Histograms from mails and bug reports: the rows that are there, and a note of what is not.
# shellcheck source=tools/testing/synthtrace/report/lib.sh
. ./lib.sh

io=$samples/io.hist stacks=$samples/stacks.hist

no_trigger='Missing: the trigger, so the columns are taken from the first row.'
no_totals=$'Missing: the totals, so there may be more rows.\nMissing: the number of dropped events.'

# in_mail MARKS: a reply that quotes standard input.
in_mail() {
	printf 'Subject: Re: slow disk\n\nOn Monday you wrote:\n%sHere it is:\n' "$1"
	sed "s/^/$1/; s/ *\$//"
	printf '\nThanks, that helps.\n-- \nA signature\n'
}

for file in "$samples"/*; do
	for marks in '> ' '> > ' '>>'; do
		expect "${file##*/}: quoted with '$marks'" "$(show --json "$file")" \
			"$(in_mail "$marks" <"$file" | show --json -)"
	done
done
expect 'wrapped at blanks' "$(show --json "$io")" "$(fold -s -w 78 "$io" | show --json -)"
expect 'a remark among the rows' "$(show --json "$io")" \
	"$(sed 's/^/> /; 7a \\nThis one is odd.\n' "$io" | show --json -)"
expect 'a remark below a maximum' "$(show --json "$stacks")" \
	"$(sed 's/^/> /; /sector: *9$/a \\nThis one is odd.\n' "$stacks" | show --json -)"

# The counts of the rows on standard input, and the notes.
found() { show --json - | jq -r '.histograms[] | ([.rows[].count] | sort | join(" ")), .notes[]'; }
rows() { show --json - | jq -c '.histograms[0] | .columns, (.rows | sort_by(.count)[] | del(.tracked[]?.variable))'; }

expect 'a row is missing' $'40 1400 1500 2000\nMissing: 1 of the 5 rows, with 60 of the 5000 events.' \
	"$(sed 7d "$io" | found)"
for omission in ... '  [...]' '<snip>' $'   .\n   .' '… 2 more'; do
	expect "rows replaced by ${omission//$'\n'/}" $'40 1500 2000\nMissing: 2 of the 5 rows, with 1460 of the 5000 events.' \
		"$({ head -n 6 "$io" && echo "$omission" && tail -n +9 "$io"; } | found)"
done
expect 'through head' "40 60 1400"$'\n'"$no_totals" "$(head -n 8 "$io" | found)"
expect 'through tail' "1400 1500 2000"$'\n'"$no_trigger"$'\nMissing: 2 of the 5 rows, with 100 of the 5000 events.' \
	"$(tail -n 8 "$io" | found)"
expect 'through grep, in a mail' "60 1500 2000"$'\n'"$no_trigger"$'\n'"$no_totals" \
	"$(grep 'comm: dd' "$io" | in_mail '> ' | found)"
expect 'losses that are not known are not 0' '[null,{}]' \
	"$(head -n 8 "$io" | show --json - | jq -c '.histograms[0] | [.dropped, .lost]')"
for file in "$io" "$stacks"; do
	expect "${file##*/}: the columns are found without the trigger" "$(rows <"$file")" \
		"$(sed '/^#/d' "$file" | rows)"
done
expect 'symbols, ranges, system calls and shares too' \
	'{"at":4096,"at.sym":"f [m]","n":10,"n.high":19,"id":0,"id.syscall":"sys_read"} {"v.percent":12.5,"v.max":7}' \
	"$(echo '{ at: [1000] f [m] , n: ~ 10-19, id: sys_read [  0] } hitcount: 1  v (%): 12.50  v.max: 7' |
		show --json - | jq -r '.histograms[0].rows[0] | "\(.key) \(.values)"')"
expect 'the end of one stack is not added to another' '[[2,3,512]]' \
	"$(sed '12,13c ...' "$stacks" | show --json - |
		jq -c '[.histograms[0].rows[] | [.count, (.key.common_stacktrace | length), .tracked[].value]]')"
expect 'a maximum is missing' $'2 6\nMissing: the tracked value below a row.\n8' "$(sed 11d "$stacks" | found)"
expect 'a snapshot is missing' $'2 6\nMissing: the details of the snapshot.\n8' \
	"$(sed '/triggering/,/^}/d' "$stacks" | found)"
expect 'a number that is cut off is not believed' $'40\nLine 7 is left out, since it has no newline and may be cut off.\n'"$no_totals" \
	"$(head -n 7 "$io" | head -c -3 | found)"
expect 'nor when an editor has added a newline' $'40\nLine 7 is left out, since it is cut off.\n'"$no_totals" \
	"$(head -n 7 "$io" | sed '$s/..$//' | found)"
expect 'a whole row needs no newline' "40 60"$'\n'"$no_totals" "$(head -n 7 "$io" | head -c -1 | found)"
expect 'two histograms in part' "40"$'\n'"$no_totals"$'\n40 60\n'"$no_totals" \
	"$({ head -n 6 "$io" && head -n 7 "$io"; } | found)"
expect 'diff repeats the notes' "$no_totals" \
	"$(rig diff --json <(head -n 8 "$io") "$io" | jq -r '.notes[]' | grep ^Missing)"
refused 'only the totals' 1 'line 1: there is neither a whole trigger nor a whole row' show <(tail -n 4 "$io")
refused 'more rows than entries' 1 'the totals say 5 entries, but there are 6 rows' show <(sed 7p "$io")
refused 'a number wrapped in two' 1 "line 6: unexpected '" show <(sed '6s/...$/\n&/' "$io")

rig measure 3 --json >intervals.json
expect 'intervals with a torn last line' $'1\n2 Line 3, the last, is cut off and has been left out.' \
	"$(head -c -40 intervals.json | show --json - | jq -r '[.interval, .notes[]] | join(" ")')"
expect 'CSV has that note on standard error' 'rig: Line 3, the last, is cut off and has been left out.' \
	"$(head -c -40 intervals.json | show --format csv - 2>&1 | grep Line)"
refused 'a torn line above others' 1 'line ' show <(sed '2s/.\{40\}$//' intervals.json)
refused 'a torn line alone' 1 'line 1: the file is cut off' show <(head -c 100 intervals.json)
finish
