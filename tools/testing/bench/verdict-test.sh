#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The benchmark's verdict, on planted results.
set -u
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"
# shellcheck source=tools/testing/bench/jobs.sh
. ./jobs.sh

targets='# A comment

stock:count / default:count >= 2
default:rows.read / stock:rows.read <= 1.02'
good=('stock count 200' 'default count 100' 'stock rows.read 100' 'default rows.read 102')

# verdict JOBS RESULT...: what "make bench" makes of these results, and the exit status.
verdict() {
	local log status=0

	log=$(awk -v jobs="$1" -f verdict.awk <(printf '%s\n' "${@:2}") <(echo "$targets")) || status=$?
	awk -v status=$status -v goal=bench -f "$TOP/scripts/tap.awk" <<<"$log" |
		awk '$1 != "FIGURE" { printf "%s ", $1 }'
	echo $status
}

expect 'figures on their bounds pass' 'PASS PASS 0' "$(verdict '' "${good[@]}")"
expect 'one instruction too many fails a lower bound' 'FAIL PASS 1' \
	"$(verdict '' "${good[@]}" 'default count 101')"
expect 'and an upper bound' 'PASS FAIL 1' "$(verdict '' "${good[@]}" 'default rows.read 103')"
expect 'a full run that lacks a figure fails' 'FAIL PASS 1' "$(verdict '' "${good[@]:1}")"
expect 'so does one with no results' 'FAIL FAIL 1' "$(verdict '')"
expect 'or with no targets' 'FAIL 1' "$(targets='' verdict '' "${good[@]}")"
for figure in 0 -5 nan ''; do
	expect "'$figure' is no figure" 'PASS FAIL 1' "$(verdict '' "${good[@]}" "default rows.read $figure")"
done
expect 'a mistyped target fails' 'FAIL 1' \
	"$(targets='stock:count / default:count => 2' verdict '' "${good[@]}")"
expect 'a target can bound a figure itself' 'PASS FAIL FAIL 1' \
	"$(targets=$'stock:count <= 200\nstock:count < 200\nstock:none < 200' verdict '' "${good[@]}")"
expect "a partial run fails on its own job's target" 'FAIL 1' \
	"$(verdict count "${good[@]}" 'default count 900')"
expect "and judges no other job's" 'PASS 0' "$(verdict rows "${good[@]}" 'default count 900')"
expect 'it skips a target whose other figure was never measured' 'SKIP 0' "$(verdict count "${good[@]:1}")"

# A full run takes too long to be the first to find a name that is wrong.
targets_and_jobs_match() {
	local figure name
	local -A has_target

	while read -r figure; do
		name=${figure#*:} name=${name%.*}
		takes_part "${figure%:*}" "$name" || fail "no job measures $figure"
		has_target[$name]=1
	done < <(awk '!/^#/ && NF { print $1 } !/^#/ && NF == 5 { print $3 }' targets)
	for name in "${job_names[@]}"; do
		[[ ${has_target[$name]-} ]] || fail "the job $name has no target"
	done
}

check 'each target has its jobs, and each job a target' targets_and_jobs_match
finish
