# SPDX-License-Identifier: GPL-2.0
# Stock may stop at something harmless in a command that also has a real fault. Its
# answer then says nothing of ours, so the fault that we name is looked up here.
package Faults;
use v5.36;
use Exporter 'import';
use List::Util qw(any first);
use Model;
use Trigger;

our @EXPORT = qw(has_the_fault has_fitting_parameters is_paired);

# The command without white space is in $_, and the word at our caret in $word.
our ($word, $trigger, $path);

sub layout ($trigger) { read_back({ %$trigger, size => 1, filter => '', actions => [] }) }
sub is_text ($name) { !ref type_of($trigger, $path, $name) }

sub is_mistyped ($parameter, $field) {
	my $number = type_of($trigger, $path, $parameter);
	my $wanted = stored($field->[0], 0);

	return !ref $number != !ref $wanted ||
		ref $number && ($number->{bits} != $wanted->{bits} || $number->{signed} != $wanted->{signed});
}

sub has_mistyped_parameter () {
	return any {
		my ($event, @names) = parameters($_);

		any { is_mistyped($names[$_], fields_of("synthetic/$event")->[$_]) } keys @names;
	} emitters($trigger);
}

# By the start of our message: the errno, and a test for that fault.
my %faults = (
	'The event has no such field' => [EINVAL => sub { !any { $_->[1] eq $word } @{fields_of($path)} }],
	'No such variable' => [EINVAL => sub { !variable($trigger, $word) && !owner("\$$word") }],
	'This differs in type' => [EINVAL => \&has_mistyped_parameter],
	'Only a number can be an operand' => [EINVAL => sub { is_text(/\$\Q$word\E\b/ ? "\$$word" : $word) }],
	'Put a negation in brackets' => [EINVAL => sub { /-\([^:,]*\)[-+*\/]/ }],
	'A minus sign needs brackets' => [EINVAL => sub { /[=,]-\w/ }],
	'This divisor is zero' => [EDOM => sub { /\/0\b/ }],
	'No such modifier' => [EINVAL => sub { /\.nosuch|\.block\./ }],
	'This name stands for other' => [EINVAL => sub {
		any { layout(parse_trigger($_->{line})) ne layout($trigger) } namesakes($trigger);
	}],
	'Write .buckets=N' => [EINVAL => sub { /\.buckets?(?!s?=[1-9]|s?=0x)/ }],
	'A variable takes a modifier only' => [EINVAL => sub { /\$\w+\.\w/ }],
	'nohitcount leaves nothing' => [ENOENT => sub {
		$trigger->{nohitcount} && !any { $_ ne 'hitcount' } @{$trigger->{vals}};
	}],
);

# Runs a test on the command of a step, with the triggers that the earlier steps left.
sub examine ($test, $step, @history) {
	replay(@history);
	local $trigger = parse_trigger($step->{command});
	local $path = $step->{file} =~ s{^events/|/trigger$}{}gr;
	local $_ = $step->{command} =~ s/ if .*|\s//gr;
	return $test->();
}

# These take a step and the earlier ones. A command is paired if it reads another's variable.
sub has_fitting_parameters (@steps) { examine(sub { !has_mistyped_parameter() }, @steps) }
sub is_paired (@steps) { examine(sub { any { !variable($trigger, $_) && owner("\$$_") } /\$(\w+)/g }, @steps) }

# has_the_fault(STEP, EARLIER_STEP...): whether its command has the fault for which we refused it.
sub has_the_fault ($step, @history) {
	my ($column, $place, $cause) = $step->{log} =~ /^column (\d+) of (.*?): error: (.*)/ or return 0;
	my $known = first { index($cause, $_) == 0 } keys %faults;
	my $command = $step->{command} =~ s/^!//r;

	# Both kernels have the same parser of filters.
	return $step->{errno} eq 'EINVAL' && $command =~ / if / if $place eq 'event filter parse error';
	local $word = substr($command, $column) =~ /^\$?(\w*)/ && $1;
	return $known && $step->{errno} eq $faults{$known}[0] && examine($faults{$known}[1], $step, @history);
}

1;
