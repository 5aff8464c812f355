// SPDX-License-Identifier: GPL-2.0
/* The compiled probes of block requests. */
#include <linux/blktrace_api.h>

#if defined(CONFIG_BLOCK) && !defined(HIST_LEAVE_OUT)
#include "../../common/rwbs.h"

/* Every kernel's field has at least the room that this fills. */
#define blk_fill_rwbs hist_spell
#endif

#define HIST_EVENTS "trace/events/block.h"
#include "generate.h"

HIST_PROBE_SET(block,
	       HIST_PROBE(block_bio_queue),
	       HIST_PROBE(block_rq_insert),
	       HIST_PROBE(block_rq_issue),
	       HIST_PROBE(block_rq_requeue),
	       HIST_PROBE(block_rq_complete));
