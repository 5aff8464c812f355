#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# series.sh [build]: the series of "make patches" applies to Debian's source and
# gives the kernel that we test. With "build", it also links after each patch.
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"
# shellcheck source=scripts/lib.sh
. "$TOP/scripts/lib.sh"

series=$build/patches

apply() { patch -p1 --fuzz=0 --no-backup-if-mismatch -d "$tree" <"$series/$1"; }

# The files that the series touches, as Debian has them.
copy_touched() {
	sed -n 's,^--- a/\([^[:space:]]*\).*,\1,p' "$series"/*.patch | sort -u |
		tar -C "$KSRC" -cT - | tar -C "$tree" -x
}

gives_our_kernel() {
	local name

	copy_touched
	for name in "${names[@]}"; do
		apply "$name"
	done
	mkdir "$work/overlay"
	"$top/scripts/overlay" "$work/overlay"
	diff -r "$tree" "$work/overlay"
}

passes_checkpatch() {
	cd "$work"
	"$KSRC/scripts/checkpatch.pl" --strict --no-tree --quiet --terse --show-types --no-summary \
		"${checkpatch_on_patches[@]}" "$series"/*.patch
}

links() {
	kbuild -s olddefconfig
	kbuild -s vmlinux
}

links_with() {
	apply "$1"
	links
}

start_from_debian() {
	cp -al "$KSRC/." "$tree"
	kbuild -s tinyconfig
	cat "$top"/configs/{lean,flavor/tiny}.config >>"$tree/obj/.config"
	links
}

# Beside the source, which a tree is hard links to.
work=$(mktemp -d -p "$cache")
trap 'rm -rf "$work"' EXIT
tree=$work/tree
mkdir "$tree"
check 'make patches' make -C "$top" patches
mapfile -t names <"$series/series"
if [[ ${1-} == build ]]; then
	check 'checkpatch --strict passes the series' passes_checkpatch
	set_toolchain tiny
	check "Debian's source links" start_from_debian
	for name in "${names[@]}"; do
		check "links with $name" links_with "$name"
	done
	expect 'the last patch turns our code on' 2 \
		"$(grep -cE '^CONFIG_(HIST|PERF_GROUPS)_SYNTHTRACE=y' "$tree/obj/.config")"
else
	check 'the series applies without fuzz and gives the kernel that we test' gives_our_kernel
fi
finish
