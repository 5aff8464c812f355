#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# intel-bench.sh [FLAVOR]: prints what a switch costs on the Intel driver, on the
# stock flavor and on FLAVOR (default). Fails if ours misses its target in any scene.
set -euo pipefail

here=$(dirname "$(realpath "$0")")

stock=$("$here/on-intel.sh" -c stock haswell intel_cost)
ours=$("$here/on-intel.sh" -c "${1:-default}" haswell intel_cost)
paste <(echo "$stock") <(echo "$ours") | awk -F '\t' -f "$here/intel-table.awk"
