/* SPDX-License-Identifier: GPL-2.0 */
/* What a binary's unwinding tables say about the frame of the function at an address. */
#ifndef SYSTEM_FRAME_RULE_H
#define SYSTEM_FRAME_RULE_H

#include <stdint.h>

struct binary;

enum frame_kind {
	/* The tables do not say, so the frame pointer has to be trusted. */
	FRAME_UNKNOWN,
	/* The frame pointer leads to the function's return address. */
	FRAME_POINTED,
	/* The function has no frame pointer, and its frame has a fixed size. */
	FRAME_FIXED,
	/* Its return address is still in the link register. */
	FRAME_LINKED,
	/* It has no caller. */
	FRAME_OUTERMOST,
};

/**
 * struct frame_rule - the way from a frame to that of its caller
 * @kind: which way it is
 * @slots: for %FRAME_FIXED, the words in the frame, of which the last is the return address
 * @saved: for %FRAME_FIXED, the word that has the caller's frame pointer; or a negative number if
 *	that is still in its register
 * @function: where the function begins, or 0 if the tables do not say
 */
struct frame_rule {
	enum frame_kind kind;
	int slots, saved;
	uint64_t function;
};

/* @address is one of the file. */
struct frame_rule frame_rule_at(struct binary *binary, uint64_t address);

#endif /* SYSTEM_FRAME_RULE_H */
