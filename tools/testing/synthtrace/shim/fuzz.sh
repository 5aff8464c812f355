#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# fuzz.sh PROGRAM OPTION...: runs a fuzzer with these options of libFuzzer's. It
# starts from the paragraphs of PROGRAM.seeds, whose words are its dictionary.
# An input that fails is left in $O.
# shellcheck disable=SC2317
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

program=$1
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

fuzz() {
	mkdir "$work/corpus"
	awk -v RS= -v to="$work/corpus/" '{ printf "%s", $0 >to NR }' "$program.seeds"
	grep -oE '[.$]?[A-Za-z_][a-z_0-9]*[=(]?' "$program.seeds" | sort -u | sed 's/.*/"&"/' >"$work/words"
	if ! "$O/$program" -timeout=120 -dict="$work/words" -artifact_prefix="$O/" "$@" "$work/corpus" \
		2>"$work/log"; then
		tail -n 60 "$work/log"
		return 1
	fi
	figure "${PWD##*/}/$program: $(grep ^Done "$work/log")"
}

check "$program finds no fault" fuzz "${@:2}"
finish
