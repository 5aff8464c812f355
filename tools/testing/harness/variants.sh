#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The kernel links, without a warning, in the configurations that no guest boots.
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

obj=$TOP/build/tiny/obj
parts=(trace/hist/ trace/synth/ trace/ring_buffer_nest.o events/groups
	trace/trace_events_hist.o trace/trace_events_synth.o)

# links VARIANT PART...: the kernel has these of the parts, and no other.
links() {
	local part objects found=()

	FRAGMENTS=${1:+$TOP/configs/variant/$1.config} "$TOP/scripts/kernel" tiny -s vmlinux
	objects=$(ar t "$obj/vmlinux.a")
	for part in "${parts[@]}"; do
		[[ $objects != *"kernel/$part"* ]] || found+=("$part")
	done
	echo "linked: ${found[*]}"
	[[ ${found[*]} == "${*:2}" ]]
}

check 'our code' links '' trace/hist/ trace/synth/ trace/ring_buffer_nest.o events/groups
expect 'that was 32-bit, without SMP and without cgroups' CONFIG_X86_32=y \
	"$(grep -E '^CONFIG_(X86_32|SMP|CGROUPS)=' "$obj/.config")"
check 'synthetic events alone' links synth-only trace/synth/ trace/ring_buffer_nest.o events/groups
check 'neither' links neither events/groups
check "stock's implementations" links stock trace/trace_events_hist.o trace/trace_events_synth.o
finish
