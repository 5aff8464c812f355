#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# compile.sh NM SYMVERS COMPILER ARGUMENT...: compiles a file of compiled probes. If the
# kernel's header does not build here, or needs a symbol that the kernel itself does not export,
# the file is compiled without its probes. Its events are then heard through perf, so a new
# kernel makes the module slower instead of keeping it from building.
nm=$1 symvers=$2
shift 2

object='' previous=''
for argument; do
	[ "$previous" != -o ] || object=$argument
	previous=$argument
done

# Prints the symbols that the object needs and cannot have. Those with hist_ are the module's.
missing_symbols() {
	"$nm" -u "$object" | awk '
		FILENAME != "-" { if ($3 == "vmlinux") exported[$2]; next }
		!($NF in exported) && $NF !~ /^(hist_|__this_module$)/ { print $NF }' "$symvers" -
}

case $object in
*.o) ;;
*) exec "$@" ;;
esac
if cause=$("$@" 2>&1); then
	[ -z "$cause" ] || echo "$cause" >&2
	cause=$(missing_symbols | sed 's/$/ is not exported/')
	[ -n "$cause" ] || exit 0
fi
echo "$object: warning: these probes are left out, and their events will cost more:" >&2
echo "$cause" | sed -n '/error\|not exported/s/^/    /p' | sed 3q >&2
exec "$@" -DHIST_LEAVE_OUT
