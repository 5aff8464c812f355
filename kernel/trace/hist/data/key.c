// SPDX-License-Identifier: GPL-2.0
/* Converts between the two forms of a key. */
#include <linux/cache.h>
#include <linux/random.h>
#include <linux/string.h>

#include "key.h"

u64 hist_seed __read_mostly;

/**
 * hist_key_seed - choose the hash function
 *
 * Context: no histogram exists.
 */
void hist_key_seed(void)
{
	hist_seed = get_random_u64() | 1;
}

/**
 * hist_key_flatten - give a key its flat form
 * @shape: of the key
 * @flat: the result
 * @packed: the key
 */
void hist_key_flatten(const struct hist_shape *shape, u64 *flat, const u64 *packed)
{
	unsigned int fixed = shape->words - shape->tail_words, at = shape->tail_at;
	unsigned int used = hist_key_length(shape, packed) - fixed;

	memcpy(flat, packed, at * sizeof(u64));
	memcpy(flat + at, packed + fixed, used * sizeof(u64));
	memset(flat + at + used, 0, (shape->tail_words - used) * sizeof(u64));
	memcpy(flat + at + shape->tail_words, packed + at, (fixed - at) * sizeof(u64));
}

/**
 * hist_key_pack - give a key its packed form
 * @shape: of the key
 * @packed: the result, with room for the flat form
 * @flat: the key
 */
void hist_key_pack(const struct hist_shape *shape, u64 *packed, const u64 *flat)
{
	unsigned int fixed = shape->words - shape->tail_words, at = shape->tail_at;

	memcpy(packed, flat, at * sizeof(u64));
	memcpy(packed + at, flat + at + shape->tail_words, (fixed - at) * sizeof(u64));
	memcpy(packed + fixed, flat + at, shape->tail_words * sizeof(u64));
}
