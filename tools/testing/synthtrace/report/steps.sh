#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The explanation of a saved result: its JSON, and its text for few steps and for very many.
# shellcheck source=tools/testing/synthtrace/report/lib.sh
. ./lib.sh

saved=$samples/explained.json

edited() { jq -c "$1" "$saved"; }
steps() { show "$@" | sed -n '/^Why the worst/,$p'; }

expect 'JSON is written back as it was read' "$(jq -S . "$saved")" "$(show --json "$saved" | as_released)"
expect 'starts follow from the times' "$(jq -c '[.explanation[].start]' "$saved")" \
	"$(edited 'del(.explanation[].start)' | show --json - | jq -c '[.explanation[].start]')"
expect 'a few steps are in order of time' 'Why the worst took 30.0 ms:
   200 us  logger (pid 77): running
  29.6 ms  logger (pid 77): lock (futex), ended by flusher (pid 80)
             in pthread_mutex_lock < append (log.c:31) < main (log.c:90)
      400 us  flusher: running
     26.6 ms  flusher: disk (sync), vda
                in fsync < save_state (log.c:52) < flush_loop (log.c:66)
     2.60 ms  flusher: runnable behind gzip (pid 90)
   200 us  logger (pid 77): runnable' "$(steps "$saved")"
expect 'those that are alike are added up, and so are those beneath them' 'Why the worst took 150 s:
148 s logger (pid 77): lock (futex), ended by flusher (pid 80), 5000 times
133 s flusher: disk (sync), vda, 5000 times
13.0 s flusher: runnable behind gzip (pid 90), 5000 times
2.00 s flusher: running, 5000 times
2.00 s 10000 other steps' \
	"$(edited '.explanation = [.explanation + (range(5000) | []) | .[]]' | steps - | squeeze | grep -v '^in ')"
expect 'thousands that all differ are one line' 3 \
	"$(edited '.explanation = [range(5000) | {state: "runnable", culprit: "\(.)", time: 1}]' | steps - | wc -l)"
check 'no text reaches the terminal raw' prints_no $'\e' steps <(edited '(.explanation[] | .comm, .state, .wait, .culprit, .user_stack[0], .user_source[0]) = "\u001b[2J"')
refused 'a step cannot skip a depth' 1 'cannot have the depth 2 here' show <(edited '.explanation[1].depth = 2')
refused 'a step needs a state' 1 'has no "state"' show <(edited 'del(.explanation[1].state)')
refused 'a stack is a list' 1 '"stack" is not a list' show <(edited '.explanation[1].stack = 3')
finish
