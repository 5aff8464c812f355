# SPDX-License-Identifier: GPL-2.0
# Prints what Model.pm holds as the files "hist" and "trace" do, to compare it with
# what a kernel printed. The width of a run of spaces does not count.
package Predict;
use v5.36;
use Exporter 'import';
use List::Util qw(first reduce sum0);
use Model;
use Number;

our @EXPORT = qw(follows_from_events);

# What the kernel printed. It settles what the model cannot know: the names of system
# calls, and the order of rows that tie.
our $printed;

sub squeezed ($text) { $text =~ s/ +//gr =~ s/\n+\z//r }
sub plain ($value) { ref $value ? meaning($value) : $value }
sub name_and_modifier ($term) { $term =~ /[-+*\/](?!offset)/ ? ($term, '') : $term =~ /^\$?(.*?)(?:\.([a-z][-\w=]*))?$/ }

my %key_format = (
	hex => sub ($number, $) { $number->{value}->to_hex },
	sym => sub ($number, $) { sprintf '[%s] 0x%1$s', $number->{value}->to_hex },
	log2 => sub ($number, $) { "~ 2^$number->{value}" },
	execname => sub ($number, $) { "play [$number->{value}]" },
	buckets => sub ($number, $width) {
		my $top = meaning($number) + $width - 1;

		return '~ ' . meaning($number) . '-' . ($top > ~0 ? ~0 : $top);
	},
	syscall => sub ($number, $) {
		my $id = meaning($number);

		return ($printed =~ /:(\w+)\[$id\]/ ? $1 : '') . "[$id]";
	},
);

sub key_part ($term, $value) {
	my ($name, $modifier) = name_and_modifier($term);
	my ($format, $argument) = split /[-=]/, $modifier // '';

	return "$name:\n$value\n" if $name eq 'common_stacktrace';
	$name = $1 if $name eq 'common_cpu' && $printed =~ /[{,](cpu|CPU):/;
	return "$name: " . $key_format{$format}->($value, $argument) if $format && $key_format{$format};
	# Stock too prints a plain key with its sign.
	return "$name: " . (ref $value ? narrowed($value, 64) : $value);
}

sub key ($trigger, $key) { '{ ' . join(', ', map { key_part($trigger->{keys}[$_], $key->[$_]) } keys @$key) . ' }' }

# In ten-thousandths, or undef for an error. Stock avoids an overflow by dividing first.
sub share ($part, $whole) {
	return 0 if !$part;
	if ($Number::signs) {
		return $whole && $part * $whole > 0 && $part / $whole < 214748 ? $part * 10000 / $whole : undef;
	}
	($part, $whole) = $part < 1844674407370955 ? ($part * 10000, $whole) : ($part, $whole / 10000);
	return $whole ? $part / $whole % 2**32 : undef;
}

sub value ($term, $sum, @column) {
	my ($name, $modifier) = name_and_modifier($term);

	return '' if $name =~ /[-+*\/]/;
	$name =~ s/^\d+$//;
	return "$name: " . $sum->{value}->to_hex if ($modifier //= '') eq 'hex';
	if ($modifier eq 'percent') {
		my $share = share(meaning($sum), meaning(with_value($sum, reduce { $a + $b } map { $_->{value} } @column)));

		return "$name (%): " . (defined $share ? sprintf '%d.%02d', $share / 100, $share % 100 : '[ERROR]');
	}
	return "$name: " . meaning($sum) if $modifier ne 'graph';
	my $share = share(meaning($sum), reduce { $a > $b ? $a : $b } 0, map { meaning($_) } @column);

	return "$name: " . '#' x (($share // 0) / 500);
}

sub tracked ($trigger, $row, $index) {
	my $action = $trigger->{actions}[$index];
	my $saver = first { $_->{verb} eq 'save' } @{$trigger->{actions}};
	my @names = $saver ? @{$saver->{parameters}} : ();

	return '' if $action->{handler} eq 'onmatch' || $action->{verb} eq 'snapshot';
	return join ' ', $action->{handler} eq 'onmax' ? "\n\tmax:" : "\n\tchanged:", plain($row->{tracked}[$index] // 0),
		map { "$names[$_]: " . plain($row->{saved}[$_] // ($names[$_] =~ /^(?:rwbs|cmd|comm|t_\d)$/ ? '(null)' : 0)) }
		keys @names;
}

sub row ($trigger, $row, @rows) {
	return join ' ', key($trigger, $row->{key}), $trigger->{nohitcount} ? () : "hitcount: $row->{count}",
		(map { my $i = $_; value($trigger->{vals}[$i], map { $_->{sums}[$i] } $row, @rows) } keys @{$trigger->{vals}}),
		map { tracked($trigger, $row, $_) } keys @{$trigger->{actions}};
}

# Stock does sort by the sign of a key, but looks only at as many bits as its type has.
sub compare ($trigger, $sort, @rows) {
	my ($term, $descending) = $sort =~ /^(.*?)(\.descending)?$/;
	my $value = first { $trigger->{vals}[$_] eq $term } keys @{$trigger->{vals}};
	my $key = first { $trigger->{keys}[$_] eq $term } keys @{$trigger->{keys}};
	my ($x, $y) = map {
		$term eq 'hitcount' ? $_->{count} : defined $value ? meaning($_->{sums}[$value]) :
			$Number::signs || !ref $_->{key}[$key] ? plain($_->{key}[$key]) : narrowed($_->{key}[$key]);
	} $descending ? reverse @rows : @rows;

	return ref $x || $term eq 'hitcount' ? $x <=> $y : $x cmp $y;
}

sub snapshot ($trigger) {
	my $action = first { $_->{verb} eq 'snapshot' } @{$trigger->{actions}};

	return "\nSnapshot taken (see tracing/snapshot). Details:\n" .
		"\ttriggering value { $action->{handler}($action->{subject}) }: " . meaning($trigger->{peak}) .
		"\ttriggered by event with key: " . key($trigger, $trigger->{peak_key}) . "\n";
}

sub histogram ($trigger) {
	my @rows = values %{$trigger->{table}{rows}};

	$_->{text} = squeezed(row($trigger, $_, @rows)) . "\n" for @rows;
	@rows = sort {
		(first { $_ } map { compare($trigger, $_, $a, $b) } @{$trigger->{sort}}) ||
			index($printed, $a->{text}) <=> index($printed, $b->{text});
	} @rows;
	return join '', "# event histogram\n#\n# trigger info: $trigger->{line} ",
		$trigger->{paused} ? '[paused]' : '[active]', "\n#\n\n", (map { $_->{text} } @rows),
		$trigger->{peak} ? snapshot($trigger) : (),
		"\nTotals:\nHits: ", sum0(map { $_->{count} } @rows), "\nEntries: ", scalar @rows, "\nDropped: 0";
}

# Stock's trace line has the sign of a field, unless the field is narrower than an int.
sub trace_field ($name, $value) {
	return "$name=$value" unless ref $value;
	return "$name=" . narrowed({ %$value, signed => $value->{signed} && ($Number::signs || $value->{bits} > 16) });
}

# A block event is printed by code that both kernels share, so only its place is predicted.
sub trace_line ($name, @fields) {
	return join(' ', "$name:", $name =~ /^block/ ? () : map { trace_field(@$_) } @fields) . "\n";
}

# follows_from_events(TEXT, FILE, SIGNS, STEP...): whether TEXT, which is the trace or one
# histogram of FILE, is what these steps give on an engine that does or does not keep signs.
# With DEBUG in the environment, a prediction that fails is printed.
sub follows_from_events ($text, $file, $signs, @steps) {
	local $Number::signs = $signs;
	local $printed = squeezed($text =~ s/^block\w+:\K.*//mgr);
	my ($triggers, $trace) = replay(@steps);
	my ($line) = $text =~ /^# trigger info: (.*) \[/m;
	my $trigger = first { $_->{line} eq ($line // '') } @{$triggers->{$file =~ s{^events/|/hist$}{}gr} // []};
	my $wanted = $file eq 'trace' ? join '', map { trace_line(@$_) } @$trace : $trigger ? histogram($trigger) : return 0;

	say "The model gives:\n$wanted" if $ENV{DEBUG} && squeezed($wanted) ne $printed;
	return squeezed($wanted) eq $printed;
}

1;
