# SPDX-License-Identifier: GPL-2.0
# The differences from stock that Documentation/compatibility.rst lists, each as a
# named rule. A rule predicts the answer that differs, and allows no other.
package Allowed;
use v5.36;
use Exporter 'import';
use List::Util qw(all any first mesh pairs);
use Faults;
use Predict;
use Trigger;

our @EXPORT = qw(normalise explain);

# What a rule looks at: the two answers, and our earlier steps of the round. The
# command is in $_, without its filter.
our ($stock, $ours, @history);

sub lines ($text) { grep { !/^#/ } split /\n/, $text }
sub same_lines ($text, @lines) { join("\n", lines($text)) eq join("\n", @lines) }
sub without_extras ($text) { join "\n", grep { !/:synthetic_\w+=/ } lines($text) }
sub is_refused ($step) { $step->{errno} ne 'ok' }
sub stock_says ($reason) { is_refused($stock) && $stock->{log} =~ $reason }
sub value_list () { @{parse_trigger($_)->{vals}} }

# What the file of a command held when the kernel looked at the command.
sub text_before () {
	my $last = first { $_->{errno} && $_->{file} eq $ours->{file} } reverse @history;

	return $stock->{text} if is_refused($stock);
	return $last && $ours->{verb} ne 'replace' ? $last->{text} : '';
}

# A trigger that joins a named histogram gets the size that this has.
sub with_shared_size ($command) {
	my $name = parse_trigger($command)->{name} // return $command;
	my %text = map { $_->{file} => $_->{text} } grep { $_->{errno} } @history;

	$text{$ours->{file}} = text_before();
	return $command unless join("\n", values %text) =~ /^hist:name=\Q$name\E:.*(:size=\d+)/m;
	my $size = $1;

	return $command =~ s/(?= if |$)/$size/r;
}

# Whether we did what the manual says of a valid command.
sub we_obeyed () {
	my ($errno, @lines) = outcome(with_shared_size($ours->{command}), without_extras(text_before()));

	return $ours->{errno} eq $errno && same_lines(without_extras($ours->{text}), @lines);
}

my %stock_refuses = (
	'white space between tokens' => sub { /^!?hist:.*\s/ },
	'brackets' => sub { /[-=,+*\/]\(/ },
	'more than two values' => sub { value_list() > 2 },
	'a computed variable as a value' => sub {
		my $command = $_;

		any { /^\$(\w+)/ && $command =~ /[:,]$1=[^:,]*[-+*\/\$]/ } value_list();
	},
	'a modifier on a variable as a value' => sub { any { /^\$\w+\.\w/ } value_list() },
	'a size above 131072' => sub { /:size=(\d+)\b/ && $1 > 131072 && $1 <= 1048576 },
	'pause, cont and clear with variables' => sub {
		/:(?:pause|cont|continue|clear)\b/ && stock_says(qr/Variable already defined/);
	},
	'a parameter of the same size and sign' => sub {
		stock_says(qr/Param type doesn't match/) && has_fitting_parameters($ours, @history);
	},
	'a field of a start whose key has another type' => sub {
		stock_says(qr/Matching event histogram not/) && is_paired($ours, @history);
	},
);

my %stock_misreads = (
	'white space that makes stock take a setting for a variable' => sub {
		my $settings = qr/keys?|vals?|values|sort|size|name|clock/;

		/: (?:$settings)=|:(?:$settings) =/;
	},
	'white space that stock keeps in a name' => sub {
		/\s/ && $stock->{errno} eq $ours->{errno} && $stock->{text} =~ tr/ //dr eq $ours->{text} =~ tr/ //dr;
	},
);

# Each gives the cause that we must log.
my %we_refuse = (
	'a string as a value' => sub { (any { /^(?:rwbs|cmd|comm|t_\d)\b/ } value_list()) && qr/value/ },
	'.usecs where it means nothing' => sub { /(?<!common_timestamp)\.usecs/ && qr/\.usecs is for/ },
);

sub first_rule ($rules, $is_borne_out) {
	for my $name (sort keys %$rules) {
		my $found = $rules->{$name}->();

		return $name if $found && $is_borne_out->($found);
	}
	return undef;
}

sub changed_nothing () { without_extras($ours->{text}) eq without_extras(text_before()) }
sub we_refused_for ($cause) { $ours->{errno} eq 'EINVAL' && $ours->{log} =~ $cause && changed_nothing() }

# We did what the manual says, unless the command has a real fault too.
sub we_answered_rightly ($) {
	return we_obeyed() ||
		is_refused($ours) && changed_nothing() && has_the_fault($ours, @history);
}

sub only_we_removed () {
	my ($first, @rest) = lines($stock->{text});

	return defined $first && without_extras($stock->{text}) eq without_extras(text_before()) &&
		!is_refused($ours) && same_lines($ours->{text}, @rest);
}

sub explain_command () {
	return 'removal by the text read back' if $ours->{verb} eq 'unwind' && only_we_removed();
	return undef unless /^!?hist:/;
	return (is_refused($stock) ? first_rule(\%stock_refuses, \&we_answered_rightly) : undef) //
		first_rule(\%stock_misreads, \&we_answered_rightly) //
		first_rule(\%we_refuse, \&we_refused_for);
}

# The trace, or each histogram of a hist file.
sub parts ($text) { map { s/\n+\z//r } split /^(?=# event histogram)/m, $text }

# Both texts must be what the model makes of the round's events, with and without signs.
sub differs_by_signs ($stocks, $our) {
	return $stocks eq $our || follows_from_events($our, $ours->{file}, 1, @history) &&
		follows_from_events($stocks, $ours->{file}, 0, @history) &&
		join('', $stocks =~ /^block.*/mg) eq join('', $our =~ /^block.*/mg);
}

sub explain_read () {
	my @parts = map { $ours->{file} eq 'trace' ? [$_->{text}] : [parts($_->{text})] } $stock, $ours;

	return undef unless $ours->{verb} eq 'read' && @{$parts[0]} == @{$parts[1]};
	return (all { differs_by_signs(@$_) } pairs mesh @parts) ? 'a signed number stays signed' : undef;
}

# explain(STOCK, OURS, EARLIER_STEP...): the name of the rule, if there is one.
sub explain (@steps) {
	local ($stock, $ours, @history) = @steps;
	local $_ = $stock->{command} =~ s/ if .*//r;

	return $stock->{errno} ? explain_command() : explain_read();
}

# The end of hist names the event's last command, if that was refused. If this round
# has none, it is one of an earlier round, which the history does not reach.
sub drop_last_error () {
	my $file = $ours->{file} =~ s/hist$/trigger/r;
	my $last = first { $_->{errno} && $_->{file} eq $file && $_->{command} !~ /able_hist/ } reverse @history;
	my ($cause, $command) = $ours->{text} =~ /^ERROR: (.*)\n  Last command: (.*)\n/m or return 0;

	if ($last) {
		my $logged = $last->{log} =~ /filter parse error/ ? 'The filter is not valid; error_log tells why' :
			$last->{log} =~ s/.*?: error: //r;

		return 0 if $cause ne $logged;
		return 0 if $last->{verb} ne 'unwind' && $command ne $last->{command} =~ s/^!|\s+$//gr =~ s/^hist /hist:/r;
	}
	return $ours->{text} =~ s/\n*^ERROR: .*\n.*\n//m;
}

# An extra histogram has the size of the trigger whose keys it copies, and 2048 on stock.
sub resize_extras () {
	my $text = $ours->{text};

	$ours->{text} =~ s{(hist:(keys=[^:]*):vals=hitcount:synthetic_\w+=\w+:sort=hitcount:size=)(\d+)}{
		my ($start, $keys, $size) = ($1, $2, $3);

		$start . ($text =~ /hist:\Q$keys\E:(?!.*:synthetic_).*:size=$size\b/ ? 2048 : "$size, unlike its start");
	}ge;
	return $ours->{text} ne $text;
}

# Stock logs nothing for some refusals, and logs an error for some commands that work.
sub excuse_stocks_log () {
	my ($stock_logs, $we_log) = map { $_->{log} ne 'nothing logged' } $stock, $ours;

	return 0 if $stock->{errno} ne $ours->{errno} || $stock_logs == $we_log || $we_log != is_refused($ours);
	$ours->{caret} = $stock->{caret};
	return 1;
}

# normalise(STOCK, OURS, EARLIER_STEP...): takes out of our answer what we only add to
# stock's, and returns the rules' names.
sub normalise (@steps) {
	local ($stock, $ours, @history) = @steps;
	my @names;

	push @names, 'the last error in hist' if drop_last_error();
	push @names, 'the size of an extra histogram' if resize_extras();
	push @names, 'error_log has an entry if, and only if, a command is refused'
		if $stock->{errno} && $ours->{errno} && excuse_stocks_log();
	s/\n*\z// for $stock->{text}, $ours->{text};
	return @names;
}

1;
