// SPDX-License-Identifier: GPL-2.0
/* The walk that user_walk.h describes. Every word that it reads may be anything. */
#include <linux/minmax.h>
#include <linux/sizes.h>
#include <linux/string.h>

#include "../base/bounds.h"
#include "user_walk.h"

/* No frame is larger than this, and no code lies lower than that. */
#define MAX_FRAME_BYTES	SZ_32M
#define LOWEST_CODE	SZ_4K

/* Other data seldom looks like so many records in a row. */
#define CONVINCING	3

/* A function saves at most this many registers right below its return address. */
#define SAVED_REGISTERS	6

/* A piece that is aligned to its size lies within one page. */
#define PIECE_BYTES	256

/**
 * struct chain - some records, each of which points to the next
 * @nr: how many
 * @next: where the last points
 * @at: the addresses of the first few
 */
struct chain {
	unsigned int nr;
	u64 next;
	u64 at[HIST_NOTED_RECORDS];
};

static u64 word_of(unsigned int kind, u64 value)
{
	return (u64)kind << HIST_KIND_SHIFT | value;
}

static bool read_record(struct hist_user_walk *walk, u64 at, u64 *record)
{
	u64 slot = (at - walk->sp) / sizeof(u64);
	u32 narrow[2];

	if (walk->is_narrow) {
		if (at % sizeof(u32) || !walk->read(walk, at, narrow, sizeof(narrow)))
			return false;
		record[0] = narrow[0];
		record[1] = narrow[1];
		return true;
	}
	if (at % sizeof(u64))
		return false;
	if (slot + 1 >= walk->nr_slots)
		return walk->read(walk, at, record, 2 * sizeof(u64));
	record[0] = walk->top[slot];
	record[1] = walk->top[slot + 1];
	return true;
}

/*
 * Follows up to @most records from @fp on, and puts their return addresses after the walk's words.
 * Those of a long chain are taken on trust, since an interpreter may return where no call is.
 */
static void follow(struct hist_user_walk *walk, u64 fp, unsigned int most, struct chain *chain)
{
	u64 *frames = walk->words + walk->nr, floor = walk->sp, record[2];
	unsigned int nr = 0, trusted;

	while (nr < most && fp - floor < MAX_FRAME_BYTES && read_record(walk, fp, record)) {
		frames[nr] = record[1] & walk->mask;
		if (frames[nr] < LOWEST_CODE || hist_word_kind(frames[nr]) != HIST_WORD_FRAME)
			break;
		if (nr < HIST_NOTED_RECORDS)
			chain->at[nr] = fp;
		nr++;
		floor = fp + 1;
		fp = record[0];
	}
	trusted = nr == most ? nr : nr >= CONVINCING ? nr - 1 : 0;
	while (trusted < nr && walk->may_return(walk, frames[trusted]))
		trusted++;
	chain->nr = trusted;
	chain->next = trusted == nr ? fp : 0;
}

static bool holds_return(const struct hist_user_walk *walk, unsigned int slot)
{
	return walk->returns[slot / 64] & BIT_ULL(slot % 64);
}

/* Reads the slots that lie below @end, and finds those that may hold a return address. */
static void read_top(struct hist_user_walk *walk, u64 end)
{
	u64 at = walk->sp;

	end = min_t(u64, end, at + sizeof(walk->top));
	for (size_t size; at < end; at += size) {
		size = min_t(u64, end - at, PIECE_BYTES - at % PIECE_BYTES);
		if (!walk->read(walk, at, walk->top + walk->nr_slots, size))
			break;
		walk->nr_slots += size / sizeof(u64);
	}
	for (unsigned int slot = 0; slot < walk->nr_slots; slot++) {
		u64 word = walk->top[slot];

		if (word >= LOWEST_CODE && hist_word_kind(word) == HIST_WORD_FRAME &&
		    walk->may_return(walk, word))
			walk->returns[slot / 64] |= BIT_ULL(slot % 64);
	}
}

/*
 * The stack may still have pointers from earlier calls. One to a record that is gone gives a
 * short chain, or one that joins the true chain. One to an outer record gives a shorter chain
 * than the true one, or one that begins higher.
 */
static bool is_better(const struct chain *chain, const struct chain *best)
{
	if (!chain->nr || chain->nr != best->nr)
		return chain->nr > best->nr;
	return (chain->at[0] < best->at[0]) == (chain->nr == HIST_NOTED_RECORDS);
}

/* Returns the frame pointer that a function has saved to use its register otherwise, or 0. */
static u64 find_saved_pointer(struct hist_user_walk *walk)
{
	struct chain chain, best = {};
	unsigned int near = 0;

	for (unsigned int slot = walk->nr_slots; slot--;) {
		u64 word = walk->top[slot];

		if (holds_return(walk, slot)) {
			near = SAVED_REGISTERS;
			continue;
		}
		if (near && word > walk->sp + slot * sizeof(u64)) {
			follow(walk, word, HIST_NOTED_RECORDS, &chain);
			if (is_better(&chain, &best))
				best = chain;
		}
		near -= !!near;
	}
	return best.nr ? best.at[0] : 0;
}

static void note_pointer(struct hist_user_walk *walk, const struct chain *chain, int slot, u64 word)
{
	for (unsigned int i = 0; i < min_t(unsigned int, chain->nr, HIST_NOTED_RECORDS); i++) {
		if (word < chain->at[i])
			return;
		if (word == chain->at[i])
			walk->words[walk->nr++] = word_of(HIST_WORD_POINTER,
							  (u16)slot << BITS_PER_BYTE | i);
	}
}

/**
 * hist_walk_user_stack - walk a stack
 * @walk: has the registers, and gets the words
 */
void hist_walk_user_stack(struct hist_user_walk *walk)
{
	struct chain chain;

	walk->words[0] = hist_word_value(walk->ip);
	walk->nr = 1;
	walk->nr_slots = 0;
	memset(walk->returns, 0, sizeof(walk->returns));
	follow(walk, walk->fp, HIST_DEEP_FRAMES, &chain);
	if (walk->keeps_top && !(walk->sp % sizeof(u64))) {
		read_top(walk, chain.nr ? walk->fp : U64_MAX);
		if (!chain.nr)
			follow(walk, find_saved_pointer(walk), HIST_DEEP_FRAMES, &chain);
	}
	walk->nr += chain.nr;
	walk->next = chain.next;
	if (chain.nr == HIST_DEEP_FRAMES)
		walk->words[walk->nr - 1] = word_of(HIST_WORD_CUT, 0);
	if (walk->link)
		walk->words[walk->nr++] = word_of(HIST_WORD_LINK,
						  hist_word_value(walk->link & walk->mask));
	note_pointer(walk, &chain, -1, walk->fp);
	for (unsigned int slot = 0; slot < walk->nr_slots; slot++) {
		if (holds_return(walk, slot))
			walk->words[walk->nr++] = word_of(HIST_WORD_RETURN + slot, walk->top[slot]);
		else
			note_pointer(walk, &chain, slot, walk->top[slot]);
	}
}

/**
 * hist_user_frames - give the frames of a walk the form of common_user_stack
 * @words: the result of a walk that has not looked at the top of the stack
 * @nr: their number
 * @stack: zeroes; gets the number of frames, and at most %HIST_MAX_USER_DEPTH frames
 */
void hist_user_frames(const u64 *words, unsigned int nr, unsigned long *stack)
{
	for (unsigned int i = 0; i < nr && hist_word_kind(words[i]) == HIST_WORD_FRAME; i++) {
		if (i == HIST_MAX_USER_DEPTH) {
			stack[i] = HIST_CUT_FRAME;
			return;
		}
		stack[++stack[0]] = words[i];
	}
}
