#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What can be checked of the module without a kernel.
set -u
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"
home=$TOP/kernel/trace/hist/glue/module
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# build_probes CODE: builds a file whose probes are CODE, and prints what became of them.
build_probes() {
	printf '0x0\t%s\t%s\tEXPORT_SYMBOL\n' exported vmlinux of_a_driver drivers/other >"$work/symvers"
	printf '#ifdef HIST_LEAVE_OUT\nint left_out;\n#else\n%s\n#endif\n' "$1" >"$work/probes.c"
	"$home/probes/compile.sh" nm "$work/symvers" cc -fno-pic -c -o "$work/probes.o" "$work/probes.c" \
		2>"$work/said"
	nm --defined-only "$work/probes.o" | cut -d ' ' -f 3
	grep -o 'warning: these probes are left out\|[a-z_]* is not exported' "$work/said" || true
}

# calling FUNCTION
calling() { build_probes "void $1(void); void probe(void) { $1(); }"; }

left_out=$'left_out\nwarning: these probes are left out'
expect 'probes that need an exported function are kept' probe "$(calling exported)"
expect "so are those that need one of the module's" probe "$(calling hist_tap_commit)"
expect 'probes that do not compile are left out' "$left_out" "$(build_probes 'struct private x;')"
expect 'so are those that need a private function' "$left_out"$'\nprivate is not exported' \
	"$(calling private)"
expect 'and those that need another module' "$left_out"$'\nof_a_driver is not exported' \
	"$(calling of_a_driver)"

reasons_are_documented() {
	local reason

	while read -r reason; do
		grep -Fx -- "$reason" "$TOP/Documentation/compatibility.rst" || fail "not there: $reason"
	done < <(sed -n 's/^[^#].*|//p' "$(dirname "$0")/excused" | sort -u)
}
check 'compatibility.rst has the reason for each test that is excused' reasons_are_documented

expect 'only compat/ knows kernel versions' "$home/compat" \
	"$(grep -rl 'LINUX_VERSION_CODE' "$TOP"/{kernel,include} | sed 's,/compat/.*,/compat,' | sort -u)"
finish
