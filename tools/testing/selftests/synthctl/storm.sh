#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# storm.sh SECONDS: fetches Debian's Prometheus, and runs storm-guest.sh on Debian's kernel.
set -euo pipefail

bin=$("$TOP/tools/testing/synthtrace/report/prometheus-path")
exec "$TOP/scripts/vm" -f debian -m 1536 -t $(($1 + 900)) -- "cd ${PWD@Q}
	TOP=${TOP@Q} O=${TOP@Q}/build/tests/debian/synthctl ENGINE=module ./storm-guest.sh ${bin@Q} $1"
