# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Disks and volumes of each kind for the tests of block I/O, and their own statistics.
# The guest has /dev/vda. Nothing here is undone, so each test takes new names.

null_disks=/sys/kernel/config/nullb
cgroups=/sys/fs/cgroup

modprobe -a null_blk nvme zram dm-mod raid0
[[ -d $null_disks ]] || mount -t configfs none /sys/kernel/config
[[ -e $cgroups/cgroup.procs ]] || mount -t cgroup2 none $cgroups
echo +io +memory >$cgroups/cgroup.subtree_control

# null_disk NAME [KNOB=VALUE...]: /dev/NAME, of 64 MiB
null_disk() {
	local knob

	mkdir "$null_disks/$1"
	for knob in size=64 "${@:2}" power=1; do
		echo "${knob#*=}" >"$null_disks/$1/${knob%=*}"
	done
}

# mapped NAME TABLE_LINE...: sets volume to the kernel's name for it, such as dm-0.
mapped() {
	local file

	printf '%s\n' "${@:2}" | dmsetup create --noudevsync "$1"
	for file in /sys/block/dm-*/dm/name; do
		[[ $(<"$file") != "$1" ]] || volume=${file:11:-8}
	done
}

# striped NAME DISK DISK: an md RAID0 with chunks of 64 KiB and no superblock
striped() {
	local md=/sys/block/$1/md slot=0 disk

	echo "$1" >/sys/module/md_mod/parameters/new_array
	echo none >"$md/metadata_version"
	echo raid0 >"$md/level"
	echo 2 >"$md/raid_disks"
	echo 65536 >"$md/chunk_size"
	for disk in "${@:2}"; do
		cat "/sys/block/$disk/dev" >"$md/new_dev"
		echo 65536 >"$md/dev-$disk/size"
		echo $((slot++)) >"$md/dev-$disk/slot"
	done
	echo active >"$md/array_state"
}

# throttled NAME DISK LIMIT: a cgroup with that line in io.max
throttled() {
	mkdir "$cgroups/$1"
	echo "$(<"/sys/block/$2/dev") $3" >"$cgroups/$1/io.max"
}

# in_cgroup NAME COMMAND...
in_cgroup() { (echo 0 >"$cgroups/$1/cgroup.procs" && exec "${@:2}"); }

# read_disk DISK SIZE COUNT [OPERAND...], and likewise write_disk
read_disk() { dd if="/dev/$1" of=/dev/null bs="$2" count="$3" iflag=direct status=none "${@:4}"; }
write_disk() { dd if=/dev/zero of="/dev/$1" bs="$2" count="$3" oflag=direct status=none "${@:4}"; }

remember_diskstats() { diskstats_before=$(</proc/diskstats); }

# diskstats DISK: sets reads, writes, discards, flushes, sectors, read_ms and write_ms to what
# /proc/diskstats has counted since remember_diskstats.
diskstats() {
	local line old=() new=() change=() i

	while read -ra line; do
		[[ ${line[2]} != "$1" ]] || old=("${line[@]}")
	done <<<"$diskstats_before"
	while read -ra line; do
		[[ ${line[2]} != "$1" ]] || new=("${line[@]}")
	done </proc/diskstats
	((${#new[@]})) || fail "no $1 in /proc/diskstats"
	for i in {3..19}; do
		change[i]=$((new[i] - ${old[i]:-0}))
	done
	reads=${change[3]} writes=${change[7]} discards=${change[14]} flushes=${change[18]}
	sectors=$((change[5] + change[9] + change[16])) read_ms=${change[6]} write_ms=${change[10]}
}
