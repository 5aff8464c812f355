# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Completion for synthctl. Names come from the program, so they are the running kernel's.
# shellcheck disable=SC2154

# Offers the lines of standard input that start with what is typed. They are never expanded.
_synthctl_offer() {
	local line

	while read -r line _; do
		[[ $line != "$cur"* ]] || COMPREPLY+=("$line")
	done
	__ltrim_colon_completions "$cur"
}

_synthctl_ask() { "${words[0]}" "$@" 2>/dev/null; }

# With and without their system.
_synthctl_events() { _synthctl_ask list events | sed 'p; s/.*://'; }

# The fields of the events on the line, after what the list already has.
_synthctl_fields() {
	local event name

	{
		[[ $subcommand != latency ]] || printf '%s\n' pid comm tgid cgroup cpu stack none
		for event in "${operands[@]}"; do
			_synthctl_ask list fields "$event"
		done
	} | while read -r name _; do
		echo "${cur%"${cur##*[,=]}"}$name"
	done
}

_synthctl_operands() {
	case $subcommand/${#operands[@]}/${operands[0]-} in
	top/0/) printf '%s\n' latency pair count sql && _synthctl_ask list recipes ;;
	latency/0/) _synthctl_ask list recipes ;;
	list/0/) printf '%s\n' recipes events fields active ;;
	list/1/fields | pair/[01]/* | count/0/ | add/0/ | remove/0/ | show/0/) _synthctl_events ;;
	esac
}

_synthctl() {
	# shellcheck disable=SC2034
	local cur prev words cword subcommand first=1 command=0 operands=() i

	_init_completion -n := || return
	if ((cword == 1)); then
		_synthctl_offer < <(printf '%s\n' latency pair count sql top show diff list define add \
			remove clean help)
		return
	fi
	[[ $cword == 2 || ${words[1]}/${words[2]} != top/@(latency|pair|count|sql) ]] || first=2
	subcommand=${words[first]}
	for ((i = first + 1; i < cword; i++)); do
		if [[ ${words[i]} == -- ]]; then
			until [[ ${COMP_WORDS[command++]} == -- ]]; do :; done
			_command_offset "$command"
			return
		fi
		[[ ${words[i]} == -* ||
			${words[i - 1]} == -!(a|-all-cpus|-json|-hierarchy|-dry-run|-force) ]] ||
			operands+=("${words[i]}")
	done

	case $prev in
	-o | --output | --capture) _filedir ;;
	-p | --pid | -t | --tid) _pids ;;
	-u | --uid) _usergroup -u ;;
	-G | --cgroup) _filedir -d ;;
	--format) _synthctl_offer < <(printf '%s\n' table json csv folded html prometheus) ;;
	--switch-on | --switch-off) _synthctl_offer < <(_synthctl_events) ;;
	--key | --sum | --by | --time) _synthctl_offer < <(_synthctl_fields) ;;
	*)
		if [[ $cur == -* ]]; then
			[[ $subcommand != top ]] || subcommand=latency
			_synthctl_offer < <(_synthctl_ask "$subcommand" --help | sed '/^Example/,$d' |
				grep -oE -- '--[a-z][a-z-]+' | sort -u)
		else
			_synthctl_offer < <(_synthctl_operands)
			[[ $subcommand != @(show|diff) ]] || _filedir
		fi
		;;
	esac
}

complete -F _synthctl synthctl
