#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The files in released/ were saved by the last release's synthctl. Each must open whole.
# shellcheck disable=SC2317,SC2016
# shellcheck source=tools/testing/synthtrace/report/lib.sh
. ./lib.sh

# A line for each number and string in the file. A row goes by its key, since the order may differ.
facts() {
	jq -c '(.. | objects | select(has("rows")) | .rows) |= (map({ key: (.key | tojson), value: . }) | from_entries) |
		(.. | objects | select(has("columns")) | .columns[]) |= (map({ key: .name, value: . }) | from_entries) |
		(.interval // 0) as $interval | tostream | select(length == 2 and .[1] != {}) | [$interval] + .' | sort
}

opens_whole() {
	local format options=()

	# Subtotals are worked out anew, for those who ask for them.
	! grep -q '"groups"' "$1" || options=(--hierarchy)
	facts <"$1" >saved
	show --json "${options[@]}" "$1" | facts >again
	grep '"rows"' saved
	none 'what is gone or has changed' "$(comm -23 saved again)"
	for format in table csv prometheus html; do
		show --format "$format" "$1" >shown
		[[ -s shown ]] || fail "nothing as $format"
	done
}

for file in "$here"/released/*.json; do
	check "${file##*/} opens whole" opens_whole "$file"
done
finish
