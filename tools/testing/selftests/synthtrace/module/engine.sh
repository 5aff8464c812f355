# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What a test must know if it runs under on-module. With the built-in engine all this does nothing.

module_files=/sys/kernel/synthtrace
excuses=$(dirname "${BASH_SOURCE[0]}")/excused
excuses=$(realpath "$excuses")

on_module() { [[ ${ENGINE-} == module ]]; }

# excused NAME: whether the file "excused" has that test. Sets REPLY to the reason.
excused() {
	local name release reason

	on_module || return
	while IFS='|' read -r name release reason; do
		# shellcheck disable=SC2053
		[[ $1 == $name && $(</proc/sys/kernel/osrelease) == ${release:-*} ]] || continue
		REPLY=$reason
		return 0
	done <"$excuses"
	return 1
}

# check_engine NAME COMMAND...: like check, but skips what is excused.
check_engine() {
	if excused "$1"; then skip "$1" "$REPLY"; else check "$@"; fi
}

# Removes all that is set up in the module, which keeps instances and events from going away.
# A trigger whose variables are in use goes in a later pass than its readers.
wipe_module() {
	local i file lines left

	on_module || return 0
	for _ in {1..9}; do
		left=''
		for file in "$module_files"/{,instances/*/}events/*/*/trigger; do
			[[ -e $file ]] || continue
			mapfile -t lines <"$file"
			[[ ${lines[0]} != '#'* ]] || continue
			left=1
			for ((i = ${#lines[@]} - 1; i >= 0; i--)); do
				echo "!${lines[i]% \[*\]}" 2>/dev/null >>"$file" || :
			done
		done
		[[ $left ]] || break
	done
	for file in "$module_files"/{,instances/*/}events/synthetic/enable; do
		[[ ! -e $file ]] || echo 0 >"$file"
	done
	for file in "$module_files"/{,instances/*/}hist_{target,calls}; do
		[[ ! -e $file ]] || : >"$file"
	done
	: >"$module_files/synthetic_events"
}
