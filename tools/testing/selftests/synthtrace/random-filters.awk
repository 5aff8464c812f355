# SPDX-License-Identifier: GPL-2.0
# Prints "count" random filters for the event of modules/kinds.c, from "seed". One in five has a
# character too many or too few. "functions" lists what may follow ".function ==".

function pick(list, choices) {
	return choices[1 + int(rand() * split(list, choices, " "))]
}

function space() { return rand() < 0.7 ? " " : "" }

function number() {
	return pick("0 1 2 3 017 127 128 255 256 0x7fff 0x8000 65535 0x7fffffff 0x80000000 " \
		    "4294967295 0x100000000 0x7fffffffffffffff 0x8000000000000000 " \
		    "18446744073709551615 -0 -1 -2 -128 -129 -9223372036854775808")
}

function string(text, left, quote) {
	for (left = int(rand() * 4); left; left--)
		text = text pick("a a a b b * * * ? ! 1 [ ] - \\ [a-b] [!a] aaaaaaaa sh")
	quote = pick("\" '")
	return quote text quote
}

function cpus() {
	return "CPUS{" pick("0 1 2 0-1 1-2 0,2 all N 0-N:1/2 all:0/1 1-N , 3 9 2-1") "}"
}

function comparison(kind) {
	kind = rand()
	if (kind < 0.4)
		return pick("u8 s8 u16 s16 u32 s32 u64 s64 s8 s32 s64 odd cpu common_cpu stacktrace") \
		       space() pick("== != < <= > >= &") space() number()
	if (kind < 0.8)
		return pick("three array dynamic relative pointer user.ustring user comm COMM") \
		       space() pick("== != ~ ~ ~") space() string()
	if (kind < 0.95)
		return pick("mask mask u8 s16 u32 u64 odd CPU") space() pick("== != &") space() cpus()
	return pick("ip ip ip u32") ".function" space() pick("== !=") space() pick(functions) " "
}

function logic(depth, text) {
	text = rand() < 0.25 ? "!" : ""
	text = text (depth && rand() < 0.25 ? "(" logic(depth - 1) ")" : comparison())
	return rand() < 0.35 ? text space() pick("&& ||") space() logic(depth) : text
}

function spoil(text, at) {
	at = int(rand() * length(text))
	if (rand() < 0.5)
		return substr(text, 1, at) substr(text, at + 2)
	return substr(text, 1, at) pick("( ) ! & | \" = ~ - { } . x 9") substr(text, at + 1)
}

BEGIN {
	for (srand(seed); count; count--)
		print rand() < 0.2 ? spoil(logic(2)) : logic(2)
}
