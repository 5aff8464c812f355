/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The key of a row or of a start, and how it is hashed and compared.
 *
 * A key is an array of 64-bit words, and has two forms. In the flat form, which readers use,
 * each field has its full size and is padded with zeroes. Events use the packed form, so
 * that they need not hash and compare the padding of a long string. There the longest such
 * string, called the tail, is moved to the end, and the key stops with the word that holds
 * its NUL. A key without a long string is the same in both forms.
 */
#ifndef _HIST_KEY_H
#define _HIST_KEY_H

#include <linux/bitops.h>
#include <linux/compiler.h>
#include <linux/types.h>

#include "../base/bounds.h"

/**
 * struct hist_shape - the layout that all keys of one histogram share
 * @words: the size of the flat form, in words
 * @tail_at: the word at which the tail starts in the flat form
 * @tail_words: the full size of the tail, or 0 if the key has no long string
 */
struct hist_shape {
	u16 words, tail_at, tail_words;
};

/**
 * struct hist_key - a key in its packed form
 * @words: its content
 * @length: the number of @words. No key is a prefix of another key of the same shape, so it
 *	is enough to compare this many words with a stored key.
 * @hash: what hist_hash() returns for those words
 */
struct hist_key {
	const u64 *words;
	unsigned int length;
	u32 hash;
};

/* The hash multiplies by this odd number. It is random, so nobody can prepare keys that collide. */
extern u64 hist_seed;

/* A product's best bits are its upper ones, and the next product spreads its lower ones. */
static __always_inline u64 hist_mix(u64 hash, u64 word, u64 seed)
{
	return rol64((hash ^ word) * seed, 32);
}

static __always_inline u32 hist_hash(const u64 *words, unsigned int length)
{
	const u64 seed = hist_seed;
	u64 hash = 0;

	if (__builtin_constant_p(length)) {
#pragma GCC unroll 8
		for (size_t i = length; i; i--)
			hash = hist_mix(hash, words[i - 1], seed);
	} else {
		for (size_t i = length; i; i--)
			hash = hist_mix(hash, words[i - 1], seed);
	}
	return hash * seed >> 32;
}

/*
 * Another context may be rewriting @stored, and the result then means nothing. Where that
 * can happen, the caller detects it by the state of the slot.
 */
static __always_inline bool hist_key_equals(struct hist_key key, const u64 *stored)
{
	for (size_t i = key.length; i; i--) {
		if (key.words[i - 1] != READ_ONCE(stored[i - 1]))
			return false;
	}
	return true;
}

/* Does the same for a stored key that no longer changes. */
static __always_inline bool hist_key_is(struct hist_key key, const u64 *stored)
{
	if (!__builtin_constant_p(key.length))
		return hist_key_equals(key, stored);
#pragma GCC unroll 8
	for (size_t i = 0; i < key.length; i++) {
		if (key.words[i] != stored[i])
			return false;
	}
	return true;
}

/* A string is padded with zeroes to a whole word, so only its last word ends in a zero byte. */
static inline bool hist_ends_string(const u64 *word)
{
	return !((const u8 *)word)[sizeof(*word) - 1];
}

/* Returns the number of words that a packed key uses. */
static inline unsigned int hist_key_length(const struct hist_shape *shape, const u64 *packed)
{
	unsigned int length = shape->words - shape->tail_words;

	while (length < shape->words && !hist_ends_string(&packed[length++]))
		;
	return length;
}

/* Returns the key that is packed in @words. */
static __always_inline struct hist_key hist_key_in(const struct hist_shape *shape, const u64 *words)
{
	unsigned int length = shape->tail_words ? hist_key_length(shape, words) : shape->words;

	return (struct hist_key){ words, length, hist_hash(words, length) };
}

void hist_key_seed(void);
void hist_key_flatten(const struct hist_shape *shape, u64 *flat, const u64 *packed);
void hist_key_pack(const struct hist_shape *shape, u64 *packed, const u64 *flat);

#endif /* _HIST_KEY_H */
