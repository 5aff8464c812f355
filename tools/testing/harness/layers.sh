#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The check of includes passes on a copy of the sources, and names each fault planted there.
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

hist=kernel/trace/hist
tool=tools/tracing/synthctl
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

enter_copy() {
	cd "$(mktemp -d -p "$work")" || exit
	tar -C "$TOP" -c scripts/{layers,layers.awk,lint-layers} kernel/trace "$tool" | tar -x
}

# says TEXT: the check fails, and TEXT is in the only line that it prints.
says() {
	local output status=0

	output=$(scripts/lint-layers 2>&1) || status=$?
	same 'the status' 1 "$status"
	[[ $output == *"$1"* && $output != *$'\n'* ]] || fail "wanted one line with: $1" "$output"
}

# refuses FILE LINE TEXT: with LINE added to FILE, the check says TEXT.
refuses() {
	enter_copy
	mkdir -p "${1%/*}"
	echo "$2" >>"$1"
	says "$3"
}

passes() {
	enter_copy
	scripts/lint-layers
}

refuses_cycle() {
	enter_copy
	echo '#include "two.h"' >"$1/one.h"
	echo '#include "three.h"' >"$1/two.h"
	echo '#include "one.h"' >"$1/three.h"
	says "a cycle of includes: $1/one.h -> $1/two.h -> $1/three.h -> $1/one.h"
}

refuses_circular_table() {
	enter_copy
	sed -i 's/^util:.*/& cmd/' scripts/layers
	says "$tool/util lists $tool/cmd, whose row comes later"
}

check 'the sources as they are' passes
check 'the engine includes upwards' refuses "$hist/data/planted.c" '#include "../spec/spec.h"' \
	"$hist/data/planted.c:1: scripts/layers does not let data include $hist/spec/spec.h"
check 'the engine includes a peer, with other spacing' refuses "$hist/run/run.c" \
	' # include"../read/copy.h" /* why not */' "let run include $hist/read/copy.h"
check 'a header beside the one that is allowed' refuses "$hist/bind/bind.c" \
	'#include "../../synth/synth.h"' 'let bind include kernel/trace/synth/synth.h'
check "common glue includes the core's private header" refuses "$hist/glue/common/task.c" \
	'#include "../../../trace.h"' 'let glue/common include kernel/trace/trace.h'
check 'synthetic events reach past hook.h' refuses kernel/trace/synth/emit.c \
	'#include "../hist/core/hist.h"' "include $hist/core/hist.h"
check 'synthctl includes upwards' refuses "$tool/result/row.c" '#include "view/view.h"' \
	"let result include $tool/view/view.h"
check 'synthctl does so by a relative path' refuses "$tool/result/row.c" \
	'#include "../view/view.h"' "let result include $tool/view/view.h"
check 'a folder without a row' refuses "$tool/planted/planted.c" '' 'is in no layer'
check 'a file outside the folders' refuses "$hist/planted.h" '' 'is in no layer'
check 'a header includes itself' refuses "$hist/base/pool.h" '#include "pool.h"' \
	"a cycle of includes: $hist/base/pool.h -> $hist/base/pool.h"
check 'a cycle of headers in the engine' refuses_cycle "$hist/data"
check 'a cycle of headers in synthctl' refuses_cycle "$tool/view"
check 'a table that allows a cycle of folders' refuses_circular_table
check 'a tree without sources' refuses scripts/layers '[scripts]' \
	'there is no C file in'
finish
