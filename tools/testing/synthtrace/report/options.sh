#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Options that are repeated or mistyped, and times, as show and diff take them.
# shellcheck disable=SC2317
# shellcheck source=tools/testing/synthtrace/report/lib.sh
. ./lib.sh

io=$samples/io.hist
# Its rows have a p99 of 30 ms (logger) and of 17919 ns (cyclictest).
saved=$samples/format-1.json

hist_file t.usecs hitcount >usecs.hist <<'END'
{ t: 1 } hitcount: 30
{ t: 2 } hitcount: 20
{ t: 3 } hitcount: 10
END
sed 's/"p99": 17919/"p99": 15919/; s/\[17408, 18431/[15872, 15966/' "$saved" >faster.json

# gives FIELDS WANTED SUBCOMMAND ARGUMENT...: these fields of the CSV, as one line.
gives() {
	rig "$3" --format csv "${@:4}" >rows
	same "${*:3}" "$2" "$(cut -d, -f "$1" rows | paste -sd ' ')"
}

# misused MESSAGE ARGUMENT...
misused() {
	local status=0

	rig "${@:2}" >out 2>err || status=$?
	same "${*:2}" "2 rig: $1" "$status $(cat out err)"
}

filters_are_joined() {
	gives 1,2,4 'comm,dev,count dd,8,1500 dd,9,60' \
		show --filter 'comm == dd' --filter 'count < 2000' "$io"
	gives 1,2,4 'comm,dev,count dd,9,60' \
		show --filter 'count < 2000' --filter 'comm == dd' --filter 'dev == 9' "$io"
	gives 1,2,4 'comm,dev,count tar,8,40' \
		show --filter 'comm == tar || dev == 9' --filter 'dev == 8' "$io"
	gives 1,2 'comm,count.before dd,3560' \
		diff --by comm --filter 'comm != tar' --filter 'count.after > 1400' "$io" "$io"
	misused "the filter's brackets do not match: dev == 9) || (dev == 8" \
		show --filter 'dev == 9) || (dev == 8' --filter 'comm == tar' "$io"
}

lists_are_joined() {
	gives 1-3 'comm,dev,count dd,8,3500 "Web Content",8,1400 dd,9,60 tar,8,40' \
		show --by comm --by dev "$io"
	gives 1,2 'dev,comm 8,"Web Content" 8,dd 8,tar 9,dd' \
		diff --by dev --by comm --sort dev --sort comm "$io" "$io"
	gives 2,4 'dev,count 8,40 8,1400 8,1500 8,2000 9,60' \
		show --sort dev --sort count.ascending "$io"
}

others_are_refused() {
	misused "-o (--output) is given twice, as 'a' and as 'b'" show -o a --output b "$io"
	[[ ! -e a && ! -e b ]]
	misused "--format is given twice, as 'json' and as 'csv'" show --json --format csv "$io"
	misused "--instance is given twice, as 'a' and as 'b'" diff --instance a --instance b x y
	misused "--percent-limit is given twice, as '1' and as '2'" \
		show --percent-limit 1 --percent-limit 2 "$io"
	misused "-w (--column-widths) is given twice, as '1' and as '2'" show -w 1 -w 2 "$io"
}

a_plain_repeat_changes_nothing() {
	gives 1,2 'comm,count dd,3560 "Web Content",1400 tar,40' \
		show --by comm --format csv --by comm "$io"
}

# Each time lies between the two rows' p99, and so does not pass if its unit is misread.
times_in_filters() {
	local time

	for time in 17920 17920ns 18us 18µs 18μs .5ms 0.5ms 29.9ms '1.5 ms' '"1.5 ms"' .02s \
		.0004m 0.000008h .0000003d; do
		gives 2 'comm logger' show --filter "p99 >= $time" "$saved"
		gives 2 'comm cyclictest' show --filter "p99 < $time && count > 0" "$saved"
	done
	gives 2 'comm cyclictest' show --filter 'p99 == 17.919us' "$saved"
}

negative_times() {
	gives 2 'comm cyclictest' diff --filter 'p99.change < -.5µs' "$saved" faster.json
	gives 2 'comm logger' diff --filter 'p99.change > -1 us' "$saved" faster.json
}

times_finer_than_the_column() {
	gives 1 't 2 3' show --filter 't > 1.5us' usecs.hist
	gives 1 't 1 2' show --filter 't <= 2600ns' usecs.hist
	gives 1 't 3' show --filter 't >= 2.1us' usecs.hist
	gives 1 't 2' show --filter 't == 2000ns || t == 2.9us' usecs.hist
}

what_is_no_time() {
	local time

	for time in 1.5 . ms 1e3ms 5mss '5 sec' 1,5ms 36501d; do
		misused "--filter: '$time' is not a number that suits p99" \
			show --filter "p99 > $time" "$saved"
	done
	misused "--filter: '2uss' is not a number that suits t" show --filter 't == 2uss' usecs.hist
}

mistakes() {
	misused 'there is no option --jsn; did you mean --json?' show --jsn "$io"
	misused 'there is no option --fromat; did you mean --format?' diff --fromat=csv "$io" "$io"
	misused '--f is ambiguous; did you mean --filter, --format?' show --f csv "$io"
	misused '--json takes no argument' show --json=1 "$io"
	misused '--sort needs an argument' show "$io" --sort
	misused 'there is no option -x' show -x "$io"
	misused '-p does not go with show' show -p 1 "$io"
	misused '--key does not go with show; --by chooses the rows' show --key comm "$io"
}

operands_and_abbreviations() {
	cp "$io" ./-io
	gives 1 'dev 8 9' show --by dev -- -io
	gives 1 'dev 9' show "$io" --by=dev --fil 'dev > 8'
}

check 'a row must pass every --filter' filters_are_joined
check 'repeated --by and --sort add to their lists' lists_are_joined
check 'another option is refused if it is given two values' others_are_refused
check 'an option may be repeated with the same value' a_plain_repeat_changes_nothing
check 'a filter takes the times that --threshold takes' times_in_filters
check 'a change may be compared with a negative time' negative_times
check 'a time is not rounded to the unit of its column' times_finer_than_the_column
check 'a filter refuses what is not a time' what_is_no_time
check 'a wrong option is explained' mistakes
check 'options may follow operands, end with --, and be abbreviated' operands_and_abbreviations
finish
