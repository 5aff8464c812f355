#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "show --json" on every histogram that stock printed in the conformance cases.
# jq turns the JSON back into text, which must be the text that went in.
# shellcheck source=tools/testing/synthtrace/report/lib.sh
. ./lib.sh

cases=$TOP/tools/testing/selftests/synthtrace/conformance/cases

# One line per record, without white space.
records() {
	grep -vE '^(# event histogram|#$|Snapshot taken)' | tr -d ' \t' |
		awk '/^(#|\{|Totals|triggering)/ && NR > 1 { print "" } { printf "%s", $0 } END { print "" }'
}

hexadecimal() {
	local line

	while IFS= read -r line; do
		while [[ $line =~ ^([^#].*)\<([0-9]+)\>(.*) ]]; do
			printf -v line '%s%x%s' "${BASH_REMATCH[@]:1}"
		done
		echo "$line"
	done
}

# Rows may come in any order, but must stay in their histogram.
canonical() { awk '/^#/ { n++ } { print n, $0 }' | sort; }

# jq would round a long integer, so it gets those as strings.
reads_back() {
	records <all.hist | canonical >wanted
	show --json all.hist | sed -E 's/(": )(-?[0-9]{15,})/\1"\2"/g' | jq -r -f "$here/recorded.jq" |
		tr -d ' \t' | hexadecimal | canonical | diff wanted -
}

for file in "$cases"/*.expected; do
	recorded_histograms "$file"
done >all.hist
expect 'every histogram is read' "$(cat "$cases"/*.expected | grep -c '^# trigger info:')" \
	"$(show --json all.hist | jq '.histograms | length')"
check "the keys and values of $(grep -c '^{' all.hist) rows are right" reads_back
show --json all.hist >all.json
expect 'the JSON reads back unchanged' "$(<all.json)" "$(show --json all.json)"
expect 'and gives the same tables' "$(show all.hist)" "$(show all.json)"
finish
