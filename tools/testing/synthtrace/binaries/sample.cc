// SPDX-License-Identifier: GPL-2.0
/* A library with each kind of symbol, exit, frame and static probe that synthctl tells apart. */

#define PROBE(provider, name, semaphore, arguments)				\
	asm volatile("1: nop\n"							\
		     ".pushsection .note.stapsdt, \"\", %note\n"		\
		     ".balign 4\n"						\
		     ".long 8, 3f - 2f, 3\n"					\
		     ".asciz \"stapsdt\"\n"					\
		     "2: .dc.a 1b, probe_base, " semaphore "\n"			\
		     ".asciz \"" provider "\", \"" name "\", \"" arguments "\"\n"	\
		     "3: .balign 4\n"						\
		     ".popsection")

asm(".pushsection .stapsdt.base, \"a\"\n"
    "probe_base: .byte 0\n"
    ".popsection");

extern "C" {
int counter = 1;
short enabled = 1;

int imported(void *);

void probes()
{
#ifdef __aarch64__
	PROBE("shop", "sale__done", "enabled", "8@x0 -4@w30 8@sp 4@7 8@[x1] -2@[sp, 16] 8@[x1, x2]");
#else
	PROBE("shop", "sale__done", "enabled",
	      "8@%rdi -4@%r9d 1@%al 1@%ah 4@$7 -2@-8(%rbp) 8@4+counter(%rip) 8@(%rax, %rbx)");
#endif
	PROBE("shop", "open", "0", "");
	PROBE("bank", "open", "0", "");
}

int leaf(int n) { return n + 1; }
int __leaf(int n) __attribute__((alias("leaf")));
int first_version() { return 1; }
int second_version() { return 2; }
asm(".symver first_version, versioned@OLD; .symver second_version, versioned@@NEW");

void *pick() { return (void *)leaf; }
int picked(int) __attribute__((ifunc("pick")));

int fixed_frame(int n)
{
	char room[40];

	return imported(room) + n;
}

int pointed_frame(int n) { return imported(__builtin_alloca(n)) + 1; }
int ends_in_c(void *p) { return imported(p); }
}

int may_throw(int);

namespace shop {
template <typename T> __attribute__((noinline)) T twice(T n) { return n + may_throw(n); }

__attribute__((abi_tag("new"))) int price(int n)
{
	return n > 9 ? twice(n) : n ? may_throw(n) : counter;
}
}

/* No compiler writes these rules: of a thread's first frame, of a stub, and of a realigned frame. */
#ifdef __x86_64__
asm(".text\n"
    ".type by_hand, @function\n"
    "by_hand: .cfi_startproc\n"
    "	push %rbp\n"
    "	.cfi_def_cfa_offset 16\n"
    "	.cfi_offset %rbp, -16\n"
    "	jz by_hand.cold\n"
    "	.cfi_def_cfa %r10, 0\n"
    "	jmp *imported@GOTPCREL(%rip)\n"
    "	.cfi_escape 0x0f, 5, 0x77, 8, 0x80, 0, 0x13\n"
    "	jmp *%rax\n"
    "	.cfi_undefined %rip\n"
    "	ret\n"
    "	.cfi_endproc\n"
    ".size by_hand, . - by_hand\n"
    ".type by_hand.cold, @function\n"
    "by_hand.cold: ret\n"
    ".size by_hand.cold, 1");
#endif
