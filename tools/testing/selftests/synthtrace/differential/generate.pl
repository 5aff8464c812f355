#!/usr/bin/perl
# SPDX-License-Identifier: GPL-2.0
# generate.pl SEED ROUNDS: prints a script for play.c. A round is a few random
# commands that belong together, with events injected between them. About one
# command in five is spoilt, in one place, so that one error is the right one.
use v5.36;
use FindBin;
use lib $FindBin::Bin;
use Grammar;
use Spoil;

my ($seed, $rounds) = @ARGV;
die "usage: generate.pl SEED ROUNDS\n" unless $rounds;

sub trigger_file ($event) { "events/$event->{path}/trigger" }

sub send_to ($event, $text) {
	say chance(4) ? 'replace ' : 'append ', trigger_file($event), ' ',
		chance(22) ? spoil_trigger($text) : $text;
}

sub inject (@events) {
	for (1 .. 4 + rand 24) {
		my $event = pick(@events);
		say "set events/$event->{path}/inject ", record($event);
	}
}

sub look (@events) { say "read events/$_->{path}/hist" for @events }

sub synthetic ($name, @fields) {
	say 'append synthetic_events ', definition($name, @fields);
	return event("synthetic/$name", @fields);
}

sub some_source ($round) {
	return pick(block_events()) if chance(60);
	return synthetic("in$round", ['u32', 'dev'], ['u64', 'sector'], some_fields(2 + rand 4));
}

# Pauses, clears, repeats or removes a trigger that was sent before.
sub control ($event, $text) {
	my ($body, $filter) = $text =~ /^(.*?)( if .*|)$/;

	return say 'unwind ', trigger_file($event) if chance(15);
	$filter = pick('', filter($event)) if chance(15);
	$body =~ s/:(size|sort|vals)=[^:]*// if chance(20);
	send_to($event, pick(("!$body") x 3, $body, map { "$body:$_" } qw(pause cont continue clear)) . $filter);
}

sub tables ($round) {
	my $event = some_source($round);
	my @texts = map { table($event, "v$_") } 0 .. rand 3;

	send_to($event, $_) for @texts;
	for (1 .. 2) {
		inject($event);
		look($event);
		control($event, pick(@texts));
	}
}

sub pairs ($round) {
	my ($start, $end) = (some_source($round), pick(block_events()));
	my @keys = pick('dev', 'dev', 'sector', 'dev,sector', 'common_pid');
	my ($first, @saved) = start_trigger($start, @keys);
	my ($second, @fields) = end_trigger($end, $start, "out$round", @keys, @saved);
	my @events = ($start, $end);

	if (@fields) {
		push @events, synthetic("out$round", @fields);
		say "set events/synthetic/out$round/enable 1" if chance(70);
		send_to($events[2], table($events[2], 'w'));
	}
	send_to($start, $first);
	send_to($end, $second);
	for (1 .. 2) {
		inject($start, $end);
		look(@events);
		control(@{pick([$start, $first], [$end, $second], [$end, $second])});
	}
	say 'read trace';
	say "append synthetic_events !out$round";
}

sub shared_tables ($round) {
	my @events = (block_events())[0, 1];
	my @texts = (table($events[0], 'v')) x 2;

	$texts[1] = table($events[1], 'v') if chance(20);
	s/^hist:/hist:name=shared$round:/ for @texts;
	send_to($events[$_], $texts[$_]) for 0, 1;
	for my $i (pick(0, 1), pick(0, 1)) {
		inject(@events);
		look(@events);
		control($events[$i], $texts[$i]);
	}
}

sub switches ($round) {
	my ($target, @others) = block_events();
	my @texts = map {
		"${_}_hist:" . $target->{path} =~ tr{/}{:}r . pick('', ':1', ':3') . pick('', filter($others[0]))
	} qw(enable disable);

	send_to($target, "hist:keys=$_:size=128" . pick('', ':pause')) for qw(dev sector);
	send_to($others[0], $_) for @texts;
	inject($target, @others);
	look($target);
	send_to($others[0], pick('', '!') . pick(@texts));
}

sub definitions ($round) {
	for my $name (map { "def$round" . pick('a', 'b') } 1 .. 3) {
		my $text = definition($name, some_fields(1 + rand 5));
		my ($file, $prefix) = @{pick(['synthetic_events', ''], ['dynamic_events', pick('s:', 's:synthetic/')])};

		say "append $file $prefix", chance(40) ? spoil_definition($text) : $text;
		say "read events/synthetic/$name/format";
		next unless chance(40);
		say 'append ', pick("synthetic_events !$name", "synthetic_events !$text",
			"dynamic_events -:synthetic/$name", "dynamic_events -:$name", "dynamic_events !s:$text");
	}
}

for my $round (1 .. $rounds) {
	# Seeded one by one, so that a change to one kind of round leaves the others.
	srand($seed * 1_000_003 + $round * 7919);
	rand for 1 .. 3;
	say "round $round";
	allow_negatives(chance(15));
	pick((\&tables) x 7, (\&pairs) x 8, (\&shared_tables) x 2, \&switches, (\&definitions) x 2)->($round);
}
say 'round end';
