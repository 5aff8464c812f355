#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# conformance.sh [GLOB]: runs the conformance cases, or those whose names match,
# and reports each as one KTAP test, after its diff if it fails.
set -u
here=$(realpath "$(dirname "$0")")
# shellcheck source=tools/testing/selftests/synthtrace/lib.sh
. "$here/lib.sh"
cd "$here/conformance/cases" || exit
cases=()
while read -r name; do
	if excused "${name%.case}"; then skip "${name%.case}" "$REPLY"; else cases+=("$name"); fi
done < <(compgen -G "${1:-*}.case" | sort)
((${#cases[@]})) || fail "no case matches $1"

# A case that the runner never reached has no verdict, and so fails. The runner's
# own status would only be blamed on the first case.
declare -A verdicts
while IFS= read -r line; do
	if [[ $line =~ ^(ok|FAIL)\ +([a-z0-9-]+)$ ]]; then
		verdicts[${BASH_REMATCH[2]}]=${BASH_REMATCH[1]}
		[[ ${BASH_REMATCH[1]} == FAIL ]] || continue
	fi
	note "$line"
done < <(../run "${cases[@]}" 2>&1 || true)

for name in "${cases[@]%.case}"; do
	expect "$name" ok "${verdicts[$name]-not run}"
done
finish
