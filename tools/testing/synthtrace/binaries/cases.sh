#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Plays single inputs to the fuzzers: the samples, to prove that they reach what they are meant to,
# and files that are built to exhaust their reader.
# shellcheck disable=SC2317
# shellcheck source=tools/testing/synthtrace/binaries/lib.sh
. ./lib.sh

# The freed memory that ASan holds back counts against the limit below.
export ASAN_OPTIONS=quarantine_size_mb=16

# play FUZZER FILE
play() {
	"$O/fuzz_$1" -runs=1 -timeout=30 -rss_limit_mb=400 "$2" 2>log || { tail -n 30 log >&2 && return 1; }
}

# lines REGEX FUZZER FILE: the different lines that match.
lines() { play "${@:2}" | grep -aE "$1" | LC_ALL=C sort -u; }

# assemble: makes built.so of the standard input.
assemble() { clang --target=x86_64-linux-gnu -shared -nostdlib -fuse-ld=lld -o built.so -x assembler -; }

# repeat COUNT TEXT
repeat() { awk -v count="$1" -v text="$2" 'BEGIN { while (count--) printf "%s", text }'; }

# function_called NAME
function_called() { echo ".type $1, @function; $1: ret; .size $1, 1"; }

# probe NAME ARGUMENTS: its instruction is the file's first byte.
probe() {
	echo '.section .note.stapsdt, "", @note; .balign 4; .long 8, 2f - 1f, 3; .asciz "stapsdt"'
	echo "1: .quad 0, 0, 0; .asciz \"bank\", \"$1\", \"$2\"; 2: .balign 4"
}

expect 'the arguments of a probe on x86' \
	'site of sale-done: %di:u64 %r9:s32 %ax:u8 \7:u32 -8(%bp):s16 @+OFFSET:u64' \
	"$(lines '^site of sale' probes "$O/x86_64.so" | sed 's/0x[0-9a-f]*/OFFSET/')"
expect 'and on arm64' 'site of sale-done: %x0:u64 %x30:s32 %sp:u64 \7:u32 +0(%x1):u64 +16(%sp):s16' \
	"$(lines '^site of sale' probes "$O/aarch64.so")"
expect 'exits by a return, through the GOT and through the PLT' 'exit of by_hand: plain
exit of by_hand: return probe
exit of ends_in_c: return probe' "$(lines '^exit of (by_hand|ends_in_c)' probes "$O/x86_64.so")"
expect 'each kind of frame' '0 1 2 3 4' \
	"$(for machine in x86_64 aarch64; do lines ^rule frames "$O/$machine.so"; done |
		sed 's/.*: kind \(.\).*/\1/' | sort -u | xargs)"
expect 'a frame has its line of source, though clang writes no .debug_aranges' sample.cc \
	"$(play frames "$O/x86_64.so" | grep -ao 'sample\.cc' | sort -u)"
expect 'of two names for a function, a frame has the plainer' 'rule in leaf' \
	"$(lines '^rule in _*leaf' frames "$O/x86_64.so" | cut -d: -f1)"

section x86_64.so .note.stapsdt | sed 's/4@[$]7/4@\x249/' >notes
expect 'an input replaces its section' '\9:u32' \
	"$(SAMPLE=$O/x86_64.so SECTION=.note.stapsdt play probes notes | grep -o '\\.:u32' | sort -u)"

# Each parameter is a template of the one before it, twice over, so the name has about a terabyte.
name=_Z1f1AIiiE
for level in {0..9} {A..Z}; do
	name+=S_IS${level}_S${level}_E
done
function_called "$name" | assemble
expect 'a name that doubles as it is demangled is cut for a probe' 'function f(A<int, int>, A<A<...' \
	"$(lines ^function probes built.so | sed -E 's/^(.{28}).*(...)$/\1\2/')"
expect 'and for a frame' 'rule in f(A<int, int>, A<A<...' \
	"$(lines ^rule frames built.so | sed -E 's/^(.{27}).*(...): kind.*/\1\2/')"

# In the expansion of a pack, the demangler searches all of that before it prints anything.
name=_Z1fDp1BI1AIiiE
for level in {1..9} {A..Z}; do
	name+=S0_IS${level}_S${level}_E
done
function_called "${name}E" | assemble
expect 'a name that takes for ever to demangle stays as it is' "function ${name}E" \
	"$(lines ^function probes built.so)"

function_called _ZN4shop5price17h0123456789abcdefE | assemble
expect "a name of Rust's is not taken for one of C++" 'function shop::price' \
	"$(lines ^function probes built.so)"

function_called "$(repeat 10000 x)" | assemble
expect 'a long name is cut, as many symbols can share its bytes' 4096 \
	"$(lines ^function probes built.so | awk '{ print length($2) }')"

# patch OFFSET BYTES: overwrites a part of built.so with printf's BYTES.
patch() { printf %b "$2" | dd of=built.so bs=1 seek="$1" conv=notrunc status=none; }

# unterminate NAME: the last string in built.so that is NAME loses its end.
unterminate() { patch $(($(grep -aboP "$1\\0" built.so | tail -n 1 | cut -d: -f1) + ${#1})) x; }

{ function_called first && function_called second && echo '.globl first, second'; } >two.s
assemble <two.s
llvm-objcopy --strip-all built.so
unterminate second
expect 'a name that has no end is passed over' '? first' \
	"$(lines ^rule frames built.so | sed 's/rule in //; s/:.*//' | xargs)"
assemble <two.s
llvm-objcopy --strip-sections built.so
expect 'a file without sections has names' 'first second' "$(lines ^symbol frames built.so | cut -c8- | xargs)"
unterminate second
expect 'and there too they need an end' 'symbol first' "$(lines ^symbol frames built.so)"

# The headers of the sections come last. Those of 2000 more tables of the same symbols are added.
{ cat two.s && seq -f 'label%.0f:' 20000; } | assemble
index=$(llvm-readelf -SW built.so | sed -n 's/.*\[ *\([0-9]*\)\] .symtab .*/\1/p')
count=$(od -An -tu2 -j60 -N2 built.so)
header=$(od -An -v -tx1 -j$(($(stat -c %s built.so) - 64 * (count - index))) -N64 built.so | tr -d '\n')
for _ in {1..2000}; do
	printf %b "${header// /\\x}"
done >>built.so
patch 60 "$(printf '\\x%x' $(((count + 2000) % 256)) $(((count + 2000) / 256)))"
expect 'sections that overlap' 'is not an ELF program or library' \
	"$(lines ^refused probes built.so | cut -d' ' -f3-)"

probe open "$(repeat 100000 'a, ')b 4@%eax" | assemble
expect 'an operand with very many commas' 'site of open: %ax:u32' "$(lines '^site of open' probes built.so)"

{
	echo '.macro numbered' && probe 'p\@' '' && printf '%s\n' .endm '.rept 40000' numbered .endr
} | assemble
expect 'of very many probes only some are listed' 'bank:p1023, ...' \
	"$(lines "no USDT probe 'open'" probes built.so | grep -o '[^ ]* [^ ]*$')"

{ printf '1000 40 ' && repeat 2000000 'many words' && printf '\n1010 1 next\n'; } >long.map
expect "a JIT's endless line is not read again for each frame" 'name next' "$(lines ^name jit_map long.map)"
printf '1000 40 first\n1000 40 %s1010 1 tail\n' "$(repeat 4087 ' ')" >cut.map
expect 'and what is cut off is no line of its own' 'name first' "$(lines ^name jit_map cut.map)"

# btf NAME TYPE [HEADER]: struct entry, of which both members have this offset of a name and this
# type. HEADER is the length of the header.
btf() {
	clang --target=bpfel -c -x assembler -o btf.o - <<-END
		.short 0xeb9f, 1; .long ${3-24}, 0, 36, 36, 7; .fill ${3-24} - 24
		.long 1, 0x04000002, 8, $1, $2, 0, $1, $2, 0
		.asciz "", "entry"
	END
	O=. section btf.o .text >types
}

section types.o .BTF >types
expect 'a member within an unnamed union' $'fetch +24(+0($arg1))\nfetch nothing' "$(lines ^fetch btf types)"
btf 0 1
expect 'a structure that contains itself' 'fetch nothing' "$(lines ^fetch btf types)"
btf 99 0
expect 'a member whose name lies outside the strings' 'fetch nothing' "$(lines ^fetch btf types)"
btf 1 0 26
expect 'types that are misaligned' 'fetch nothing' "$(lines ^fetch btf types)"
finish
