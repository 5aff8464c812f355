#!/usr/bin/perl
# SPDX-License-Identifier: GPL-2.0
# compare.pl STOCK OURS: compares two transcripts of play.c, step by step. Prints
# each difference that no rule of Allowed.pm explains, after the commands that
# led to it, and then the counts. Fails if there was one.
use v5.36;
use FindBin;
use lib $FindBin::Bin;
use Allowed;

my (%explained, $commands, $refused, $reads, $unexplained);

# A command's answer is split into its errno, its caret and the text read back.
sub parse_step ($block) {
	my ($step, @lines) = split /\n\t?/, $block;
	my %step = (step => $step);

	@step{qw(verb file command)} = split / /, $step, 3;
	$step{command} //= '';
	if ($step{verb} =~ /^(append|replace|unwind)$/ && @lines) {
		@step{qw(errno log)} = splice @lines, 0, 2;
		$step{caret} = $step{log} =~ s/: error: .*//r;
	}
	$step{text} = join '', map { "$_\n" } @lines;
	for ($step{text}) {
		s/^(?: {9}\S+\+0x\w+\/0x\w+\n)+/FRAMES\n/mg;	# the two kernels' code differs
		s/^ID: \d+\n//m;
		s/^#.*\n//mg if $step{file} eq 'trace';
	}
	return \%step;
}

sub transcript ($path) {
	open my $file, '<', $path or die "$path: $!\n";
	local $/;
	my %seen;

	# A new boot repeats the step at which the last one stopped.
	return map { parse_step($_) } grep { !/^round \w+/ || !$seen{$&}++ } split /\n(?!\t)/, <$file>;
}

sub agree ($stock, $ours, @parts) { !grep { ($stock->{$_} // '') ne ($ours->{$_} // '') } @parts }

sub same_effect ($stock, $ours) {
	return agree($stock, $ours, 'text') && ($stock->{errno} eq 'ok') == ($ours->{errno} eq 'ok');
}

sub print_side ($name, $step, $other) {
	my %theirs = map { $_ => 1 } split /\n/, $other->{text};
	my @own = grep { !$theirs{$_} } split /\n/, $step->{text};

	say "  $name: $step->{errno}, $step->{log}" if $step->{errno};
	@own = grep { /^\{/ } split /\n/, $step->{text} if !@own && !$step->{errno};
	say "  $name| $_" for grep { defined } @own[0 .. 5];
}

sub complain ($stock, $ours, @history) {
	$unexplained++;
	say $_->{step}, $_->{errno} ? "  -> $_->{errno}" : '' for grep { $_->{errno} || $_->{verb} eq 'round' } @history;
	say "DIFFERS: $stock->{step}";
	print_side('stock', $stock, $ours);
	print_side('ours ', $ours, $stock);
	say '';
}

my @stock = transcript($ARGV[0]);
my @ours = transcript($ARGV[1]);
my (@history, $parted);

die "the transcripts have different steps\n" if @stock != @ours || $ours[-1]{step} ne 'round end';
for my $i (keys @stock) {
	my ($stock, $ours) = ($stock[$i], $ours[$i]);

	if ($stock->{verb} eq 'round') {
		complain($stock, $ours, @history) if $ours->{text} =~ /\S/;
		(@history, $parted) = ($stock);
		next;
	}
	# Once the kernels hold different triggers, the rest of the round says nothing.
	next if $parted;
	$commands++ if $stock->{errno};
	$refused++ if $stock->{errno} && $stock->{errno} ne 'ok';
	$reads++ if $stock->{verb} eq 'read';
	for my $name (normalise($stock, $ours, @history)) { $explained{$name}++ }
	if (!agree($stock, $ours, qw(errno caret text))) {
		my $rule = explain($stock, $ours, @history);

		$rule ? $explained{$rule}++ : complain($stock, $ours, @history);
		$parted = $stock->{errno} ? !same_effect($stock, $ours) : !$rule;
	}
	push @history, $ours;
}
say "allowed $explained{$_} times: $_" for sort keys %explained;
printf "compared %d commands (stock refused %d) and %d reads: %d unexplained differences\n",
	map { $_ // 0 } $commands, $refused, $reads, $unexplained;
exit !!$unexplained;
