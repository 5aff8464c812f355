#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A newcomer's first steps on Debian's kernel: "make demo", and the README's echo lines.
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"
need_guest

finds_the_hog() {
	"$TOP/tools/tracing/synthctl/demo" | tee /tmp/demo
	grep -E '^cyclictest: .* waits for a CPU, .* behind hog' /tmp/demo
	sed -n '/^Why the worst/,$p' /tmp/demo | grep 'runnable behind hog'
	rmmod synthtrace
}

# The README's block of commands that begins with modprobe.
# shellcheck disable=SC2016
readme_lines() { sed -n '/^modprobe synthtrace/,/^```/ { /^```/q; p }' "$TOP/README.md"; }

readme_works() {
	bash -ec "$(readme_lines | sed '$i sleep 1')" | tee /tmp/hist
	grep -E '^\{ next_pid: .* hitcount: +[1-9]' /tmp/hist
}

check 'the demo finds what delays cyclictest, with the module' finds_the_hog
check "the README's lines measure wakeups" readme_works
finish
