#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each rule of Allowed.pm allows the difference that it predicts, and no other. The
# samples are transcripts of play.c from the two kernels, with a round for each rule.
# Their lines that are not indented are the script, to record them again.
set -u
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"
cd "$(dirname "$0")" || exit

# round NAME SIDE [EDIT]: a transcript of that round alone, with an edit of sed's to its last step.
round() {
	local text last

	text=$(sed -n "/^round $1\$/,/^round /p" "samples/$2" | sed '$d')
	last=$(grep -n '^[a-z]' <<<"$text" | sed -n '$s/:.*//p')
	sed -E "$((last + 1)),\$ { ${3-}"$'\n}' <<<"$text"
	echo 'round end'
}

# is_caught ROUND SIDE EDIT: the round is explained as it is, and not with the edit.
is_caught() {
	local -A edit=([stock]='' [ours]='')
	local verdict status=0

	./compare.pl <(round "$1" stock) <(round "$1" ours)
	edit[$2]=$3
	verdict=$(./compare.pl <(round "$1" stock "${edit[stock]}") <(round "$1" ours "${edit[ours]}")) ||
		status=$?
	same verdict '1: 1 unexplained differences' "$status: ${verdict##*: }"
}

every_rule_has_a_sample() {
	local verdict rule

	verdict=$(./compare.pl samples/{stock,ours})
	while read -r rule; do
		grep -F "times: $rule" <<<"$verdict" || fail "no sample needs the rule: $rule"
	done < <(grep -oP "(^\t|return |\? |@names, )'\K[^']{8,}(?=')" Allowed.pm | grep -v '^The filter')
}

check 'the samples differ only as the rules say, and need every rule' every_rule_has_a_sample
while read -r name side edit; do
	check "$name: a planted difference in $side: $edit" is_caught "$name" "$side" "$edit"
done <<'END'
white-space        ours   s/dev,sector/dev/
white-space        ours   s/^\tok/\tEEXIST/
brackets           ours   s/[()]//g
three-values       ours   s/,ioprio//
computed-value     ours   s/,\$v//
modified-variable  ours   s/\.hex//
large              ours   s/262144/131072/
pause              ours   s/paused/active/
second-fault       ours   s/column 16/column 11/
second-fault       ours   s/EINVAL/ENOENT/
parameter          ours   s/:onmatch\S*//
key-types          ours   s/,u_1//
setting            ours   s/size=128/size=2048/
name               ours   s/v=bytes/v=sector/
name               stock  s/v=bytes/v=sector/
string-value       ours   s/error: .*/error: Out of memory/
string-value       ours   s/# Available.*/hist:keys=dev [active]/
usecs              ours   s/EINVAL/ENOMEM/
last-error         ours   s/keys=nosuch/keys=dev/
last-error         ours   s/no such field/no such thing/
log                ours   s/EINVAL/ok/
extra              ours   /synthetic_/s/size=128/size=256/
extra              ours   /synthetic_/s/size=128/size=2048/
sorted             ours   s/Hits: 2/Hits: 999/
sorted             stock  s/Hits: 2/Hits: 999/
sorted             ours   s/-9/-8/
sorted             stock  s/551607/551608/
sorted             ours   /error: +-9/ { h; d }; /error: +3/G
sorted             ours   /error: +3/d
traced             ours   s/-4/-5/
traced             stock  s/251/250/
removal            ours   s/^\tok/\tEBUSY/
removal            ours   s/# Available.*/hist:keys=sector [active]/
END
finish
