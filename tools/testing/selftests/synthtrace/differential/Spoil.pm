# SPDX-License-Identifier: GPL-2.0
# The mistakes that people make. Each edits $_ in one place, and is true if it could.
package Spoil;
use v5.36;
use Exporter 'import';
use Grammar;

our @EXPORT = qw(spoil_trigger spoil_definition);

# Replaces one of the matches of a pattern with one of the texts, where & is the match.
sub edit ($pattern, @texts) {
	my @places;

	push @places, [$-[0], $+[0] - $-[0]] while /$pattern/g;
	return 0 unless @places;
	my ($at, $length) = @{pick(@places)};
	my $old = substr $_, $at, $length;
	substr $_, $at, $length, pick(@texts) =~ s/&/$old/gr;
	return 1;
}

my $field = qr/(?<![\w\$.])(?:dev|sector|nr_sector|bytes|ioprio|error|[us]_\d)\b(?![.=])/;

my @trigger_mistakes = (
	sub { edit($field, 'nosuch', 'sect', '&x') },
	sub { edit($field, 'rwbs', 'cmd', 'hitcount', 'common_cpu', '7', '$nosuch') },
	sub { edit($field, map { "&.$_" } qw(hex log2 sym usecs execname stacktrace percent graph nosuch
		buckets buckets=0 buckets=x buckets=4), '') },
	sub { edit($field, '&+', '&/0', '&*2x', '&+1+2+3+4', '-&', '-(&)+1', '(&)', '&+99999999999999999999') },
	sub { edit($field, '&,dev', '&,dev,sector', '&,dev,sector,ioprio') },
	sub { edit(qr/\$\w+/, '$nosuch', '$', 'nosuch', 'block.nosuch.&', 'block.&', '&.hex') },
	sub { edit(qr/size=\K\w+/, qw(0 1 64 65 -1 12x 262144 99999999999)) },
	sub { edit(qr/sort=\K\w+/, '', 'nosuch', '&.sideways', 'hitcount,hitcount,&', 'common_cpu', ',&') },
	sub { edit(qr/\b(?:keys?|vals?|values|sort|size)=/, 'k&', '', 'keys=', 'vals=') },
	sub { edit(qr/\b(?:onmatch|onmax|onchange|save|trace|snapshot|out\d+)(?=\()/,
		'nosuch', 'onmax', 'onmatch', 'save', 'trace', 'snapshot') },
	sub { edit(qr/onmatch\(\K[^)]*/, '', 'block', 'block.nosuch', 'nosuch.block_rq_issue', 'sched.sched_kthread_stop') },
	sub { edit(qr/(?=:size)/, map { ":$_" } qw(nosuch x= =dev x=dev:x=sector a0=dev nohitcount cont clear
		clock=nosuch clock=mono name= name=n keys=dev), 'x=dev,y', '') },
	sub { edit(qr/ if \K.*/, '', 'nosuch == 1', '& junk', '(&', 'dev ==') },
	sub { edit(qr/[:,=()]/, '', '&&') },
	sub { edit(qr/[:,=()]/, ' &', '& ') },
	sub { edit(qr/[:,]\K[^:, ]+/, '') },
);

my @definition_mistakes = (
	sub { edit(qr/^\w+/, '', '9&', '&-x', '&;', 'a/&') },
	sub { edit(qr/\b(?:[us]\d+|int|long|char|bool|pid_t)\b/, '', 'nosuch', 'unsigned', 'unsigned &', 'gfp_t', 'short') },
	sub { edit(qr/\b[ust]_\d/, '', '9x', 'a-b', '& extra', '&[4]', '&[]', 'common_pid', 'u_1') },
	sub { edit(qr/\[\d*\]/, '[', ']', '[0]', '[256]', '[257]', '[x]', '[-1]', '[4]x', ' [4]') },
	sub { edit(qr/;/, '', ' ', ';;', ',') },
	sub { edit(qr/ .*/, '', ' ', ' ;') },
);

sub spoil ($text, @mistakes) {
	local $_ = $text;

	for my $try (1 .. 10) {
		last if pick(@mistakes)->();
	}
	return $_;
}

sub spoil_trigger ($text) { spoil($text, @trigger_mistakes) }
sub spoil_definition ($text) { spoil($text, @definition_mistakes) }

1;
