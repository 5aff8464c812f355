#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# dkms-guest.sh install|remove: what a user does in each of the two boots of dkms.sh.
exec >/dev/ttyS1 2>&1
stty -F /dev/ttyS1 -onlcr 115200
cd /root || exit
# shellcheck source=tools/testing/ktap.sh
. ./ktap.sh
# ccache tells locales apart, and its cache was filled without one.
unset LANG
mapfile -t environment <environment
export "${environment[@]?}"

apt_get() { apt-get -y --no-install-recommends "$@"; }

# measures ENGINE: a task that sleeps 20 times waits for a CPU about as often.
measures() {
	synthctl latency runq --json -o result.json -- \
		bash -c 'exec 3<> <(:); for i in {1..20}; do read -t 0.05 -u 3; done; true'
	same 'the engine' "$1" "$(jq -r .engine result.json)"
	jq -e '[.rows[].count] | add >= 20' result.json
	synthctl why -o result.json -- sleep 0.5 2>/dev/null
	jq -e 'any(.rows[]; .key.state == "sleep" and .max >= 0.5e9)' result.json
}

scrape() {
	exec {server}<>/dev/tcp/127.0.0.1/9746 || return
	printf 'GET /metrics HTTP/1.0\r\n\r\n' >&"$server"
	cat <&"$server" >page
}

count_up() { awk '/^synthctl_up/ { up += $NF } END { print up + 0 }' page; }

# The package's own configuration, under the limits of its unit.
serves() {
	local measurements

	measurements=$(grep -c '^[a-z]' /etc/synthctl/serve.conf)
	same 'the unit at first' disabled "$(systemctl is-enabled synthctl-serve || true)"
	systemctl enable --now synthctl-serve
	for _ in {1..120}; do
		sleep 1
		! (scrape) 2>/dev/null || (($(count_up) < measurements)) || break
	done
	same 'the measurements that are up' "$measurements" "$(count_up)"
	grep -w synthtrace /proc/modules
	systemctl disable --now synthctl-serve
	same 'how it ended' success "$(systemctl show -P Result synthctl-serve)"
	none 'instances left' "$(ls /sys/kernel/tracing/instances)"
}

upgrade_kernel() {
	local release

	apt_get install linux-{image,headers}-6.12-amd64
	release=$(basename /lib/modules/6.12.*)
	dkms status -k "$release" synthtrace | grep ': installed'
	modinfo -k "$release" -F vermagic synthtrace | grep -F "$release "
}

is_signed() { modinfo -F signer synthtrace | grep DKMS; }

# Under lockdown, as under Secure Boot, the kernel refuses a key that nobody has enrolled.
explains_refusal() {
	echo integrity >/sys/kernel/security/lockdown
	measures user 2>said
	same 'lines about the signature' 1 "$(grep -c mokutil said)"
}

remove_while_in_use() {
	mount -t synthtrace none /sys/kernel/synthtrace
	echo 'hist:keys=pid' >>/sys/kernel/synthtrace/events/sched/sched_waking/trigger
	apt_get remove synthtrace-dkms
	prints_no synthtrace cat /proc/{modules,mounts,filesystems} /lib/modules/*/modules.{dep,alias}
	none 'files left' "$(find /usr/src /usr/lib/modules /var/lib/dkms -name '*synthtrace*')"
}

purge() {
	apt_get purge synthctl synthtrace-dkms
	none 'files left' "$(find / -xdev -path /root -prune -o \( -name '*synthtrace*' -o -name '*synthctl*' \) -print)"
}

case $1 in
install)
	expect 'Linux 6.1 runs' 6.1 "$(uname -r | cut -d . -f 1,2)"
	check 'apt installs the two packages' apt_get install ./*.deb
	check 'DKMS has signed the module' is_signed
	check 'synthctl uses the module with no reboot' measures module
	check 'the module then unloads' rmmod synthtrace
	check 'the unit loads it, serves, and leaves nothing' serves
	check 'the module unloads again' rmmod synthtrace
	check 'under lockdown synthctl says why it cannot, and still measures' explains_refusal
	check 'a kernel upgrade builds the module again' upgrade_kernel
	;;
remove)
	expect 'Linux 6.12 runs' 6.12 "$(uname -r | cut -d . -f 1,2)"
	check 'synthctl uses the module' measures module
	check 'removing its package unloads it, though it is mounted' remove_while_in_use
	check 'synthctl then measures by itself' measures user
	check 'nothing of the two packages is left' purge
	;;
esac
finish
