#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The first line of "why", for results of one second in which the largest share is not the cause.
# shellcheck source=tools/testing/synthtrace/report/lib.sh
. ./lib.sh

# verdict ROW...: as why() takes them, without their frames.
verdict() { printf '%s|\n' "$@" | why | show --json - | jq -r '.verdict | sub("\\. Next.*"; "")'; }

expect 'the stages of a pipeline wait for the one that computes' \
	'xz: 90% of its time runs on a CPU, while tr waits for it on a pipe' \
	"$(verdict 'cat|pipe|tr|990|0' 'tr|pipe|xz|980|0' 'xz|running||900|0' 'xz|runnable|tr|100|0' 'wc|pipe|xz|1000|1000')"
expect 'or for one that sleeps, which is then not idle' \
	'slow: 100% of its time sleeps until a timer wakes it, while cat waits for it on a pipe' \
	"$(verdict 'cat|pipe|slow|990|0' 'slow|sleep||1000|1000')"
expect 'a slow first stage is found from the last' \
	'ping: 100% of its time sleeps until a timer wakes it, while tr waits for it on a pipe' \
	"$(verdict 'wc|pipe|tr|1000|1000' 'tr|pipe|ping|990|990' 'ping|sleep||980|980')"
expect 'a stage that was not measured is only named' 'cat: 100% of its time waits for a pipe, nearly all for xz' \
	"$(verdict 'cat|pipe|xz|990|0')"
expect 'tasks that wait for each other have no last stage' 'a: 100% of its time waits for a pipe, nearly all for b' \
	"$(verdict 'a|pipe|b|990|0' 'b|pipe|a|980|0')"
expect 'a limit is named beside a larger share' \
	'cc1: 50% of its time waits for a CPU, nearly all behind cc1, and 15% is short of memory, nearly all under the limit of /build' \
	"$(verdict 'cc1|runnable|cc1|2000|0' 'cc1|running||1400|0' 'cc1|memory|/build|600|0' 'make|child||1000|1000')"
expect 'but not if it is slight' 'cc1: 99% of its time runs on a CPU' \
	"$(verdict 'cc1|running||990|0' 'cc1|memory|/build|10|0')"
finish
