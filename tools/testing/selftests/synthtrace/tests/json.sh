# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# hist_json and hist_drain.

# decoded EVENT PERL: sets REPLY to what PERL prints, with @h the histograms.
# Invalid JSON, invalid UTF-8 and a raw control byte fail the test.
decoded() {
	folder "$1"
	REPLY=$(perl -MJSON::PP -e 'binmode STDOUT, ":utf8"; $, = " ";
		@h = map { decode_json $_ } <STDIN>;' -e "$2" <"$REPLY/hist_json") ||
		fail "$(<"$REPLY/hist_json")"
}

test_every_member_of_a_histogram() {
	local wanted

	trigger complete 'keys=dev,sector.log2,rwbs:vals=error,error.p50:n=nr_sector:onmax($n).save(cmd,error)'
	inject complete 'dev=7 sector=100 rwbs="W" error=-3 nr_sector=8 cmd="x"'{,}
	decoded complete '$h[0]{trigger} =~ s/^hist:keys=dev,sector.log2,.*/TEXT/;
		print JSON::PP->new->canonical->encode(@h)'
	wanted='{"entries":1,"format":1,"hits":2,"lost":{"dropped":0,"evicted":0,"overwritten":0,'
	wanted+='"too_deep":0,"unmatched":0},"paused":false,"rows":[{"count":2,'
	wanted+='"key":{"dev":7,"rwbs":"W","sector":7},'
	wanted+='"tracked":[{"handler":"onmax","saved":{"cmd":"x",'
	wanted+='"error":-3},"value":8,"variable":"n"}],"values":{"error":-6,"error.p50":-3}}],'
	wanted+='"snapshots":[],"trigger":"TEXT","waiting":0}'
	same 'the object' "$wanted" "$REPLY"
}

test_keys_that_are_ranges_or_have_a_name() {
	trigger complete 'keys=error.buckets=10,sector.loglin,nr_sector.syscall'
	inject complete 'error=-3 sector=1030 nr_sector=99999'
	decoded complete 'print JSON::PP->new->canonical->encode($h[0]{rows}[0]{key})'
	same 'the key' '{"error":-10,"error.high":-1,"nr_sector":99999,"nr_sector.syscall":"unknown_syscall","sector":1024,"sector.high":1087}' "$REPLY"
}

test_what_took_a_snapshot() {
	trigger issue 'keys=dev:b=bytes:onmax($b).snapshot()'
	inject issue 'dev=1 bytes=4' 'dev=7 bytes=9' 'dev=2 bytes=5'
	decoded issue 'print JSON::PP->new->canonical->encode($h[0]{snapshots})'
	same snapshots '[{"handler":"onmax","key":{"dev":7},"value":9,"variable":"b"}]' "$REPLY"
}

test_a_line_for_each_histogram_in_the_order_of_hist() {
	local order

	trigger issue 'keys=sector:pause'
	trigger issue 'keys=common_pid.execname,common_stacktrace'
	trigger issue 'keys=sector.hex:vals=bytes.percent,bytes.graph,bytes+1:nohitcount'
	trigger issue 'keys=dev if comm != "a\b" && cmd ~ "*"'
	printf tester >/proc/$BASHPID/comm
	inject issue sector=18446744073709551615
	order=$(sed -n 's/^# trigger info: hist:\([^:]*\):.*/\1/p' events/block/block_rq_issue/hist)
	decoded issue 'print map({ $_->{trigger} =~ /hist:([^:]*)/ } @h), "|";
		@h = sort { $a->{trigger} cmp $b->{trigger} } @h;
		$row = $h[0]{rows}[0];
		print "", $row->{key}{"common_pid.execname"}, ref $row->{key}{common_stacktrace},
			map({ $_->{rows}[0]{key}{sector} // () } @h), scalar grep { $_->{paused} } @h'
	same 'the objects' "${order//$'\n'/ } | tester ARRAY 18446744073709551615 1" "$REPLY"
}

test_hostile_task_names_stay_text() {
	local names name

	# The fourth is cut in the middle of a character, at 15 bytes.
	names=('a"b\c' $'b\t\x01\x1b\x7f\n' $'c\xff\xc0\x80' 'déééééé€' $'e\xed\xa0\x80' 'f€😀","x":')
	trigger issue 'keys=common_comm,common_pid.execname:n=bytes:sort=common_comm:onmax($n).save(common_comm)'
	for name in "${names[@]}"; do
		printf %s "$name" >/proc/$BASHPID/comm
		inject issue bytes=1
	done
	decoded issue 'for (@{$h[0]{rows}}) {
			$name = $_->{key}{common_comm};
			die "the copies differ" if $name ne $_->{key}{"common_pid.execname"} ||
				$name ne $_->{tracked}[0]{saved}{common_comm};
			print $name =~ s/\x{fffd}+/?/gr =~ s/([\0-\x1f\x7f])/"<" . ord($1) . ">"/ger . "\n";
		}'
	expect_lines 'the names' 'a"b\c' 'b<9><1><27><127><10>' 'c?' 'déééééé?' 'e?' 'f€😀","x":'
}

test_every_byte_in_a_string_field() {
	local byte text='' octal

	for ((byte = 1; byte < 256; byte++)); do
		printf -v octal '\\%03o' $byte
		((byte == 10 || byte == 39 || byte == 92)) || text+=$octal
	done
	printf -v text %b "${text//\\/\\0}"
	trigger issue 'keys=cmd'
	inject issue "cmd='$text'"
	decoded issue '$_ = $h[0]{rows}[0]{key}{cmd}; print tr/\x01-\x7f//, tr/\x01-\x7f\x{fffd}//c'
	same 'ASCII bytes kept, and others that are not U+FFFD' '124 0' "$REPLY"
}

test_a_drain_reports_what_json_does_and_empties_it() {
	local json

	trigger issue 'keys=dev:vals=bytes.min,bytes.p50:n=bytes:onmax($n).save(sector)'
	inject issue 'bytes=2 sector=1' 'bytes=30 sector=2'
	contents issue hist_json
	json=$REPLY
	drain issue
	same 'the drain' "$json" "$REPLY"
	expect_counters issue hits=0 entries=0
	expect_rows issue
	inject issue 'bytes=9 sector=3'
	expect_rows issue '{ dev: 0 } hitcount: 1 bytes.min: 9 bytes.p50: 9 max: 9 sector: 3'
}

test_a_drain_frees_its_rows_and_resets_the_losses() {
	local round

	load_fire
	trigger begin 'keys=id:size=128'
	for round in 1 2 3; do
		fire 200
		expect_counters begin entries=128 dropped=72
		drain begin
		matches "round $round" "\"id\": ?$((round * 200 - 199))[,}]" "$REPLY"
	done
}

test_starts_that_wait_stay_paired_across_drains() {
	trigger issue 'keys=dev:s=sector,c=comm'
	trigger complete 'keys=dev:d=sector-$s:vals=$d'
	inject issue 'dev=1 sector=5'
	drain issue
	inject issue 'dev=2 sector=6'
	drain issue
	drain complete
	expect_counters issue entries=0 waiting=2
	inject complete 'dev=1 sector=15'{,}
	expect_rows complete '{ dev: 1 } hitcount: 1 d: 10'
	expect_counters issue waiting=1
}

# A text that outgrows the first buffer must not be drained a second time.
test_a_large_drain_read_in_small_pieces_loses_nothing() {
	load_fire
	trigger begin 'keys=id'
	fire 1000
	folder begin
	same 'rows read' 1000 "$(dd bs=97 status=none 0<>"$REPLY/hist_drain" | grep -o '"id":' | wc -l)"
}

# The shell reads ahead and seeks back to the end of the line.
test_a_drain_read_line_by_line_loses_nothing() {
	local line hits=0

	trigger issue 'keys=dev'
	trigger issue 'keys=sector'
	inject issue dev=1 dev=2
	folder issue
	while read -r line; do
		member hits "$line"
		hits=$((hits + REPLY))
	done 0<>"$REPLY/hist_drain"
	same 'hits in both histograms' 4 $hits
	expect_counters issue hits=0
}

test_only_a_file_that_is_open_for_writing_too_drains() {
	local json

	trigger issue 'keys=dev'
	inject issue dev=1
	contents issue hist_json
	json=$REPLY
	contents issue hist_drain
	same 'hist_drain, read-only' "$json" "$REPLY"
	folder issue
	mkdir "$scratch/copy"
	cp "$REPLY"/hist* "$scratch/copy"
	grep -rq nothing "$REPLY" 2>/dev/null || true
	folder issue
	! echo 1 2>/dev/null >"$REPLY/hist_drain" || fail 'a write succeeded'
	expect_counters issue hits=1
}

test_opening_the_drain_without_reading_loses_nothing() {
	trigger issue 'keys=dev'
	inject issue dev=1
	folder issue
	: 0<>"$REPLY/hist_drain"
	expect_counters issue hits=1
}

test_a_shared_table_is_drained_once() {
	trigger issue 'name=both:keys=dev'
	trigger insert 'name=both:keys=dev'
	inject issue dev=1
	inject insert dev=1
	drain insert
	member count "$REPLY"
	same 'the count' 2 "$REPLY"
	expect_counters issue hits=0
}
