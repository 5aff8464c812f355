# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Reads the file "jobs" into job_names, and into job, which is indexed by
# NAME.KEY. The lines of a repeated key are joined by newlines.

job_names=()
declare -A job

read_jobs() {
	local key text name

	while read -r key text; do
		case $key in
		'' | '#'*) ;;
		'['*)
			name=${key//[][]/}
			job_names+=("$name")
			;;
		*) job[$name.$key]+=${job[$name.$key]:+$'\n'}$text ;;
		esac
	done <"${BASH_SOURCE[0]%/*}/jobs"
	for name in "${job_names[@]}"; do
		[[ -z ${job[$name.synthctl]-} ]] ||
			: "${job[$name.measure]:=command}" "${job[$name.on]:=default module user}"
		: "${job[$name.measure]:=added}" "${job[$name.count]:=rows}" "${job[$name.cpus]:=1}" \
			"${job[$name.fewer]:=1}" "${job[$name.on]:=stock default debian module}"
	done
}

# takes_part CONTENDER JOB
takes_part() { [[ " ${job[$2.on]-} " == *" $1 "* || ${job[$2.$1]-} ]]; }

read_jobs
