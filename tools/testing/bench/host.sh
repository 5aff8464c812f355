# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What "run" and "profile" share on the host.

bench=$(realpath "${BASH_SOURCE[0]%/*}")
# shellcheck source=scripts/lib.sh
. "$bench/../../../scripts/lib.sh"
# shellcheck source=tools/testing/bench/jobs.sh
. "$bench/jobs.sh"

rounds=50

# build_programs FLAVOR: sets programs to the folder with the loads and their module.
build_programs() {
	programs=$build/tests/$1/bench
	O=$programs TOP=$top KSRC='' FLAVOR=$1 KDIR=$(realpath "$build/$1/obj") \
		"$top/scripts/build-tests" "$bench"
	"$top/scripts/synthctl" default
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

# flavor_of CONTENDER
flavor_of() {
	case $1 in
	module | user | libbpf | bpftrace) echo debian ;;
	*) echo "$1" ;;
	esac
}

# boot FLAVOR 'CONTENDER:JOB...' [OPTION...]: runs the jobs in one guest, which gets
# the OPTIONs of scripts/vm. The second serial port is for a load. khugepaged would wake up during
# one job or another, and add its work to that.
boot() {
	[[ $2 != *module:* ]] || "$top/scripts/module" "$1"
	"$top/scripts/vm" -f "$1" -t 3600 -d 16 -a null_blk.irqmode=0 -a transparent_hugepage=never \
		-q -chardev -q null,id=port -q -device -q isa-serial,chardev=port,index=1 "${@:3}" -- \
		"${bench@Q}/guest.sh ${programs@Q} $rounds ${2//$'\n'/ }"
}
