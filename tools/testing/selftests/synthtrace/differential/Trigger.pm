# SPDX-License-Identifier: GPL-2.0
# The text of a hist trigger, as Documentation/triggers.rst describes it: how a valid
# command reads back, and what it does to the lines of a trigger file.
package Trigger;
use v5.36;
use Exporter 'import';
use List::Util qw(any first);

our @EXPORT = qw(parse_trigger read_back same_trigger outcome);

my %setting = (key => 'keys', val => 'vals', values => 'vals', map { $_ => $_ } qw(keys vals sort));

sub items ($list) { grep { length } split /,/, $list }

# Takes a command or a line that was read back. Expressions stay text.
sub parse_trigger ($text) {
	my ($body, $filter) = $text =~ s/ \[(?:active|paused)\]$//r =~ /^!?hist:(.*?)(?:\s+if\b\s*(.*?)\s*)?$/;
	my %trigger = (filter => $filter, size => 2048, map { $_ => [] } qw(keys vals sort vars actions));

	for (split /:/, ($body // '') =~ s/\s+//gr) {
		if (/^(on\w+)\((.*?)\)\.(\w+)\((.*)\)/) {
			push @{$trigger{actions}}, { handler => $1, subject => $2, verb => $3, parameters => [items("$4")] };
		} elsif (/^(\w+)=(.*)/ && $setting{$1}) {
			$trigger{$setting{$1}} = [items("$2")];
		} elsif (/^(name|size|clock)=(.*)/) {
			$trigger{$1} = $2;
		} elsif (/=/) {
			push @{$trigger{vars}}, map { [split /=/, $_, 2] } items($_);
		} else {
			$trigger{s/^NOHC$/nohitcount/r =~ s/^continue$/cont/r} = 1;
		}
	}
	return \%trigger;
}

sub spell ($term) {
	for ($term) {
		s/(?<![\w\$.])(0\w+)/oct $1/ge;
		s{(?<![\w\$.*/])(\d+)([*/])(\d+)|^(\d+)([-+])(\d+)(?![*/\d])}{int eval $&}e;
		s/\.bucket=/.buckets=/;
		s/^(?:cpu|CPU)\b(?![-+*\/])/common_cpu/;
		s/^stacktrace$/common_stacktrace/;
		1 while s/(?<![-\w])\(([\w\$.]+)\)|(?<=[\w)]-)\(([\w\$.]+)\)/$1 \/\/ $2/e;
	}
	return $term;
}

# A sort reads back as the key or value that it names.
sub spell_sort ($sort, @terms) {
	my ($name, $direction) = $sort =~ /^([^.]*).*?(\.descending)?$/;

	$name = (first { /^\$?\Q$name\E(?:\.|$)/ } @terms) // $name if $name ne 'hitcount';
	return spell($name) . ($direction // '');
}

# A variable that only stands for a field reads back as that field.
sub unaliased ($trigger, @terms) {
	my %field = map { ("\$$_->[0]" => $_->[1]) } grep { $_->[1] =~ /^\w+$/ } @{$trigger->{vars}};

	return map { $field{$_} // $_ } @terms;
}

sub read_back ($trigger) {
	my @keys = unaliased($trigger, @{$trigger->{keys}});
	my @values = unaliased($trigger, grep { $_ ne 'hitcount' } @{$trigger->{vals}});
	my @sort = map { spell_sort($_, @values, @keys) } @{$trigger->{sort}};
	my @vars = map { "$_->[0]=" . spell($_->[1]) } @{$trigger->{vars}};
	my $rows = 1;

	$rows *= 2 while $rows < spell($trigger->{size});
	return join(':', 'hist',
		$trigger->{name} ? "name=$trigger->{name}" : (),
		'keys=' . join(',', map { spell($_) } @keys),
		'vals=' . join(',', $trigger->{nohitcount} ? () : 'hitcount', map { spell($_) } @values),
		@vars ? join(',', @vars) : (),
		'sort=' . (join(',', @sort) || 'hitcount'),
		"size=$rows",
		(any { /common_timestamp/ } @vars) ? 'clock=' . ($trigger->{clock} // 'global') : (),
		$trigger->{nohitcount} ? 'nohitcount' : (),
		map { "$_->{handler}($_->{subject}).$_->{verb}(" . join(',', @{$_->{parameters}}) . ')' }
			@{$trigger->{actions}}
	) . (length $trigger->{filter} ? " if $trigger->{filter}" : '');
}

# What tells two histograms of one event apart.
sub identity ($trigger) {
	my %bare = (%$trigger, size => 1, clock => undef, nohitcount => undef);
	my ($body, $filter) = split / if /, read_back(\%bare), 2;

	$body =~ s/\.buckets=\d+/.buckets/g;
	$body =~ s/\.sym-offset/.offset/g;
	$body =~ s/[^:,=]*[-+*\/][^:,]*/EXPRESSION/g;
	return $body . ($filter // '');
}

sub same_trigger ($one, $other) { identity(parse_trigger($one)) eq identity(parse_trigger($other)) }

# outcome(COMMAND, TEXT): the errno of a valid command on a trigger file that reads
# TEXT, and the lines that the file has afterwards.
sub outcome ($command, $text) {
	my $trigger = parse_trigger($command);
	my @lines = grep { !/^#/ } split /\n/, $text;
	my $at = first { $lines[$_] =~ /^hist:/ && same_trigger($lines[$_], $command) } keys @lines;
	my $state = $trigger->{pause} ? 'paused' : 'active';

	if ($command =~ /^!/) {
		splice @lines, $at, 1 if defined $at;
	} elsif (!defined $at) {
		return ('ENOENT', @lines) if $trigger->{cont} || $trigger->{clear};
		push @lines, read_back($trigger) . " [$state]";
	} elsif ($trigger->{pause} || $trigger->{cont}) {
		$lines[$at] =~ s/\[\w+\]$/[$state]/;
	} elsif (!$trigger->{clear}) {
		return ('EEXIST', @lines);
	}
	return ('ok', @lines);
}

1;
