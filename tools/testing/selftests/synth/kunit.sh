#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Reports the KUnit tests of nested ring buffer writes, which ran at boot.
# shellcheck source=../../ktap.sh
. "$TOP/tools/testing/ktap.sh"

results=/sys/kernel/debug/kunit/ring_buffer_nest/results

passed() {
	grep -Eq "^ +ok [0-9]+ $1\$" "$results" || { cat "$results" && return 1; }
}

# The names come from the source, so a test that did not run is a failure.
while read -r name; do
	check "${name//_/ }" passed "$name"
done < <(sed -n 's/.*KUNIT_CASE(\(.*\)),/\1/p' "$TOP/kernel/trace/ring_buffer_nest_test.c")
finish
