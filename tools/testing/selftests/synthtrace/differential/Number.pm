# SPDX-License-Identifier: GPL-2.0
# The arithmetic of expressions. A number is { value, signed, bits }, where the value
# is the 64 bits as an unsigned integer, and the rest is its type.
#
# $signs is all that tells the two engines apart here. Without it, as on stock, a
# signed number is taken for unsigned.
package Number;
use v5.36;
use Exporter 'import';
use Math::BigInt;

our @EXPORT = qw(number with_value narrowed meaning evaluate);
our $signs;

my $two = Math::BigInt->new(2);
my %modulus = map { $_ => $two**$_ } 8, 16, 32, 64;
my %bits = (bool => 8, char => 8, short => 16, int => 32, pid_t => 32, gfp_t => 32, long => 64);

sub with_value ($number, $value) { return { %$number, value => Math::BigInt->new($value) % $modulus{64} } }

# What the low bits of a number mean in its type.
sub narrowed ($number, $bits = $number->{bits}) {
	my $value = $number->{value} % $modulus{$bits};

	return $number->{signed} && 2 * $value >= $modulus{$bits} ? $value - $modulus{$bits} : $value;
}

# number(TYPE, VALUE): what a field of that type holds after VALUE is stored in it.
sub number ($type, $value) {
	my $number = { signed => $type !~ /^(?:u|gfp_t)/, bits => $type =~ /(\d+)/ ? $1 : $bits{$type =~ s/.* //r} };

	return with_value($number, narrowed(with_value($number, $value)));
}

# The integer that the engine takes a number for.
sub meaning ($number) { $signs ? narrowed($number, 64) : $number->{value} }

my %operation = (
	'+' => sub ($x, $y) { $x + $y },
	'-' => sub ($x, $y) { $x - $y },
	'*' => sub ($x, $y) { $x * $y },
	'/' => sub ($x, $y) { $y ? scalar $x->copy->btdiv($y) : -1 },
);

sub grouped ($number, $modifier) {
	my $value = meaning($number);

	return with_value($number, $value - $value % $1) if $modifier =~ /^buckets=(\d+)/;
	return $number if $modifier ne 'log2';
	return number('u64', $number->{value} < 2 ? 0 : length(($number->{value} - 1)->to_bin));
}

# evaluate(TEXT, LOOK_UP): LOOK_UP gets the name of a field or variable, and whether it
# is an operand. The text is as the kernel reads it back.
sub evaluate ($text, $look_up, $is_operand = 0) {
	my $piece = qr/(?:[^()]|(\((?:[^()]|(?-1))*\)))/;

	$text =~ s/\.sym-offset//;
	for my $operator (qr/[-+]/, qr/[*\/]/) {
		next unless $text =~ /^(?<left>$piece+)(?<sign>$operator)(?<right>.+)$/;
		my ($sign, @operands) = @+{qw(sign left right)};
		my ($left, $right) = map { evaluate($_, $look_up, 1) } @operands;

		return with_value($left, $operation{$sign}->(meaning($left), meaning($right)));
	}
	if (my ($minus, $inner) = $text =~ /^(-?)\((.*)\)$/) {
		my $number = evaluate($inner, $look_up, $is_operand && !$minus);

		return $minus ? with_value($number, -$number->{value}) : $number;
	}
	return number('u64', $text) if $text =~ /^\d+$/;
	my ($name, $modifier) = $text =~ /^((?:\w+\.\w+\.)?\$?\w+)\.?(.*)/;
	my $found = $look_up->($name, $is_operand);

	return ref $found ? grouped($found, $modifier) : $found;
}

1;
