# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Completion for synthctl. The subcommands, options and names all come from the program.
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
		case $subcommand in
		latency | top) printf '%s\n' pid comm tgid cgroup cpu stack user_stack waker_stack none ;;
		why) printf '%s\n' pid tgid cgroup syscall wait culprit_pid stack user_stack waker_stack ;;
		esac
		for event in "${operands[@]}"; do
			_synthctl_ask list fields "$event"
		done
	} | while read -r name _; do
		echo "${cur%"${cur##*[,=]}"}$name"
	done
}

_synthctl_operands() {
	case $subcommand/${#operands[@]}/${operands[0]-} in
	top/0/) printf '%s\n' why latency pair count sql && _synthctl_ask list recipes ;;
	help/0/) _synthctl_ask --list-cmds ;;
	latency/0/) _synthctl_ask list recipes ;;
	list/0/) printf '%s\n' recipes events fields active ;;
	list/1/fields | pair/* | count/0/ | add/0/ | remove/0/ | show/0/ | diff/[01]/*) _synthctl_events ;;
	esac
}

# _synthctl_argument KIND: completes the argument of an option. cmd/help.c explains the kinds.
_synthctl_argument() {
	case $1 in
	file) _filedir ;;
	folder) _filedir -d ;;
	pid) _pids ;;
	process) _synthctl_offer < <(ps -e -o pid= && ps -e -o comm=) ;;
	unit) _synthctl_offer < <(find /sys/fs/cgroup -type d -regex '.*\.\(service\|scope\|slice\)' -printf '%f\n' 2>/dev/null) ;;
	user) _usergroup -u ;;
	event) _synthctl_offer < <(_synthctl_events) ;;
	field) _synthctl_offer < <(_synthctl_fields) ;;
	choice*) _synthctl_offer < <(tr ' ' '\n' <<<"${1#choice }") ;;
	esac
}

_synthctl() {
	# shellcheck disable=SC2034
	local cur prev words cword subcommand first=1 command=0 operands=() i name kind pending=none
	local -A kinds=()

	_init_completion -n := || return
	if ((cword == 1)); then
		_synthctl_offer < <(_synthctl_ask --list-cmds && echo help)
		return
	fi
	[[ $cword == 2 || ${words[1]}/${words[2]} != top/@(why|latency|pair|count|sql) ]] || first=2
	subcommand=${words[first]}
	while read -r name kind; do
		kinds[$name]=$kind
	done < <([[ $subcommand == help ]] || _synthctl_ask "${words[@]:1:first}" --list-opts)

	# $pending is the kind of argument that the word before is waiting for.
	for ((i = first + 1; i < cword; i++)); do
		if [[ $pending != none ]]; then
			pending=none
		elif [[ ${words[i]} == -- ]]; then
			until [[ ${COMP_WORDS[command++]} == -- ]]; do :; done
			_command_offset "$command"
			return
		elif [[ ${words[i]} =~ ^-[-a-zA-Z]+$ ]]; then
			pending=${kinds[${words[i]}]-none}
		elif [[ ${words[i]} != -?* ]]; then
			operands+=("${words[i]}")
		fi
	done

	if [[ $pending != none ]]; then
		_synthctl_argument "$pending"
	elif [[ $cur == -* ]]; then
		_synthctl_offer < <(printf '%s\n' "${!kinds[@]}" | grep -e '^--')
	else
		_synthctl_offer < <(_synthctl_operands)
		[[ $subcommand != @(show|diff) ]] || _filedir
	fi
}

complete -F _synthctl synthctl
