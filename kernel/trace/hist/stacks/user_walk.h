/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Walks a stack in user space by its frame pointers. Each function that has one keeps a record of
 * two words on the stack: the frame pointer of its caller, and its own return address.
 *
 * The innermost functions are mostly those of the C library, which has no frame pointers on x86.
 * The chain of records then leaves out their caller, or the register does not lead to it at all.
 * So the walk also keeps what may be a return address at the top of the stack, and notes where
 * the chain's pointers were found. A reader that has the unwinding tables can pick the true
 * frames from these. No other word is kept, or one stack would have countless ids.
 */
#ifndef _HIST_USER_WALK_H
#define _HIST_USER_WALK_H

#include <linux/bits.h>

#include "stack.h"

/* The top of a stack is this many words, each of which is a slot. */
#define HIST_TOP_SLOTS		128
/* Pointers to this many of the chain's first records are noted. */
#define HIST_NOTED_RECORDS	8

/* The result of a walk is a list of words, whose highest byte tells their kind. */
enum hist_word_kind {
	/* The instruction pointer, and then the return address of each record. */
	HIST_WORD_FRAME,
	/* The link register, where there is one. */
	HIST_WORD_LINK,
	/* There are more records than %HIST_DEEP_FRAMES. */
	HIST_WORD_CUT,
	/* A slot, or as slot -1 the register, holds the address of a record. */
	HIST_WORD_POINTER,
	/* A slot holds what may be a return address. The slot is added to the kind. */
	HIST_WORD_RETURN = 128,
};

#define HIST_KIND_SHIFT 56

static inline enum hist_word_kind hist_word_kind(u64 word)
{
	return word >> HIST_KIND_SHIFT >= HIST_WORD_RETURN ? HIST_WORD_RETURN :
							     word >> HIST_KIND_SHIFT;
}

static inline u64 hist_word_value(u64 word)
{
	return word & (BIT_ULL(HIST_KIND_SHIFT) - 1);
}

static inline unsigned int hist_return_slot(u64 word)
{
	return (word >> HIST_KIND_SHIFT) - HIST_WORD_RETURN;
}

static inline int hist_pointer_slot(u64 word)
{
	return (s16)(word >> BITS_PER_BYTE);
}

static inline unsigned int hist_pointer_record(u64 word)
{
	return (u8)word;
}

/**
 * struct hist_user_walk - one walk. The caller sets the members before @nr.
 * @read: copies memory of the process, or returns false
 * @may_return: tells whether an address may be one to which a call returns
 * @ip: the instruction pointer
 * @sp: the stack pointer
 * @fp: the frame pointer, or whatever else its register holds
 * @link: the link register, or 0
 * @mask: the bits of a return address that are not its signature
 * @is_narrow: the program has 32-bit words
 * @keeps_top: the walk is also to look at the top of the stack, which needs 64-bit words
 * @nr: the number of @words
 * @nr_slots: how much of @top has been read
 * @next: the frame pointer at which the chain has ended
 * @returns: has a bit for each slot that may hold a return address
 * @top: the top of the stack
 * @words: the result
 */
struct hist_user_walk {
	bool (*read)(struct hist_user_walk *walk, u64 address, void *to, size_t size);
	bool (*may_return)(struct hist_user_walk *walk, u64 address);
	u64 ip, sp, fp, link, mask;
	bool is_narrow, keeps_top;
	unsigned int nr, nr_slots;
	u64 next;
	u64 returns[HIST_TOP_SLOTS / 64];
	u64 top[HIST_TOP_SLOTS];
	u64 words[HIST_DEEP_FRAMES + HIST_TOP_SLOTS + 3];
};

void hist_walk_user_stack(struct hist_user_walk *walk);
void hist_user_frames(const u64 *words, unsigned int nr, unsigned long *stack);

#endif /* _HIST_USER_WALK_H */
