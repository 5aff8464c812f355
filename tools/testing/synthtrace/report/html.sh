#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The HTML page in headless Chromium, which is given no network.
# shellcheck source=tools/testing/synthtrace/report/lib.sh
. ./lib.sh

# browse TITLE,...: opens the page on standard input and clicks these headings.
browse() {
	sed "/^<title>/r "<(printf '<script>\n%s\n</script>\n' "$(<"$here/clicks.js")") >page.html
	[[ -s page.html ]] || return
	HOME=$scratch chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
		--disable-component-update --no-proxy-server --host-resolver-rules='MAP * ~NOTFOUND' \
		--user-data-dir="$scratch/profile" --enable-logging=stderr \
		--dump-dom "file://$scratch/page.html#$1" 2>&1 >/dev/null |
		sed -n 's/.*"page: \(.*\) :page".*/\1/p; t; /:CONSOLE/p'
}

expect 'a hierarchy sorts within its groups, and the heat map has every event' \
	'count nginx|103|102|cyclictest|104|kworker/0:1|101
count kworker/0:1|101|cyclictest|104|nginx|102|103
min kworker/0:1|101|nginx|102|103|cyclictest|104
scripts 2 images 0 bars 16
heat 5000' "$(rig measure 5 --hierarchy --format html | browse count,count,min)"
expect 'names stay text, and sort as text' \
	'comm </script>|<img src=x>|=1+1|@SUM(A1)|\x1b[31mred|\x5cx1b[31mred|a"b\|a;b c,d|bad\xff|café|} hitcount: 9
scripts 2 images 0 bars 0
heat 0' "$(awkward_names | show --format html - | browse comm)"
expect 'numbers sort exactly, and a script error would be seen' 'v 2|1|3
error' "$(printf '{ k: %10d } hitcount: 1  v: %s\n' 1 18446744073709551614 2 18446744073709551615 3 -5 |
	hist_file k hitcount,v | show --format html - | browse v,missing | sed -n 's/^error.*/error/; 1,2p')"
check 'the page refers to nothing outside itself' \
	prints_no '(?i)https?:|href=|src=|url\(|@import' rig measure 5 --format html
finish
