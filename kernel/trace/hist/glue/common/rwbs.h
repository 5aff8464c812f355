/* SPDX-License-Identifier: GPL-2.0 */
/* Spells a block operation as blk_fill_rwbs() does, from a cache. io.c has the slow half. */
#ifndef _HIST_RWBS_H
#define _HIST_RWBS_H

#include <linux/hash.h>

#include "io_records.h"

#define HIST_SPELLING_BITS 6

/* The flags of an operation, and the text for rwbs if that has at most four letters */
union hist_spelling {
	u64 both;
	struct {
		blk_opf_t opf;
		char text[4];
	};
};

extern union hist_spelling hist_spellings[BIT(HIST_SPELLING_BITS)];

void hist_spell_slowly(char *rwbs, blk_opf_t opf, union hist_spelling *known);

/* Fills the %HIST_IO_RWBS_LEN bytes at @rwbs. */
static __always_inline void hist_spell(char *rwbs, blk_opf_t opf)
{
	union hist_spelling *known = &hist_spellings[hash_32((__force u32)opf, HIST_SPELLING_BITS)];
	union hist_spelling spelling = { READ_ONCE(known->both) };

	if (unlikely(spelling.opf != opf || !spelling.text[0])) {
		hist_spell_slowly(rwbs, opf, known);
		return;
	}
	memcpy(rwbs, spelling.text, sizeof(spelling.text));
	memset(rwbs + sizeof(spelling.text), 0, HIST_IO_RWBS_LEN - sizeof(spelling.text));
}

#endif /* _HIST_RWBS_H */
