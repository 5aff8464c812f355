/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A rule tells how to get from a frame to that of its caller. As in the ORC tables, it depends
 * only on the frame's return address. A module cannot read those tables, so a rule is learnt by
 * watching the unwinder take that step.
 */
#ifndef _HIST_FRAME_RULE_H
#define _HIST_FRAME_RULE_H

#include <linux/types.h>

struct unwind_state;

enum hist_frame_kind {
	/* The caller's stack pointer lies a fixed distance above this frame's. */
	HIST_FRAME_FIXED = 1,
	/* The frame pointer points to the caller's frame pointer and the return address. */
	HIST_FRAME_POINTED,
	/* The stack pointer points to the registers that an entry to the kernel has saved. */
	HIST_FRAME_ENTRY,
	/* The stack of a kernel thread ends here. */
	HIST_FRAME_LAST,
	/* Only the unwinder can go on from here. */
	HIST_FRAME_OTHER,
};

/**
 * union hist_frame_rule - a rule, in one word so that any context can add or read it
 * @address: the return address. The kernel's text lies in the top 2 GiB, so this is all of it.
 * @words: for %HIST_FRAME_FIXED, the size of the frame
 * @pointer_at: for the same, how many words below the caller's stack pointer its frame pointer
 *	is saved; or 0 if that is still in its register
 * @kind: an enum hist_frame_kind
 * @word: all of these, or 0 for no rule
 */
union hist_frame_rule {
	struct {
		s32 address;
		u16 words;
		u8 pointer_at, kind;
	};
	u64 word;
};

union hist_frame_rule hist_frame_learn(const struct unwind_state *frame,
				       const struct unwind_state *caller);

#endif /* _HIST_FRAME_RULE_H */
