# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Drives headless Chromium through a pair of pipes, on which it speaks the DevTools protocol.
# It is given no network. Source this after lib.sh.
# shellcheck disable=SC2154

mkfifo to-browser from-browser
sandbox=()
((EUID)) || sandbox=(--no-sandbox)
HOME=$scratch chromium --headless "${sandbox[@]}" --disable-gpu --disable-quic --no-first-run \
	--disable-background-networking --disable-component-update --disable-sync --no-proxy-server \
	--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$scratch/profile" \
	--window-size=1200,1400 --remote-debugging-pipe 3<to-browser 4>from-browser &>browser.log &
browser=$!
exec {to_browser}>to-browser {from_browser}<from-browser

stop_helpers() {
	printf '{"id": 1, "method": "Browser.close"}\0' >&"$to_browser"
	wait $browser
}

# ask METHOD [PARAMETERS]: prints the answer. The errors of the page's script go to "errors".
ask() {
	local message

	printf '{"id": 1, "method": "%s", "params": %s%s}\0' "$1" "${2:-{\}}" "${session-}" >&"$to_browser"
	while read -rd '' -t 120 -u "$from_browser" message; do
		[[ $message != *'"Runtime.exceptionThrown"'* ]] || echo "$message" >>errors
		[[ $message == '{"id":1,'* ]] || continue
		echo "$message"
		return
	done
	return 1
}

tab=$(ask Target.createTarget '{"url": "about:blank"}' | jq .result.targetId)
session=", \"sessionId\": $(ask Target.attachToTarget "{\"targetId\": $tab, \"flatten\": true}" | jq .result.sessionId)"
ask Runtime.enable >/dev/null
: >errors

# value EXPRESSION: of JavaScript, in which all(SELECTOR) is a list of elements.
value() {
	ask Runtime.evaluate "$(jq -nc --arg text "$1" '{ returnByValue: true,
		expression: "{ const all = s => [...document.querySelectorAll(s)]; \($text) }" }')" |
		jq -r '.result | .exceptionDetails.exception.description // .result.value | tostring'
}

has_loaded() { [[ $(value 'location.pathname + document.readyState') == "$PWD/$1complete" ]]; }

# visit FILE: it needs a name that no earlier page had.
visit() {
	[[ -s $1 ]] || return
	ask Page.navigate "{\"url\": \"file://$PWD/$1\"}" >/dev/null
	PATIENCE=60 eventually has_loaded "$1"
}

# click ELEMENT: presses the mouse's button at its middle, on whatever is in front there.
click() {
	local place type

	place=$(value "$1.scrollIntoView({ block: 'nearest' }); const box = $1.getBoundingClientRect();
		\`\"x\": \${box.x + box.width / 2}, \"y\": \${box.y + box.height / 2}\`")
	[[ $place == '"x"'* ]] || return
	for type in mouseMoved mousePressed mouseReleased; do
		ask Input.dispatchMouseEvent "{\"type\": \"$type\", $place, \"button\": \"left\", \"clickCount\": 1}"
	done >/dev/null
}

# screenshot FILE: for people to look at, in the folder $SCREENSHOTS if that is set.
screenshot() {
	[[ -z ${SCREENSHOTS-} ]] ||
		ask Page.captureScreenshot | jq -r .result.data | base64 -d >"$SCREENSHOTS/$1"
}
