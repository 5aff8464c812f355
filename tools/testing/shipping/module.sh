#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What "make module" says when it cannot build, and what a guest's modprobe finds.
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset FLAVOR KDIR

# refuses TEXT ARGUMENT...
refuses() {
	local said status=0

	said=$(make -C "$TOP" module "${@:2}" 2>&1) || status=$?
	same 'the status' 2 "$status"
	grep -F -- "$1" <<<"$said"
}

names_missing_headers() {
	printf '#!/bin/sh\necho 6.1.0-0-absent\n' >"$work/uname"
	chmod +x "$work/uname"
	PATH=$work:$PATH refuses 'apt install linux-headers-6.1.0-0-absent'
}

is_not_installed() {
	"$TOP/scripts/vm" -f debian -n -c 1 'modprobe null_blk && ! modprobe synthtrace'
}

check 'missing headers are named' names_missing_headers
check 'a KDIR without a kernel is refused' refuses "$work has neither" KDIR="$work"
check 'a patched kernel is refused' refuses "not for 'default'" FLAVOR=default
check 'an unknown flavor is refused' refuses "no flavor 'debian-5'" FLAVOR=debian-5
check "with -n a guest has Debian's modules, and not ours" is_not_installed
finish
