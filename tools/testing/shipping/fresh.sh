#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# fresh.sh [GOAL...]: "make demo" and "make test", or these goals, in a clone on a
# minimal Debian 12, where a package that we forgot to list is missing. It takes
# the host's apt settings, but no cache, so its times are those of a first run.
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

((EUID == 0)) || skip_all 'debootstrap and chroot need root'
(($#)) || set -- demo test
"$TOP/scripts/packages" fresh-test || exit
root=$(mktemp -d -p /var/tmp)
trap 'rm -rf --one-file-system "$root"' EXIT

# The mounts end with the namespace.
inside() {
	# shellcheck disable=SC2016
	unshare --mount bash -ec '
		mount --bind "$1" "$1"
		mount -t proc proc "$1/proc"
		mount --rbind /dev "$1/dev"
		exec chroot "$@"' - "$root" env -i HOME=/root PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 \
		${http_proxy:+"http_proxy=$http_proxy"} "$@"
}

bootstrap() {
	local mirror

	# shellcheck disable=SC2016
	mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Codename: bookworm' | sed -n 1p)
	chmod 755 "$root"
	debootstrap --variant=minbase --include=git,make bookworm "$root" "$mirror"
	# The kernel's source is in bookworm-security, which an installer would have added.
	# shellcheck disable=SC2016
	apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
		sort -u >"$root/etc/apt/sources.list"
	apt-config dump Acquire::http >"$root/etc/apt/apt.conf.d/host"
	cp /etc/hosts "$root/etc"
	git clone -q "file://$TOP" "$root/root/synthtrace"
}

makes() {
	local began=$SECONDS

	inside make -C /root/synthtrace --no-print-directory "$1"
	figure "make $1 on a fresh Debian 12 took $((SECONDS - began)) s"
}

check 'debootstrap' bootstrap
for goal; do
	check "make $goal" makes "$goal"
done
finish
