#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# on-intel.sh [-c] FLAVOR haswell|icelake PROGRAM [ARGUMENT...]: on the host, boots a
# guest in which the kernel's own Intel PMU driver binds, and runs one of this
# folder's programs there. The Haswell has two threads on one core. With -c the
# counts are meaningless, but reading a counter costs no more than on hardware.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
top=${here%/tools/testing/*}
timing=0
[[ $1 != -c ]] || { timing=1 && shift; }
flavor=$1 out=$top/build/tests/$1/perf_groups
case $2 in
haswell) icelake=0 machine=(-c '2,threads=2' -q -cpu -q Haswell) ;;
icelake) icelake=1 machine=(-c 1 -q -cpu -q 'Icelake-Server,model=106') ;;
*) echo "on-intel.sh: no such CPU: $2" >&2 && exit 2 ;;
esac
arguments=("$out/$3" "${@:4}")
command="dmesg | grep -q 'Intel PMU driver' || { echo 'the driver did not bind'; exit 1; }"
((timing)) || command+="; insmod ${out@Q}/modules/intelregs.ko || exit"
command+="; O=${out@Q} ${here@Q}/with-pmu.sh ${arguments[*]@Q}"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$top/scripts/vm" -f "$flavor" -i -t 3000 "${machine[@]}" \
	-a 'nokaslr nmi_watchdog=0 mitigations=off cryptomgr.notests' -q -S \
	-q -chardev -q "socket,id=gdb,path=$work/gdb,server=on,wait=off" -q -gdb -q chardev:gdb \
	-- "$command" &
guest=$!
while [[ ! -S $work/gdb ]] && kill -0 $guest 2>/dev/null; do
	sleep 0.1
done
if ! timeout 300 gdb -batch -nx -ex "set \$icelake = $icelake" -ex "set \$timing = $timing" \
	-ex "target remote $work/gdb" -x "$here/intel.gdb" "$top/build/$flavor/obj/vmlinux" \
	>"$work/log" 2>&1; then
	tail "$work/log" >&2
	kill $guest
fi
wait $guest
