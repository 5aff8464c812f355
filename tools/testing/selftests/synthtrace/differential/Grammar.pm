# SPDX-License-Identifier: GPL-2.0
# Random events, records and commands that are meant to be valid. A field, and a
# variable too, is [TYPE, NAME]. Nothing that depends on the time is ever shown.
package Grammar;
use v5.36;
use Exporter 'import';
use List::Util qw(shuffle uniq);

our @EXPORT = qw(pick chance event block_events some_fields definition allow_negatives record
	filter table start_trigger end_trigger);

my @unsigned = ('u8', 'u16', 'u32', 'u64', 'unsigned int', 'unsigned long', 'unsigned char', 'bool');
my @signed = qw(s8 s16 s32 s64 int long pid_t);
my $negatives;

sub pick (@choices) { $choices[rand @choices] }
sub chance ($percent) { rand 100 < $percent }
sub some ($most, @choices) { grep { defined } (shuffle @choices)[0 .. rand $most] }
sub allow_negatives ($allow) { $negatives = $allow }

sub is_text ($field) { $field->[0] =~ /\[/ }
sub is_signed ($field) { grep { $_ eq $field->[0] } @signed }
sub numbers ($event) { grep { !is_text($_) } @{$event->{fields}} }
sub number ($event) { (pick(numbers($event)) // ['int', 'common_pid'])->[1] }

sub event ($path, @fields) { return { path => $path, name => $path =~ tr{/}{.}r, fields => \@fields } }

sub block_events () {
	my @all = (['u32', 'dev'], ['u64', 'sector'], ['unsigned int', 'nr_sector'], ['u16', 'ioprio'],
		['char[8]', 'rwbs'], ['char[]', 'cmd']);
	my @request = (@all, ['unsigned int', 'bytes'], ['char[16]', 'comm']);

	return (event('block/block_rq_issue', @request), event('block/block_rq_insert', @request),
		event('block/block_rq_complete', @all, ['int', 'error']));
}

# The first letter of a name tells its kind: unsigned, signed or text.
sub some_fields ($count) {
	return map {
		pick([pick(@unsigned), "u_$_"], [pick(@unsigned), "u_$_"], [pick(@signed), "s_$_"],
			[pick('char[16]', 'char[5]', 'char[]'), "t_$_"])
	} 1 .. $count;
}

sub definition ($name, @fields) {
	my @declarations = map { "@$_" =~ s/(\[.*\])(.*)/$2$1/r } @fields;

	return "$name " . join(pick('; ', '; ', ';', ' ; '), @declarations) . pick('', '', ';');
}

sub content ($field) {
	return '"' . pick('', 'a', 'ab', 'WS', 'two words', 'fifteen-letters', 'x' x 40) . '"' if is_text($field);
	return -pick(1, 2, 9, 100) if $negatives && is_signed($field) && chance(40);
	return int rand 3 if $field->[1] eq 'dev' || $field->[0] eq 'bool';
	return pick(0, 1, 2, 3, 3, 8, 100, 127) if is_signed($field);
	return pick(0, 1, 2, 3, 3, 8, 100, 255, 256, 4096, 65537, 2**32 - 1, 2**40 + 5);
}

sub record ($event) { join ' ', map { "$_->[1]=" . content($_) } @{$event->{fields}} }

# A pattern that starts with "*" would also see the bytes that stock leaves unset.
sub condition ($event) {
	my $field = pick(@{$event->{fields}});

	return $field->[1] . pick(' == "a"', ' != "ab"', ' ~ "t*"') if is_text($field);
	return "$field->[1] " . pick(qw(== != < >= > &)) . ' ' . pick(1, 2, 8);
}

sub filter ($event) { ' if ' . join pick(' && ', ' || '), map { condition($event) } 0 .. rand 2 }

# expression(OPERAND...): up to three operators. Stock divides exactly by these constants.
sub expression (@operands) {
	my $text = pick(@operands);

	for (0 .. pick(0, 0, 0, 1, 1, 2)) {
		my $operator = pick(qw(+ + - - * /));
		$text .= $operator . (chance(65) ? pick(@operands) : pick(1, 2, 8, '0x10', '04', 1048583));
	}
	return chance(7) ? "-($text)" : $text;
}

sub own_expression ($event) { expression(map { number($event) } 1 .. 4) }

sub key ($event) {
	return pick(qw(common_pid common_pid.execname common_cpu cpu CPU common_stacktrace stacktrace))
		if chance(10);
	return own_expression($event) if chance(10);
	return pick(@{$event->{fields}})->[1] if chance(60);
	return number($event) . '.' . pick(qw(hex log2 sym sym-offset syscall buckets=10 buckets=3 bucket=0x40));
}

sub value ($event) {
	return 'hitcount' . pick('', '', '.percent', '.graph', '.hex') if chance(15);
	return own_expression($event) if chance(8);
	return number($event) . pick(('') x 4, '.hex', '.percent', '.graph');
}

sub command ($event, @parts) {
	push @parts, 'size=' . pick((128) x 8, 100, 129, '0x100') if chance(92);
	@parts = shuffle @parts if chance(25);
	return join(':', 'hist', @parts) . (chance(25) ? filter($event) : '');
}

sub tracker ($event, $variable) {
	return pick('onmax', 'onchange') . "($variable)." . (chance(8) ? 'snapshot()' :
		'save(' . join(',', map { $_->[1] } some(3, @{$event->{fields}})) . ')');
}

# table(EVENT, VARIABLE): a histogram that needs no other.
sub table ($event, $variable) {
	my @keys = uniq map { key($event) } 0 .. pick(0, 0, 0, 1, 1, 2);
	my @values = chance(65) ? uniq map { value($event) } 0 .. rand 2 : ();
	my @sort = map { s/\..*//r . pick('', '', '.descending', '.ascending') } some(2, 'hitcount', @keys, @values);
	my @parts;

	if (chance(25)) {
		my $plain = chance(50);
		push @parts, "$variable=" . ($plain ? number($event) : own_expression($event));
		push @parts, tracker($event, "\$$variable") if chance(50);
		${pick(\$keys[0], \$values[0])} = "\$$variable" if $plain && chance(50);
		@sort = ();
	}
	@values = grep { defined } @values;
	unshift @parts, pick('vals=', 'vals=', 'val=', 'values=') . join ',', @values if @values;
	push @parts, 'sort=' . join ',', @sort if @sort && chance(60);
	push @parts, pick('nohitcount', 'NOHC', 'pause') if chance(10);
	return command($event, pick('keys=', 'keys=', 'key=') . join(',', @keys), @parts);
}

# Returns the command, and the variables that it saves.
sub start_trigger ($event, $keys) {
	my @saved = ([@{pick(numbers($event))}], map { [@$_] } some(2, @{$event->{fields}}));
	my @assignments = map { "a$_=$saved[$_][1]" } keys @saved;

	$saved[$_][1] = "\$a$_" for keys @saved;
	if (chance(20)) {
		push @assignments, 'time=common_timestamp' . pick('', '.usecs');
		push @saved, ['time', $assignments[-1] =~ s/.*=//r . '-$time'];
	}
	return (command($event, "keys=$keys", join pick(',', ':'), @assignments), @saved);
}

# Returns the command, and the fields of the synthetic event OUT if it emits that.
sub end_trigger ($event, $start, $out, $keys, @saved) {
	my @parts = map { "elapsed=$_->[1]" } grep { $_->[0] eq 'time' } @saved;
	my ($left, $theirs) = (pick(numbers($event)), $saved[0][1]);

	@saved = grep { $_->[0] ne 'time' } @saved;
	$theirs = "$start->{name}.$theirs" if chance(15);
	my @own = some(2, [$left->[0], '$d', 'd=' . $left->[1] . pick(qw(- + *)) . $theirs],
		[$saved[-1][0], '$alias', "alias=$saved[-1][1]"],
		[$saved[0][0], '$e', 'e=' . expression($theirs)]);
	my ($tracked) = map { $_->[1] } grep { !is_text($_) } @own;

	push @parts, map { $_->[2] } @own;
	push @parts, "vals=$theirs" if chance(25);
	push @parts, tracker($event, $tracked) if $tracked && chance(35);
	return command($event, "keys=$keys", @parts) if chance(25);

	my @parameters = some(4, @own, @own, @saved, some(2, @{$event->{fields}}),
		map { [$_->[0], pick('', "$start->{name}.") . $_->[1]] } some(1, @{$start->{fields}}));
	my $list = join ',', map { $_->[1] } @parameters;
	my $handler = $tracked && chance(20) ? pick('onmax', 'onchange') . "($tracked)" : "onmatch($start->{name})";

	push @parts, "$handler." . pick("$out($list)", "trace($out,$list)");
	return (command($event, "keys=$keys", @parts), map { synthetic_field($parameters[$_], $_) } keys @parameters);
}

sub synthetic_field ($parameter, $index) {
	my $field = chance(6) ? (some_fields(1))[0] : $parameter;

	return [$field->[0], (is_text($field) ? 't' : is_signed($field) ? 's' : 'u') . "_$index"];
}

1;
