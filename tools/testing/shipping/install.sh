#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# synthctl as users get it: by "make install" in a clone, and as a package.
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

"$TOP/scripts/packages" install-test || exit
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root
unset FLAVOR KDIR

# has_everything PREFIX [SUFFIX OF THE MAN PAGES]
has_everything() {
	local page

	[[ -x $1/bin/synthctl && -s $1/share/bash-completion/completions/synthctl ]]
	for page in "$TOP"/Documentation/tools/synthctl/synthctl*.rst; do
		ls "$1/share/man/man1/$(basename "$page" .rst).1${2-}"
	done
}

# With a cache of its own, which shows whether the kernel was unpacked.
install_from_clone() {
	git clone -q "file://$TOP" "$work/clone"
	XDG_CACHE_HOME=$work/cache make -C "$work/clone" install DESTDIR=../root PREFIX=/clone
	rm -rf "$work/clone"
	has_everything "$root/clone"
	! compgen -G "$work/cache/synthtrace/linux-*"
}

install_from_package() {
	make -C "$TOP" deb
	dpkg-deb -x "$TOP"/build/deb/synthctl_*.deb "$root"
	has_everything "$root/usr" .gz
	grep -F -e '--config /etc/synthctl/serve.conf' "$root/lib/systemd/system/synthctl-serve.service"
	grep '^disk: ' "$root/etc/synthctl/serve.conf"
}

loads_module_for_kdir() {
	make -C "$TOP" module KDIR=build/debian/obj
	"$TOP/scripts/vm" -f debian -n 'insmod build/synthtrace.ko && grep -w synthtrace /proc/filesystems'
}

# investigates PREFIX ENGINE OPTION...
investigates() {
	"$TOP/scripts/vm" "${@:3}" -o "$root" "tools/testing/shipping/investigate /run/out$1/bin/synthctl $2"
}

mkdir "$root"
check 'make install in a clone, with no kernel source' install_from_clone
check 'that synthctl investigates on our kernel' investigates /clone builtin -f default
check 'make module for a KDIR gives one that loads' loads_module_for_kdir
check 'make deb' install_from_package
check 'lintian finds no error' lintian --fail-on error "$TOP"/build/deb/*.deb
check "the package's synthctl investigates on Debian's kernel" investigates /usr module -f debian
check 'it does so without the module too' investigates /usr user -f debian -n
finish
