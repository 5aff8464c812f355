#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The limits on a saved file, just under and far over, with memory and CPU time capped.
# This runs synthctl itself, since ASan needs more address space than the cap.
# shellcheck source=tools/testing/synthtrace/report/lib.sh
. ./lib.sh

io=$samples/io.hist
limit=$((512 << 20))

# capped MEBIBYTES ARGUMENT...
capped() (
	ulimit -v $(($1 << 10)) -t 30
	synthctl show "${@:2}"
)

# unread COMMAND...: its reader stops before the end, which makes it fail.
unread() { "$@" 2>/dev/null || true; }

# padded SIZE: the sample, below comment lines that bring it to SIZE bytes.
padded() {
	unread yes "#$(printf '%4000s' .)" | head -c $(($1 - $(stat -c %s "$io") - 1))
	echo
	cat "$io"
}

# long_row SIZE: saved JSON whose only row has SIZE bytes.
long_row() {
	local start='{"count": 1, "key": {"s": "' end='"}}'

	printf '{"format": 1, "rows": [%s%*s%s]}\n' "$start" $(($1 - ${#start} - ${#end})) x "$end"
}

expect 'a file of 512 MiB is read in 600 MiB' "$(synthctl show "$io")" "$(padded $limit | capped 600 -)"
refused 'one byte more is refused' 1 'larger than the limit of 512 MiB' \
	capped 600 <(unread padded $((limit + 1)))
refused 'so is an endless pipe' 1 'larger than the limit of 512 MiB' capped 600 <(unread yes)
truncate -s 100G huge
refused 'a file of 100 GiB is refused unread' 1 'larger than the limit of 512 MiB' capped 50 huge
refused 'a device is refused at once' 1 'binary or compressed' capped 50 /dev/zero
expect 'a JSON row of 1 MiB is read' 1 "$(capped 50 --json <(long_row $((1 << 20))) | jq .hits)"
refused 'one of 20 MiB is refused' 1 'larger than the limit of 1 MiB' \
	capped 80 <(unread long_row $((20 << 20)))
refused 'JSON nested a million deep is refused' 1 'nesting too deep' \
	capped 50 <(printf '{"format": 1, "x": ' && head -c 1000000 /dev/zero | tr '\0' '[')
refused 'a trigger with 10,000 keys is refused' 1 'more than 12 keys' \
	capped 50 <(hist_file "$(seq -s, -f k%g 10000)" hitcount </dev/null)
finish
