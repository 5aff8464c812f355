# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What "run" and "profile" share on the host.

bench=$(realpath "${BASH_SOURCE[0]%/*}")
# shellcheck source=scripts/lib.sh
. "$bench/../../../scripts/lib.sh"
# shellcheck source=tools/testing/bench/jobs.sh
. "$bench/jobs.sh"

programs=$build/tests/host/bench

build_programs() {
	mkdir -p "$programs"
	make -s -C "$bench" O="$programs"
}

# matching_jobs PATTERN...: their names, in the order of the jobs file.
matching_jobs() {
	local name pattern
	local -A used

	for name in "${job_names[@]}"; do
		for pattern; do
			# shellcheck disable=SC2053
			[[ $name != $pattern ]] || used[$pattern]=1 used[job $name]=1
		done
		[[ -z ${used[job $name]-} ]] || echo "$name"
	done
	for pattern; do
		[[ ${used[$pattern]-} ]] || die "no job matches '$pattern'; there are: ${job_names[*]}"
	done
}

# boot CONTENDER 'JOB...' [OPTION...]: runs the jobs in one guest, which gets
# the OPTIONs of scripts/vm.
boot() {
	local flavor=$1

	[[ $1 != bpftrace && $1 != libbpf ]] || flavor=debian
	"$top/scripts/vm" -f "$flavor" -i -t 1800 "${@:3}" -- \
		"${bench@Q}/guest.sh ${programs@Q}/load $1 ${2//$'\n'/ }"
}
