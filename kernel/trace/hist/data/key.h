/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Keys are arrays of 64-bit words. In the flat form each part has its full size
 * and is padded with zeroes. The event's path uses the packed form, in which one
 * long string has moved to the end and stops with the word that holds its NUL.
 * A key without a long string is the same in both.
 */
#ifndef _HIST_KEY_H
#define _HIST_KEY_H

#include <linux/compiler.h>
#include <linux/types.h>

#include "../base/bounds.h"

/**
 * struct hist_shape - the layout of a key
 * @words: the size of the flat form
 * @tail_at: where the long string starts in the flat form
 * @tail_words: its full size, or 0 if there is none
 */
struct hist_shape {
	u16 words, tail_at, tail_words;
};

/**
 * struct hist_key - a packed key
 * @words: its content
 * @length: in words. No key is the start of another of its shape, so to compare
 *	this many words with a stored key is enough.
 * @hash: from hist_hash()
 */
struct hist_key {
	const u64 *words;
	unsigned int length;
	u32 hash;
};

/* Random and odd, so that nobody can prepare keys that collide. */
extern u64 hist_seed;

static __always_inline u32 hist_hash(const u64 *words, unsigned int length)
{
	const u64 seed = hist_seed;
	u64 hash = seed;

	for (unsigned int i = 0; i < length; i++) {
		hash = (hash ^ words[i]) * seed;
		hash ^= hash >> 32;
	}
	return (hash * 0x9e3779b97f4a7c15ULL) >> 32;
}

/* @stored may be changing. The caller then finds that out by other means. */
static __always_inline bool hist_key_equals(struct hist_key key, const u64 *stored)
{
	for (unsigned int i = 0; i < key.length; i++) {
		if (key.words[i] != READ_ONCE(stored[i]))
			return false;
	}
	return true;
}

/* A string is padded with zeroes to a whole word, so its last word ends in one. */
static inline bool hist_ends_string(const u64 *word)
{
	return !((const u8 *)word)[sizeof(*word) - 1];
}

static inline unsigned int hist_key_length(const struct hist_shape *shape, const u64 *packed)
{
	unsigned int length = shape->words - shape->tail_words;

	while (length < shape->words && !hist_ends_string(&packed[length++]))
		;
	return length;
}

void hist_key_seed(void);
void hist_key_flatten(const struct hist_shape *shape, u64 *flat, const u64 *packed);
void hist_key_pack(const struct hist_shape *shape, u64 *packed, const u64 *flat);

#endif /* _HIST_KEY_H */
