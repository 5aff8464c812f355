# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the scripts here share. They run in a scratch folder, with $samples beside them.
set -u
export LC_ALL=C.UTF-8
unset NO_COLOR
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

here=$PWD
# shellcheck disable=SC2034
samples=$here/samples
scratch=$(mktemp -d)
cd "$scratch" || exit

# A script that starts something redefines this to stop it.
stop_helpers() { :; }
trap 'stop_helpers; rm -rf "$scratch"' EXIT

rig() { "$O/rig" "$@"; }
show() { rig show "$@"; }

# Runs of blanks become one, and those at the start of a line go.
squeeze() { sed -E 's/^ +//; s/ +/ /g'; }

# refused NAME STATUS PATTERN COMMAND...: no output, and a message that matches.
refused() {
	local output message status=0

	output=$("${@:4}" 2>"$scratch/stderr") || status=$?
	message=$(<"$scratch/stderr")
	[[ $message != *"$3"* ]] || message=$3
	expect "$1" "$2: $3" "$status: $message$output"
}

# eventually COMMAND...: until it succeeds, for up to PATIENCE seconds.
eventually() {
	local end=$((SECONDS + ${PATIENCE:-60}))

	until "$@"; do
		((SECONDS < end)) || return
		sleep 0.05
	done
}

# hist_file KEYS VALUES: a hist file with the rows on standard input, one per line.
hist_file() {
	printf '# event histogram\n#\n# trigger info: hist:keys=%s:vals=%s' "$1" "$2"
	printf ':sort=hitcount:size=2048 [active]\n#\n\n'
	LC_ALL=C awk '{ print; match($0, /hitcount: +[0-9]+[^}]*$/); hits += substr($0, RSTART + 9) }
		END { printf "\nTotals:\n    Hits: %d\n    Entries: %d\n    Dropped: 0\n", hits, NR }'
}

# The histograms in a conformance case's expected output, with values for its placeholders.
recorded_histograms() {
	sed -n '/^# event histogram/,/^ *Dropped:/p' "$1" |
		sed -E '/^#/! { s/\b(TIME|NUMBER)\b/      4711/g; s/\bSUM\b/18446744073709551615/g
			s/\bADDRESS\b/ffffffff81000ae0/; s/\bSIZE\b/0x2f0/
			s/\bFRAMES\b/inner+0x1c\/0x40\n         outer+0x8\/0x90/ }'
}

# Rows whose task names mean something to a shell, a terminal, a browser or a spreadsheet.
awkward_names() {
	local name count=0

	for name in '</script>' '=1+1' "a\"b\\" $'\e[31mred' '\x1b[31mred' $'caf\xc3\xa9' $'bad\xff' \
		'a;b c,d' '<img src=x>' '} hitcount: 9' '@SUM(A1)'; do
		LC_ALL=C printf '{ comm: %-50s } hitcount: %10d\n' "$name" $((100 - ++count))
	done | hist_file comm hitcount
}

# The JSON on standard input with sorted members, and without those that format 1 has gained.
as_released() { jq -S 'del(.. | objects | .p999, (.values | arrays | .[] | select(.name == "p999")))'; }

# why: a result with a row for each line COMM|STATE|CULPRIT|MS|IDLE_MS|FRAMES, innermost first.
why() {
	jq -Rn '{ format: 1, recipe: "why", pairs: 1, duration_ns: 1e9,
		columns: { keys: [{ name: ("comm", "state", "culprit", "stack") }], values: [{ name: "idle", show: ["ns"] }] },
		rows: [inputs / "|" | { key: { comm: .[0], state: .[1], culprit: .[2], stack: (.[5] / ";") },
			count: 1, total: (.[3] | tonumber * 1e6), idle: (.[4] | tonumber * 1e6) }] }'
}
