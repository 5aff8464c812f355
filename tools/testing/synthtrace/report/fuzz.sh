#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# fuzz.sh OPTION...: runs the fuzzer from the samples, with these options of libFuzzer's.
# An input that fails is left in $O.
# shellcheck disable=SC2317
# shellcheck source=tools/testing/synthtrace/report/lib.sh
. ./lib.sh

mkdir corpus
cp "$samples"/* corpus/
awkward_names >corpus/names
sed '/^#/d; s/^/> /; 8a ...' "$samples/stacks.hist" >corpus/pasted
show --json "$samples/sketches.json" >corpus/sketches-saved.json
show --json "$samples/stacks.hist" >corpus/stacks.json
rig diff --json "$samples/io.hist" "$samples/io.hist" >corpus/diff.json
for file in "$TOP"/tools/testing/selftests/synthtrace/conformance/cases/{keys,values,actions}-*.expected; do
	recorded_histograms "$file" | sed -n '1,/Dropped:/p' >"corpus/${file##*/}"
done

fuzz() {
	if ! "$O/fuzz" -max_len=4096 -timeout=60 -close_fd_mask=2 -artifact_prefix="$O/" "$@" corpus \
		2>log; then
		tail -n 60 log
		return 1
	fi
	figure "hist text and JSON fuzzer: $(grep ^Done log)"
}

check 'no input crashes, leaks or gives JSON that cannot be read' fuzz "$@"
finish
