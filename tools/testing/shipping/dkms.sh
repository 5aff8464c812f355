#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The two packages on a fresh Debian 12 that boots from a disk of its own, with Linux 6.1
# and after an upgrade with 6.12. dkms-guest.sh has the checks. Emulation is slow, so what
# the packages depend on is installed beforehand, the upgrade is downloaded, and the
# guest's compiler gets a warm cache.
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

((EUID == 0)) || skip_all 'mmdebstrap and chroot need root'
"$TOP/scripts/packages" vm dkms-test || exit
work=$(mktemp -d -p /var/tmp)
trap 'rm -rf --one-file-system "$work"' EXIT
root=$work/root disk=$work/disk
environment=(PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive ${http_proxy:+"http_proxy=$http_proxy"}
	DEBIAN_KERNEL_USE_CCACHE=1 CCACHE_DIR=/root/ccache 'CCACHE_SLOPPINESS=include_file_ctime,include_file_mtime')

# The mounts end with the namespace.
apt_get() {
	# shellcheck disable=SC2016
	unshare --mount bash -ec 'mount -t proc proc "$1/proc"; mount --rbind /dev "$1/dev"; exec chroot "$@"' \
		- "$root" env -i "${environment[@]}" apt-get -y "$@"
}

# Without the drivers that this machine has no use for, depmod and the initramfs are quick.
bootstrap() {
	local options=(--dpkgopt=force-unsafe-io) folder

	for folder in drivers net sound; do
		options+=("--dpkgopt=path-exclude=*/modules/*/kernel/$folder/*")
	done
	for folder in block virtio; do
		options+=("--dpkgopt=path-include=*/modules/*/kernel/drivers/$folder/*")
	done
	apt-config dump Acquire::http >"$work/apt.conf"
	# shellcheck disable=SC2016
	apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) main' 'Origin: Debian' | sort -u |
		mmdebstrap --mode=root --variant=minbase "${options[@]}" --aptopt="$work/apt.conf" \
			--include=linux-image-amd64,systemd-sysv,zstd,jq,ccache bookworm "$root" -
	cp /etc/hosts "$root/etc"
	apt_get update
}

# would_install OPTION...: what apt adds to the two packages.
would_install() {
	local packages=("$root"/root/*.deb)

	apt_get --simulate "$@" install "${packages[@]#"$root"}" | awk '/^Inst / && $2 !~ /^synth/ { print $2 }'
}

install_dependencies() {
	local needed recommended

	cp "$TOP"/build/deb/*.deb "$root/root"
	mapfile -t needed < <(would_install --no-install-recommends)
	mapfile -t recommended < <(would_install | grep -E '^(linux-headers-|openssl$)')
	[[ " ${recommended[*]} " == *" linux-headers-$(ls "$root/lib/modules") "* ]] ||
		fail "the kernel's headers are not among: ${recommended[*]}"
	apt_get --no-install-recommends install "${needed[@]}" "${recommended[@]}"
	apt_get clean
	apt_get --no-install-recommends --download-only install linux-{image,headers}-6.12-amd64
}

# DKMS builds for both kernels in a copy of the root, of which only the cache is kept.
warm_cache() {
	local root=$work/rehearsal environment=("${environment[@]}" INITRD=No) packages

	cp -a "$work/root" "$root"
	packages=("$root"/root/*.deb)
	apt_get --no-install-recommends install linux-{image,headers}-6.12-amd64
	apt_get --no-install-recommends install "${packages[@]#"$root"}"
	mv "$root/root/ccache" "$work/root/root"
	rm -rf --one-file-system "$root"
}

make_disk() {
	printf '%s\n' "${environment[@]}" >"$root/root/environment"
	install -D -t "$root/root" dkms-guest.sh "$TOP/tools/testing/ktap.sh"
	mke2fs -q -t ext4 -d "$root" "$disk" 4G
	rm -rf --one-file-system "$root"
}

# boot PART: starts the kernel that a boot loader would, and runs that part of dkms-guest.sh.
boot() {
	local file target status=0

	for file in vmlinuz initrd.img; do
		target=$(debugfs -R "stat /$file" "$disk" | sed -n 's/^Fast link dest: "\(.*\)"/\1/p')
		debugfs -R "dump /$target $work/$file" "$disk"
	done
	qemu-system-x86_64 -accel tcg,thread=single -nodefaults -display none -no-reboot -smp 2 -m 2048 \
		-kernel "$work/vmlinuz" -initrd "$work/initrd.img" \
		-drive "file=$disk,format=raw,if=virtio,cache=unsafe" \
		-serial "file:$work/console" -serial "file:$work/output" \
		-append "root=/dev/vda rw console=ttyS0 loglevel=5 panic=-1 oops=panic no_timer_check tsc=reliable
			mitigations=off systemd.run=\"/root/dkms-guest.sh $1\" systemd.run_success_action=poweroff
			systemd.run_failure_action=poweroff" || status=$?
	if ((status)) || ! grep -q 'reboot: Power down' "$work/console" ||
		grep -E 'WARNING:|BUG:' "$work/console"; then
		tail -n 60 "$work/console"
		return 1
	fi
}

# run_part PART: boots, and gives the guest's results as this suite's.
run_part() {
	local verdict text

	check "the disk boots to $1" boot "$1"
	note "$(<"$work/output")"
	while read -r verdict text; do
		ktap_result "$text" "${verdict/PASS/}"
	done < <(awk -v status=0 -v goal=soak -f "$TOP/scripts/tap.awk" "$work/output")
}

check 'make deb' make -C "$TOP" deb
check 'a fresh Debian 12' bootstrap
check "the packages bring the kernel's headers" install_dependencies
check 'DKMS builds for both kernels in a chroot' warm_cache
check 'its disk' make_disk
run_part install
run_part remove
finish
