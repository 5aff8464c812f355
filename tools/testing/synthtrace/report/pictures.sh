#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The pictures of the HTML page, as Chromium lays them out, and under its mouse.
# shellcheck disable=SC2317,SC2016
# shellcheck source=tools/testing/synthtrace/report/lib.sh
. ./lib.sh
# shellcheck source=tools/testing/synthtrace/report/browser.sh
. "$here/browser.sh"

# page NAME ARGUMENT...
page() {
	show -o "$1.html" "${@:2}"
	visit "$1.html"
}

# widths SELECTOR: each visible element's text and its left end and width, in percent of its parent.
widths() {
	value "all('$1').filter(e => e.offsetWidth).map(e => {
		const own = e.getBoundingClientRect(), whole = e.parentNode.getBoundingClientRect();
		const percent = pixels => Math.round(100 * pixels / whole.width);
		return e.textContent + ' ' + percent(own.x - whole.x) + '+' + percent(own.width);
	}).join(', ')"
}

texts() { value "all('$1').map(e => e.textContent).join('|')"; }
box() { echo "all('.plot button').find(e => !e.hidden && e.textContent === '$1')"; }

why >why.json <<'END'
api|lock|flusher|500|0|futex_wait+0x1/0x9;do_futex+0x2/0x9
api|running||200|0|
api|network|wrk|300|300|ep_poll+0x3/0x9;do_epoll_wait+0x4/0x9
flusher|disk|vda|600|0|io_schedule+0x5/0x9;write_pages+0x6/0x9;fsync+0x7/0x9
flusher|disk|vda|200|0|io_schedule+0x5/0x9;commit+0x8/0x9;fsync+0x1/0x9
flusher|runnable|gzip|200|0|
END

states() {
	page states why.json
	screenshot why.png
	same 'the threads' 'flusher|api' "$(texts '.lane b')"
	same 'their bars' 'disk: vda 0+80, runnable: gzip 80+20, lock: flusher 0+50, running 50+20, network: wrk 70+30' \
		"$(widths '.lane span')"
	same 'what is pale' 'network: wrk' "$(texts '.lane .idle')"
}

flame() {
	local whole

	page flame why.json
	whole=$(widths '.flame .plot button')
	[[ $whole == 'all 0+100, api 0+50, lock 0+25, flusher 0+25, do_futex 0+25, futex_wait 0+25, '* ]]
	[[ $whole == *', fsync 50+40, commit 50+10, io_schedule 50+10, write_pages 60+30, '* ]]
	click "$(box fsync)"
	screenshot zoomed.png
	same 'after a click' 'all 0+100, flusher 0+100, disk 0+100, vda 0+100, fsync 0+100, commit 0+25, io_schedule 0+25, write_pages 25+75, io_schedule 25+75' \
		"$(widths '.flame .plot button')"
	click "$(box all)"
	same 'after a click on the first box' "$whole" "$(widths '.flame .plot button')"
	click "all('.flame input')[0]"
	ask Input.insertText '{"text": "io_sch"}'
	same 'what a search finds' '40.0%' "$(texts output)"
}

timeline() {
	page timeline "$samples/explained.json"
	screenshot timeline.png
	same 'the lanes' 'logger 77|flusher 80' "$(texts '.names b')"
	same 'the steps' 'the whole sample 0+100, running 0+1, lock: flusher 80 1+99, running 1+1, disk: vda 2+89, runnable: gzip 90 91+9, runnable 99+1' \
		"$(widths '.steps .plot button')"
	same 'the lane that each lies beside' '|logger 77|logger 77|flusher 80|flusher 80|flusher 80|logger 77' \
		"$(value "const top = e => e.getBoundingClientRect().y; all('.steps .plot button').map(step =>
			all('.names b').find(name => top(name) === top(step))?.textContent).join('|')")"
	click "$(box 'disk: vda')"
	same 'the axis after a click' '600 us|7.25 ms|13.9 ms|20.55 ms|27.2 ms' "$(texts '.axis span')"
	same 'the detail' $'disk: vda, 88.7%, 26.6 ms in sync\nin fsync < save_state (/src/log.c:52) < flush_loop (/src/log.c:66)' \
		"$(texts .detail)"
}

hostile_names() {
	local name='"'\''><img src=x onerror=alert(1)></script><script>throw 1</script>&lt;'

	jq --arg name "$name" --slurpfile other "$samples/explained.json" '.explanation = $other[0].explanation |
		(.rows[0].key | .comm, .state, .culprit, .stack[0]) = $name |
		(.explanation[1] | .comm, .state, .wait, .culprit, .user_stack[0], .user_source[0]) = $name' \
		why.json >hostile.json
	page hostile hostile.json
	screenshot hostile.png
	same 'images, scripts and handlers' '[0,1,0]' "$(value '["img", "script", "[onerror]"].map(s => all(s).length)')"
	[[ $(texts '.lane b') == *"|$name|"* && $(texts '.flame .kernel') == *"$name"* ]]
	[[ $(texts '.lane span') == *"$name: $name"* ]]
	click "all('.steps .unknown')[0]"
	[[ $(texts '.steps .detail') == "$name: $name 80, "*" in $name"$'\n'"in $name ($name) < "* ]]
}

# The boxes that are left out still count in those above them.
many_rows() {
	seq 6000 | sed 's/.*/t&|lock|c|&|0|inner;f&/' | why >many.json
	page many many.json
	same 'bars and boxes' '[101,10001]' "$(value '[".lane", ".flame .plot button"].map(s => all(s).length)')"
	same 'the last bar' '5900 more' "$(value "all('.lane b').pop().textContent")"
	same 'the whole' '0 18003000000000 0' "$(value "$(box all).dataset.span")"
}

no_errors() {
	same 'the last page' 1 "$(value 'all(".flame").length')"
	none 'errors' "$(<errors)"
}

check "a bar divides each thread's time by state" states
check 'the flame graph has the right widths, zooms on a click, and finds a frame' flame
check 'the worst case has a lane for each task, and zooms too' timeline
check 'names stay text in every picture' hostile_names
check 'very many rows make a page of bounded size' many_rows
check 'the script has had no error' no_errors
finish
