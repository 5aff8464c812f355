# SPDX-License-Identifier: GPL-2.0
# Plays the steps of a round on a model of the engine, to say what its histograms and
# its trace must hold. Which triggers exist is taken from what the kernels read back.
# The model knows what generate.pl writes, and no more: no table is ever full.
package Model;
use v5.36;
use Exporter 'import';
use List::Util qw(all any first);
use Grammar 'block_events';
use Number;
use Trigger;

our @EXPORT = qw(replay fields_of type_of stored variable owner namesakes parameters emitters);

# By an event's path: its fields, its triggers, and whether it is recorded.
my (%fields, %triggers, %enabled, @trace, @snapshot);

sub all_triggers () { map { @{$triggers{$_}} } sort keys %triggers }
sub fields_of ($path) { $fields{$path} // [] }
sub path_of ($name) { $name =~ /^(\w+)\.(\w+)/ ? "$1/$2" : undef }
sub namesakes ($trigger) { grep { $_->{name} && $_->{name} eq ($trigger->{name} // '') } all_triggers() }
sub variable ($trigger, $name) { first { $_->[0] eq $name } @{$trigger->{vars}} }
sub key_text (@key) { join "\0", map { ref ? $_->{value} : $_ } @key }

sub stored ($type, $value) {
	return number($type, $value) unless $type =~ /\[(\d*)\]/;
	return $1 ? substr $value, 0, $1 - 1 : $value;
}

# record(PATH, VALUE...): an event with these values in its fields.
sub record ($path, @values) {
	my %record = (common_pid => number('int', 4321), common_stacktrace => 'FRAMES');

	$record{$_} = number('u32', 0) for qw(common_cpu cpu CPU common_timestamp);
	$record{$_->[1]} = stored($_->[0], shift @values) for @{$fields{$path}};
	return \%record;
}

my %test = (
	'==' => sub ($x, $y) { $x eq $y }, '!=' => sub ($x, $y) { $x ne $y },
	'<' => sub ($x, $y) { $x < $y }, '>' => sub ($x, $y) { $x > $y }, '>=' => sub ($x, $y) { $x >= $y },
	'&' => sub ($x, $y) { $x & $y }, '~' => sub ($x, $y) { index($x, $y =~ s/\*$//r) == 0 },
);

sub passes ($filter, $record) {
	return !$filter || any {
		all {
			my ($name, $test, $value) = /(\w+) (\S+) "?([^"]*)/;

			$test{$test}->(ref $record->{$name} ? narrowed($record->{$name}) : $record->{$name}, $value);
		} split / && /;
	} split / \|\| /, $filter;
}

# The trigger that stores a variable which another one reads.
sub owner ($name) {
	my $path = path_of($name);

	return first { variable($_, $name =~ s/.*\$//r) && (!$path || $_->{path} eq $path) } all_triggers();
}

# The event of a parameter that is a field of the start, if it is one.
sub start_of ($trigger, $name) {
	my $match = first { $_->{handler} eq 'onmatch' } @{$trigger->{actions}};
	my $is_own = $name =~ /^common_/ || any { $_->[1] eq $name } @{$fields{$trigger->{path}}};
	my $path = path_of($name) // ($is_own || !$match ? $trigger->{path} : path_of($match->{subject}));

	return $name =~ /\$/ || $path eq $trigger->{path} ? undef : $path;
}

sub parameters ($action) {
	my @names = @{$action->{parameters}};

	return $action->{verb} eq 'trace' ? @names : ($action->{verb}, @names);
}

sub emitters ($trigger) { grep { $_->{verb} !~ /^(?:save|snapshot)$/ } @{$trigger->{actions}} }

sub write_line ($path, $record) {
	push @trace, [$path =~ s{.*/}{}r, map { [$_->[1], $record->{$_->[1]}] } @{$fields{$path}}];
}

# type_of(TRIGGER, PATH, TERM): a number or a string that has the type of a term.
sub type_of ($trigger, $path, $term) {
	return evaluate($term, sub ($name, $) {
		my $bare = $name =~ s/.*[.\$]//r;

		if ($name =~ /\$/) {
			my $home = variable($trigger, $bare) ? { %$trigger, path => $path } : owner($name);

			return type_of($home, $home->{path}, variable($home, $bare)->[1]);
		}
		my $event = start_of({ %$trigger, path => $path }, $name) // $path;

		return record($event, (0) x @{fields_of($event)})->{$bare};
	});
}

sub emit ($name, @values) {
	my $path = "synthetic/$name";
	my $record = record($path, map { ref ? $_->{value} : $_ } @values);

	fire($path, $record);
	write_line($path, $record) if $enabled{$path};
}

# Whether onmax() or onchange() fires. It keeps the number in $$tracked if so.
sub tracks ($handler, $tracked, $number) {
	my $change = meaning($number) <=> ($$tracked ? meaning($$tracked) : 0);

	return 0 if $handler eq 'onmax' ? $change <= 0 : !$change;
	$$tracked = $number;
	return 1;
}

sub act ($trigger, $index, $row, $value_of) {
	my $action = $trigger->{actions}[$index];
	my ($verb, @names) = parameters($action);

	if ($action->{handler} ne 'onmatch') {
		my $number = $value_of->($action->{subject});

		return unless tracks($action->{handler}, \$row->{tracked}[$index], $number);
		if ($verb eq 'snapshot') {
			return unless tracks($action->{handler}, \$trigger->{peak}, $number);
			$trigger->{peak_key} = $row->{key};
			my @swapped = splice @snapshot, 0, @snapshot, @trace;

			return @trace = @swapped;
		}
	}
	return $row->{saved} = [map { $value_of->($_) } @names] if $verb eq 'save';
	emit($verb, map { $value_of->($_) } @names);
}

sub hit ($trigger, $record) {
	my ($key, $unmatched, @consumed, $value_of);

	$value_of = sub ($name, $is_operand = 0) {
		my $bare = $name =~ s/.*[.\$]//r;
		my $own = $name =~ /^\$/ && variable($trigger, $bare);
		my $place;

		return evaluate($own->[1], __SUB__) if $own;
		return number('u64', 1) if $name eq 'hitcount';
		if ($name =~ /\$/) {
			$place = owner($name)->{table}{vars}{$key} //= {};
			push @consumed, [$place, $bare] if $is_operand;
		} else {
			$place = start_of($trigger, $name) ? $trigger->{starts}{$key} : $record;
		}
		return $place->{$bare} // number('u64', $unmatched = 1);
	};
	my @key = map { evaluate($_, $value_of) } @{$trigger->{keys}};

	$key = key_text(@key);
	my %vars = map { $_->[0] => evaluate($_->[1], $value_of) } @{$trigger->{vars}};
	my @values = map { evaluate($_, $value_of) } @{$trigger->{vals}};
	my %known = map { $_ => $value_of->($_) }
		map { my (undef, @names) = parameters($_); @names } @{$trigger->{actions}};

	return if $unmatched;
	delete $_->[0]{$_->[1]} for @consumed;
	$trigger->{table}{vars}{$key} = {%vars};
	my $row = $trigger->{table}{rows}{$key} //= { key => \@key };

	$row->{count}++;
	$row->{sums}[$_] = with_value($values[$_], $values[$_]{value} + ($row->{sums}[$_]{value} // 0))
		for keys @values;
	act($trigger, $_, $row, sub ($name) { $known{$name} // $vars{substr $name, 1} }) for keys @{$trigger->{actions}};
}

sub fire ($path, $record) {
	# An end that wants a field of its start has an extra histogram there, which is never paused.
	for my $end (all_triggers()) {
		my $start = first { "@{$_->{keys}}" eq "@{$end->{keys}}" } @{$triggers{$path} // []};

		next unless $start && $end->{path} ne $path && passes($start->{filter}, $record);
		next unless any { (start_of($end, $_) // '') eq $path }
			map { my (undef, @names) = parameters($_); @names } emitters($end);
		$end->{starts}{key_text(map { evaluate($_, sub ($name, $) { $record->{$name} }) } @{$end->{keys}})} = $record;
	}
	hit($_, $record) for grep { !$_->{paused} && passes($_->{filter}, $record) } @{$triggers{$path} // []};
}

sub has_readers ($path) {
	return any {
		my $reader = $_;

		any { !variable($reader, substr $_, 1) && (owner($_) // {})->{path} eq $path }
			$reader->{line} =~ /((?:\w+\.\w+\.)?\$\w+)/g;
	} all_triggers();
}

sub new_trigger ($path, $line) {
	my $trigger = parse_trigger($line);
	my ($namesake) = namesakes($trigger);

	@trace = () if $trigger->{clock};
	shift @{$trigger->{vals}} unless $trigger->{nohitcount};
	return { %$trigger, path => $path, line => $line, table => $namesake ? $namesake->{table} : {} };
}

sub follow_command ($path, $step) {
	my $command = parse_trigger($step->{command});
	my @now;

	$triggers{$path} = [] if $step->{verb} eq 'replace' && !has_readers($path);
	for (grep { /^hist:/ && !/:synthetic_\w+=/ } split /\n/, $step->{text}) {
		my ($line, $state) = /(.*) \[(\w+)\]$/;

		push @now, (first { $_->{line} eq $line } @{$triggers{$path}}) // new_trigger($path, $line);
		$now[-1]{paused} = $state eq 'paused';
	}
	$triggers{$path} = \@now;
	return unless $step->{errno} eq 'ok' && $step->{command} =~ /^hist/;
	return unless $command->{clear} && !$command->{pause} && !$command->{cont};
	%{$_->{table}} = () for grep { same_trigger($_->{line}, $step->{command}) } @now;
}

sub follow ($step) {
	my ($path, $file) = $step->{file} =~ m{^events/(.*)/(\w+)$};

	if ($step->{file} eq 'synthetic_events') {
		while ($step->{text} =~ /^(\w+)\t(.*)/mg) {
			my ($name, $list) = ($1, $2);

			$fields{"synthetic/$name"} = [map { [/(.*) (\w+)/] } split /; /, $list];
		}
	}
	return if !$path || $step->{verb} eq 'read' || !$step->{errno} && $step->{text};
	if ($file eq 'inject') {
		my $record = record($path, map { tr/"//dr } $step->{command} =~ /=("[^"]*"|\S+)/g);

		fire($path, $record);
		# It is a trigger that keeps an injected event out of the trace.
		write_line($path, $record) unless @{$triggers{$path} // []};
	} elsif ($file eq 'enable') {
		$enabled{$path} = 1;
	} elsif ($step->{errno}) {
		follow_command($path, $step);
	}
}

# replay(STEP...): the triggers by their event's path, with their tables, and the trace.
sub replay (@steps) {
	%fields = map { $_->{path} => $_->{fields} } block_events();
	%triggers = %enabled = @trace = @snapshot = ();
	follow($_) for @steps;
	return (\%triggers, \@trace);
}

1;
