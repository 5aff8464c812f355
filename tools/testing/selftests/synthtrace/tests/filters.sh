# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The engine's filters against the kernel's own, which an event's file "filter" still has.

# answer FILE TEXT: writes TEXT, and sets REPLY to the cause of a refusal, or to nothing.
answer() {
	REPLY=''
	echo "$2" 2>"$scratch/stderr" >>"$1" || read -r REPLY <"$scratch/stderr"
	REPLY=${REPLY##*: }
}

# compare_matches FILTER: fires the events, and sets REPLY to the set of those that passed.
compare_matches() {
	local traced counted=0

	: >trace
	printf 'abaab\0' >/sys/kernel/debug/kinds
	read -rd '' traced <trace || :
	traced=${traced##*#}
	read -r REPLY <events/kinds/kinds/hist_json
	[[ ! $REPLY =~ \{\"bit\":\ ([0-9]+) ]] || counted=${BASH_REMATCH[1]}
	traced="${traced//kinds:/} 0"
	((REPLY = traced, REPLY == counted)) ||
		fail "$1" "$(printf 'the kernel passed %#x, and we %#x' "$REPLY" "$counted")"
}

test_random_filters_are_refused_and_match_as_in_the_kernel() {
	local event=events/kinds/kinds filter functions kernel refused=0 selective=0

	insmod "$O/modules/kinds.ko"
	functions=0x$(awk '$3 == "schedule" { print $1 }' /proc/kallsyms)
	on_module || functions+=' schedule nosuch'
	awk -f "$here/random-filters.awk" -v seed="${SEED:-1}" -v count="${FILTERS:-300}" \
		-v functions="$functions" >"$scratch/filters"
	echo 1 >$event/enable
	while read -r filter; do
		answer $event/filter "$filter"
		kernel=$REPLY
		: >$event/trigger
		answer $event/trigger "hist:keys=common_type:vals=bit:size=128 if $filter"
		[[ $REPLY == "$kernel" ]] ||
			fail "$filter" "the kernel: ${kernel:-accepted}" "we: ${REPLY:-accepted}"
		[[ -z $kernel ]] || { ((++refused)) && continue; }
		compare_matches "$filter"
		((selective += REPLY && REPLY != (1 << 48) - 1, 1))
	done <"$scratch/filters"
	: >$event/trigger
	echo 0 >$event/enable
	figure "of ${FILTERS:-300} filters, $refused were refused, and $selective passed some events only"
	holds 'filters of both kinds' "$refused * 10 > ${FILTERS:-300} && $selective * 5 > ${FILTERS:-300}"
	rmmod kinds
}
