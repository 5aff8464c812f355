# SPDX-License-Identifier: GPL-2.0
# The differences from stock that Documentation/compatibility.rst lists, each as
# a named rule. A rule says where the answers may differ. That ours is then the
# right one is for tests/ to prove.
package Allowed;
use v5.36;
use Exporter 'import';
use List::Util 'any';

our @EXPORT = qw(normalise explain);

my $text_field = qr/\b(?:rwbs|cmd|comm|t_\d)\b/;
my $signed_field = qr/\b(?:error|s_\d|common_pid)\b/;
my $settings = qr/keys?|vals?|values|sort|size|name|clock/;
my $negative = qr/[ :~=]-\d|\b1844674\d{13}\b/;

# What a rule looks at: the two answers, and the earlier steps of the round. The
# command is in $_, without its filter.
our ($stock, $ours, @history);

sub list_of ($words) { /:(?:$words)=([^: ]*)/ ? $1 : '' }
sub value_list () { list_of('vals?|values') }
sub stock_says ($reason) { $stock->{log} =~ $reason }
sub squeezed ($text) { $text =~ s/ +//gr }

my %stock_refuses = (
	'white space between tokens' => sub { /^!?hist:.*\S\s+\S/ },
	'brackets' => sub { /[-=,+*\/]\(/ },
	'more than two values' => sub { split(/,/, value_list()) > 2 },
	'a computed variable as a value' => sub {
		my $command = $_;
		any { $command =~ /[:,]$_=[^:,]*[-+*\/\$]/ } value_list() =~ /\$(\w+)/g;
	},
	'a modifier on a variable as a value' => sub { value_list() =~ /\$\w+\.\w/ },
	'a size above 131072' => sub { list_of('size') =~ /^(\d+)$/ && $1 > 131072 && $1 <= 1048576 },
	'pause, cont and clear with variables' => sub {
		/:(?:pause|cont|continue|clear)\b/ && stock_says(qr/Variable already defined/);
	},
	'a parameter of the same size and sign' => sub { stock_says(qr/Param type doesn't match/) },
	'a field of a start whose key has another type' => sub { stock_says(qr/Matching event histogram not/) },
);

my %we_refuse = (
	'a string as a value' => sub { value_list() =~ $text_field },
	'.usecs where it means nothing' => sub { /(?<!common_timestamp)\.usecs/ },
);

my %any_command = (
	'removal by the text read back' => sub {
		$stock->{verb} eq 'unwind' && $ours->{errno} eq 'ok' &&
			(ours_lacks_first_line() || $stock->{text} !~ /\n/ && $ours->{text} =~ /^#/);
	},
	'white space that makes stock take a setting for a variable' => sub {
		/: (?:$settings)=|:(?:$settings) =/;
	},
	'white space that stock keeps in a name' => sub {
		/\s/ && $stock->{errno} eq $ours->{errno} && $stock->{caret} eq $ours->{caret} &&
			squeezed($stock->{text}) eq squeezed($ours->{text});
	},
);

my %text_read = (
	'a negative number is printed as one' => sub {
		$ours->{text} =~ $negative &&
			squeezed(as_unsigned($stock->{text})) eq squeezed(as_unsigned($ours->{text}));
	},
	'a negative number is sorted, grouped, divided or compared as one' => sub {
		my $commands = join "\n", map { $_->{command} =~ s/ if .*//r }
			grep { ($_->{errno} // '') eq 'ok' && $_->{file} =~ /trigger$/ } @history;

		$commands =~ $signed_field && $commands =~ /sort=|bucket|\/|onmax|percent|graph/ &&
			any { ($_->{verb} eq 'set' ? $_->{command} : $_->{errno} ? '' : $_->{text}) =~ $negative }
				$stock, $ours, @history;
	},
);

sub as_unsigned ($text) { $text =~ s/(?<=[ =])-(\d+)/sprintf '%u', -$1/ger }
sub ours_lacks_first_line () { $stock->{text} =~ s/.*\n//r eq $ours->{text} }

sub first_rule ($rules) {
	for my $name (sort keys %$rules) {
		return $name if $rules->{$name}->();
	}
	return undef;
}

# explain(STOCK, OURS, EARLIER_STEP...): the name of the rule, if there is one.
sub explain (@steps) {
	local ($stock, $ours, @history) = @steps;
	local $_ = $stock->{command} =~ s/ if .*//r;

	return first_rule(\%text_read) unless $stock->{errno};
	return first_rule(\%any_command) //
		($stock->{errno} ne 'ok' ? first_rule(\%stock_refuses) : undef) //
		($ours->{errno} eq 'EINVAL' ? first_rule(\%we_refuse) : undef);
}

# Takes out of our answer what we only add to stock's, and returns the rules' names.
sub normalise ($stock, $ours) {
	my @names;

	push @names, 'the last error in hist' if $ours->{text} =~ s/\n*^ERROR: .*\n  Last command: .*\n//m;
	push @names, 'the size of an extra histogram' if
		$ours->{text} =~ s/(:synthetic_\w+=\w+:sort=hitcount:size=)(?!2048)\d+/${1}2048/g;
	s/\n*\z// for $stock->{text}, $ours->{text};
	return @names if !$stock->{errno} || $stock->{caret} eq $ours->{caret};
	if (($stock->{errno} eq 'ok') != ($stock->{caret} eq 'nothing logged') && $stock->{errno} eq $ours->{errno}) {
		push @names, 'error_log has an entry if, and only if, a command is refused';
		$ours->{caret} = $stock->{caret} if ($ours->{errno} eq 'ok') == ($ours->{caret} eq 'nothing logged');
	}
	return @names;
}

1;
