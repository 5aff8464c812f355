# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Our files give no user more than the hist file does.

event=events/block/block_rq_issue

# as GROUP PROGRAM...: as a user with no privilege.
as() { setpriv --reuid 4000 --regid "$1" --clear-groups "${@:2}"; }

test_the_new_files_are_no_more_open_than_hist() {
	local hist

	hist=$(stat -c '%a %u %g' $event/hist)
	same hist_json "$hist" "$(stat -c '%a %u %g' $event/hist_json)"
	same hist_waiting "$hist" "$(stat -c '%a %u %g' $event/hist_waiting)"
	holds 'mode bits of hist_drain that trigger lacks' \
		"(0$(stat -c %a $event/hist_drain) & ~0$(stat -c %a $event/trigger)) == 0"
}

test_another_user_gets_nothing() {
	local file

	trigger issue 'keys=dev'
	chmod 755 .
	for file in $event/{hist,hist_json,hist_drain,hist_waiting,trigger} synthetic_events; do
		fails_with EACCES as 4000 cat "$file"
	done
	chmod 700 .
}

# The usual way to let a group trace: it may read every file, and write none.
test_a_group_that_may_only_read_cannot_drain() {
	trigger issue 'keys=dev'
	inject issue dev=1
	mount -o remount,gid=4001,mode=750 "$tracefs"
	matches hist 'Hits: 1' "$(as 4001 cat $event/hist)"
	matches hist_json '"hits": ?1' "$(as 4001 cat $event/hist_json)"
	! as 4001 sh -c "echo hist:keys=sector >>$event/trigger" 2>/dev/null || fail 'it added a trigger'
	matches hist_drain '"hits": ?1' "$(as 4001 cat $event/hist_drain)"
	! as 4001 sh -c "cat 0<>$event/hist_drain" 2>/dev/null || fail 'it drained'
	mount -o remount,gid=0,mode=700 "$tracefs"
	expect_counters issue hits=1
}

test_a_user_who_was_given_an_instance_can_drain_it() {
	local mine=instances/mine/$event

	mkdir instances/mine
	chmod 755 . instances instances/mine
	chown 4000 instances/mine/events{,/block} $mine{,/trigger,/hist_drain}
	as 4000 sh -c "echo hist:keys=dev >>$mine/trigger"
	echo dev=1 >$mine/inject
	matches hist_drain '"hits": ?1' "$(as 4000 sh -c "cat 0<>$mine/hist_drain")"
	matches hist_json '"hits": ?0' "$(<$mine/hist_json)"
	chmod 700 .
}
