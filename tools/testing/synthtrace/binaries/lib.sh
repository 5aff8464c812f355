# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Moves to an empty folder, which goes away at the end.
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch" || exit

# section SAMPLE NAME: prints the bytes of a section of a file in $O.
section() {
	local offset size

	read -r offset size < <(llvm-readelf -SW "$O/$1" |
		awk -v name="$2" '{ sub(/.*\] /, "") } $1 == name { print $4, $5 }')
	dd if="$O/$1" iflag=skip_bytes,count_bytes skip=$((0x$offset)) count=$((0x$size)) status=none
}
