#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# fuzz.sh GROUP OPTION...: runs each target of a group with these options of libFuzzer's. The
# targets share the time of -max_total_time. An input that fails is left in $O, and is played again
# by the command in the test's log.
# shellcheck disable=SC2317
# shellcheck source=tools/testing/synthtrace/binaries/lib.sh
. ./lib.sh

# A target is FUZZER [SAMPLE [SECTION]]. program.h tells what the last two mean.
case $1 in
probes)
	targets=('probes '{x86_64,i386}.so 'probes '{x86_64,aarch64}'.so .note.stapsdt'
		'probes x86_64.so '{.text,.symtab,.strtab})
	;;
frames)
	targets=('frames '{x86_64,i386}.so 'frames '{x86_64,aarch64}'.so .eh_frame'
		'frames x86_64.so .eh_frame_hdr')
	;;
tables) targets=(jit_map 'btf types.o .BTF') ;;
esac

options=()
for option in "${@:2}"; do
	[[ $option != -max_total_time=* ]] || option=${option%=*}=$((${option#*=} / ${#targets[@]} + 1))
	options+=("$option")
done

seed() {
	if [[ $3 ]]; then
		section "$2" "$3"
	elif [[ $2 ]]; then
		cat "$O/$2"
	else
		printf '%s\n' '1000 40 Interpreter' '0x1008 10 LazyCompile:*main app.js:1' '2000 0 empty'
	fi
}

fuzz() {
	local corpus command=(env "SAMPLE=$O/$2" "SECTION=$3" "$O/fuzz_$1")

	corpus=$(mktemp -dp .)
	seed "$@" >"$corpus/seed"
	if ! "${command[@]}" -max_len=16384 -timeout=60 -artifact_prefix="$O/" "${options[@]}" "$corpus" \
		>/dev/null 2>log; then
		tail -n 60 log
		fail "To repeat it: ${command[*]} INPUT"
	fi
	figure "binaries, $*: $(grep ^Done log)"
}

for target in "${targets[@]}"; do
	read -ra words <<<"$target"
	check "no fault in $target" fuzz "${words[@]}"
done
finish
